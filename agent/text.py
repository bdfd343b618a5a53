"""Sentences, words, stems and languages."""

import calendar
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cache
from itertools import groupby
from threading import Lock
from typing import Any

import sentencex
from babel.core import get_global
from Stemmer import Stemmer

HAN = re.compile(r"[\u4e00-\u9fff]")
_CYRILLIC = re.compile(r"[а-яё]", re.IGNORECASE)
_WORD = re.compile(r"\w+")
_POSSIBLE_END = re.compile(
    r"(?<![.!?…])(?P<marks>[.!?…]+)[\"'”»)*_]*(?:\s+|$)"
    r"|[。！？]+[”」』）]*"
    r"|\w ?[\U0001f300-\U0001faff]+\ufe0f? +(?=[A-ZА-ЯЁ])"  # In chat, an emoji is a full stop.
)
_CLAUSE_END = re.compile(r"(?<=[,;] )(?!(?:что|чтобы|где|как|сколько)\b)|(?<= [-–—] )")
"""Russian has a comma before «что» and the like, where the clause isn't over."""
_CALENDAR = frozenset({*calendar.day_name, *calendar.month_name})
_RUSSIAN_PAIR = re.compile(r"\b[а-я]\. ?[а-я]\. (?=[а-яё])")
"""An abbreviation such as «т. е.» in mid-sentence, after which sentencex would cut."""
_CHAT_WORD = re.compile(r"\b(?:me|no|ok)\. (?!\d)", re.IGNORECASE)
"""Words that sentencex takes for Maine, number and Oklahoma."""

_USUAL_LANGUAGE = {
    "LATIN": "en", "CYRILLIC": "ru", "CJK": "zh", "HIRAGANA": "ja", "KATAKANA": "ja",
    "HANGUL": "ko", "ARABIC": "ar", "HEBREW": "he", "GREEK": "el", "DEVANAGARI": "hi",
    "BENGALI": "bn", "TAMIL": "ta", "THAI": "th", "GEORGIAN": "ka", "ARMENIAN": "hy",
}  # fmt: skip
"""By script, as the names of Unicode's characters give it."""
_WIDESPREAD = {
    *_USUAL_LANGUAGE.values(),
    *("de", "es", "fr", "it", "pt", "nl", "pl", "tr", "uk", "bg", "id", "vi", "fa"),
}
# These four were chosen on real chat lines. docs/personas.md gives the result.
_OTHERS_PRIOR = 0.03
_ODDS_TO_SWITCH = 60
_CERTAINTY = 0.6
_FEWEST_LETTERS = 8
_SAMPLE = 4096
"""How many of a text's characters are read to tell its language."""
_loading = Lock()
_THIRD_PERSON = frozenset(
    """he hes him his she shes her they theyre their
    он она они его её ее ему ей им их него неё нее них""".split()  # noqa: SIM905
)
_OWN = frozenset({"my", "our", "мой", "моя", "мои", "меня", "наш", "наша"})
_OPENING = 3
"""Words."""


def sentences(text: str) -> list[str]:
    """Splits a text at line breaks and where sentences end, and drops only the space between."""
    found = []
    for line in text.splitlines():
        ends = _sentence_ends(line)
        found += [line[a:b].strip() for a, b in zip([0, *ends], [*ends, None], strict=True)]
    return [sentence for sentence in found if sentence]


def _sentence_ends(line: str) -> list[int]:
    """Finds the marks that end a sentence. A full stop may not, so sentencex judges each one."""
    possible = [end for end in _POSSIBLE_END.finditer(line) if end.end() < len(line)]
    if not possible:
        return []
    language = "ru" if _CYRILLIC.search(line) else "en"
    # Each replacement is one for one: it can read neither Markdown nor half a surrogate pair.
    plain = re.sub("[*_\ud800-\udfff]", " ", line)
    cuts = {it["end_index"] for it in sentencex.get_sentence_boundaries(language, plain)}
    cuts -= {pair.end() for pair in _RUSSIAN_PAIR.finditer(line)}
    cuts |= {word.end() for word in _CHAT_WORD.finditer(line)}
    return [
        end.end()
        for end in possible
        if not (end["marks"] or "").endswith(".")
        or not cuts.isdisjoint(range(end.start(), end.end() + 2))
    ]


def clauses(sentence: str) -> list[str]:
    """Splits a sentence after its commas, semicolons and dashes. The parts add up to it."""
    return _CLAUSE_END.split(sentence)


def words(text: str) -> list[str]:
    return _WORD.findall(text.casefold())


def capitalised(text: str) -> list[str]:
    """Returns the capitalised words within a text's sentences, but not those of dates."""
    inner = (word for sentence in sentences(text) for word in _WORD.findall(sentence)[1:])
    return [word for word in inner if word.istitle() and len(word) > 1 and word not in _CALENDAR]


def names(text: str) -> set[str]:
    return {stem(word.casefold()) for word in capitalised(text)}


def is_named_in(fact: str, text: str) -> bool:
    """Whether `text` has a name out of `fact`, as "bruno died" has of "My dog is Bruno"."""
    return not names(fact).isdisjoint(map(stem, words(text)))


def stems(text: str) -> set[str]:
    """The Snowball stems of a text's English and Russian words, and its Chinese characters.

    Words of up to three letters are left out, since most of them are function words.
    """
    long = {stem(word) for word in words(HAN.sub(" ", text)) if len(word) > 3}
    return long | set(HAN.findall(text))


def stem(word: str) -> str:
    stemmer = Stemmer("russian" if _CYRILLIC.match(word) else "english", 0)  # Threads can't share.
    return str(stemmer.stemWord(word))


def passages(text: str, size: int) -> list[str]:
    """`text` as runs of whole sentences of at most `size` characters; a longer one is split."""
    runs: list[str] = []
    for sentence in sentences(text):
        for piece in _pieces(sentence, size):
            if runs and len(runs[-1]) + len(piece) < size:
                runs[-1] += " " + piece
            else:
                runs.append(piece)
    return runs


def _pieces(sentence: str, size: int) -> Iterable[str]:
    return re.findall(rf"\S.{{0,{size - 1}}}(?=\s|$)|\S{{{size}}}", sentence)


def language_of(text: str, default: str = "en") -> str:
    """The ISO 639-1 code of a text's language, or `default` if it is too short or unclear.

    A script other than the Latin one is evidence by itself: «да» is Russian, unless `default`
    is another language that is written in Cyrillic. Latin letters are not, since "ok" and
    the names of bands turn up in every language.
    """
    script, said = _main_script(text[:_SAMPLE])
    if script is None:
        return default
    usual = _USUAL_LANGUAGE[script]
    shares_script = script_of(default) == script_of(usual) or (script, default) == ("CJK", "ja")
    expected = default if shares_script else usual
    fallback = default if script == "LATIN" else expected
    common = _without_names(said)
    if len(common) < 2 or sum(map(len, common)) < _FEWEST_LETTERS:
        return fallback
    odds = {
        code: chance * (1 if code in _WIDESPREAD or code == default else _OTHERS_PRIOR)
        for code, chance in _identifier().rank(f" {' '.join(said).lower()} ")
        if len(code) == 2
    }
    best: str = max(odds, key=odds.__getitem__)
    beats_expected = best == expected or odds[best] > _ODDS_TO_SWITCH * odds.get(expected, 0)
    return best if beats_expected and odds[best] > _CERTAINTY * sum(odds.values()) else fallback


def _main_script(text: str) -> tuple[str | None, list[str]]:
    """The script that most of a text is in, and the words in it. Links and @names don't count."""
    tokens = [token for token in text.split() if not re.search(r"^[/@#]|://|\w@\w", token)]
    sizes: Counter[str] = Counter()
    said = defaultdict(list)
    for index, token in enumerate(tokens):
        scripts = [unicodedata.name(c, "").partition(" ")[0] for c in token if c.isalpha()]
        for script, letters in groupby(scripts):
            # Other scripts borrow Latin words freely, and East Asian ones put no space between.
            unspaced = script in ("CJK", "HIRAGANA", "KATAKANA", "THAI")
            size = 2 * len(list(letters)) if unspaced else 3 if script == "LATIN" else 7
            sizes[script] += 1 if index and token.istitle() and not unspaced else size
        for script in set(scripts):
            said[script].append(token)
    if "HIRAGANA" in sizes:
        sizes["HIRAGANA"] += sizes.pop("CJK", 0)
    main = max(sizes, key=sizes.__getitem__, default=None)
    # One letter, however often it comes, is more likely a part of an emoticon than a word.
    if main not in _USUAL_LANGUAGE or len(set(filter(str.isalpha, "".join(said[main])))) < 2:
        return None, []
    return main, said[main]


def _without_names(tokens: list[str]) -> list[str]:
    return words(" ".join([tokens[0], *(token for token in tokens[1:] if not token.istitle())]))


def script_of(language: str) -> str:
    """The ISO 15924 code of the script that a language is usually written in."""
    tag: str = get_global("likely_subtags").get(language, "und_Latn")
    return tag.split("_")[1]


def _identifier() -> Any:
    """Loads py3langid's model on first use, and once however many threads need it then."""
    with _loading:
        return _loaded_identifier()


@cache
def _loaded_identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)


def opens_with_a_pronoun(text: str) -> bool:
    """Whether a text is about a "he" or a "she" whom only an earlier one names."""
    opening = words(text)[:_OPENING]
    return not _THIRD_PERSON.isdisjoint(opening) and _OWN.isdisjoint(opening)
