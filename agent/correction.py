"""Short corrections, such as "Durham, not Derby" and "no wait, 31".

They state nothing by themselves. So the sentence that they correct is mended, and read again.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from difflib import get_close_matches
from enum import StrEnum

from agent.dates import mentions
from agent.dialogue import Fact, Kind, Turn
from agent.protocols import Encoder, Recall, Search
from agent.retrieval.questions import Question
from agent.text import clauses, names, sentences, stem, words
from agent.wording import PatternModel

_MODEL = PatternModel("corrections.txt")
_SURE = 0.2
"""The score from which a message may change a fact."""
_LONGEST = 160
_MOST_CLAUSES = 4
_LONGEST_VALUE, _CHATTER = 3, 4
"""Words."""
_LONGEST_MENDED = 600
_SEARCHED = 200
_STARRED = re.compile(r"\*([^*]+)|([^*]+)\*")
_WORD = re.compile(r"\w+")
_NAME = re.compile(r"(?<=[\w,] )[A-ZА-ЯЁ]\w+(?: [A-ZА-ЯЁ]\w+)*")
_PREPOSITION = re.compile(r"^\w\w? (?<!\d )")
_TYPO = 0.75
"""How much of their spelling a word and its misspelling share."""
_CLEARLY = 0.1
"""The lead, in cosines, that a word needs over the next to be the one that was meant."""


class _Form(StrEnum):
    RIGHT_FIRST = "right, then wrong"
    WRONG_FIRST = "wrong, then right"
    MEANT = "meant"
    OR_RATHER = "or rather"
    """As "sorry, 31" is, which may be no correction at all."""


_ALIKE = {_Form.MEANT: 0.45, _Form.OR_RATHER: 0.65}
"""The cosine that a word needs with the one that it replaces, where nothing else says which."""


@dataclass(frozen=True)
class Correction:
    mended: Turn
    """The corrected sentence as a message, at the place and time at which it was said."""
    wrong: Sequence[Fact]


class Corrector:
    def __init__(self, encoder: Encoder) -> None:
        self._encoder = encoder

    def correction(self, turn: Turn, recall: Recall) -> Correction | None:
        """Returns None unless it is clear which word is put right."""
        if not (read := _read(turn.message)) or turn.quoted:
            return None
        form, right, wrong = read
        replied = " ".join(line.text for line in turn.history[-1:] if line.by_bot)
        if _find(right, turn.character.name) or _find(right, replied):
            return None  # It addresses the character, or picks from what that has offered.
        [query] = self._encoder.queries([turn.message], Search.FACT)
        facts = [fact for fact, _ in recall.facts(query, [Kind.USER], _SEARCHED)]
        meant = {it.turn_id for it in turn.referents} - {None}
        own = [fact for fact in facts if fact.turn_id in meant]
        said = _last_said(turn)
        before = said.message if said else ""
        if _read(before):  # That was a correction too, and its facts say what it came to.
            before = "\n".join(fact.text for fact in own)
        if not (wrong := wrong or self._replaced(right, before, _ALIKE[form], turn.now)):
            return None
        if said and (telling := [it for it in sentences(before) if _find(wrong, it)]):
            mended = replace(said, message=_put(right, wrong, telling[-1]))
            return Correction(mended, [it for it in own if _holds(wrong, it.text, turn.now)])
        # The character may have brought a name up from memory.
        naming = [it for it in facts if names(it.text) >= set(map(stem, words(wrong)))]
        if len(naming) == 1 and _find(wrong, replied) and _find(wrong, naming[0].text):
            mended = replace(turn, message=_put(right, wrong, naming[0].text), history=())
            return Correction(mended, naming)
        return None

    def _replaced(self, right: str, said: str, alike: float, now: datetime | None) -> str:
        """Returns the one word or name in `said` that is of the same kind as `right`, if any."""
        if not said or _find(right, said):
            return ""
        dates = _dates(said, now)
        if _dates(f"in {right}", now):  # A month or a year is a date only after a preposition.
            return dates[0] if len(dates) == 1 else ""
        topic = Question.read(said, now).words
        if right.isdigit():
            numbers = [word for word in _WORD.findall(said) if word.isdigit()]
            return numbers[0] if len(numbers) == 1 else ""
        if misspelt := get_close_matches(right.casefold(), topic, 1, _TYPO):
            return misspelt[0]
        named = [it for it in _NAME.findall(said) if not any(it in date for date in dates)]
        if right.istitle() and len(named) == 1:
            return str(named[0])
        rivals = named if right.istitle() and named else list(topic)
        if not rivals:
            return ""
        vectors = self._encoder.candidates([right, *rivals])
        cosines = dict(zip(rivals, (vectors[1:] @ vectors[0]).tolist(), strict=True))
        best, second, *_ = sorted([*cosines.values(), 0], reverse=True)
        is_clear = best >= max(alike, second + _CLEARLY)
        return max(cosines, key=cosines.__getitem__) if is_clear else ""


def _read(message: str) -> tuple[_Form, str, str] | None:
    """Returns a correction's form, its right words and, if it gives them, the wrong ones.

    The clauses around it may be chatter: "ugh, Mila, not Milo. fat fingers".
    """
    if len(message) > _LONGEST or message.rstrip().endswith("?"):
        return None
    parts = [it.strip() for sentence in sentences(message) for it in clauses(sentence)]
    for size in range(min(len(parts), _MOST_CLAUSES), 0, -1):
        for run in (parts[i : i + size] for i in range(len(parts) - size + 1)):
            read = _read_whole(core := " ".join(run))
            if read and _stands_out(*read, len(words(message)) - len(words(core))):
                return read
    return None


def _stands_out(form: _Form, right: str, wrong: str, other_words: int) -> bool:
    """Amid a longer message, only a name, a number or a misspelling is taken for a correction."""
    if form is _Form.OR_RATHER:
        return not other_words
    is_exact = right.istitle() or right.isdigit() or get_close_matches(right, [wrong])
    return bool(is_exact) or other_words <= _CHATTER


def _read_whole(message: str) -> tuple[_Form, str, str] | None:
    if "?" in message:
        return None
    if starred := _STARRED.fullmatch(message):
        message = f"I meant {starred[1] or starred[2]}"
    values = _MODEL.blanks(message)
    if not (values and all(map(_is_value, values))):
        return None
    label = _MODEL.label(message, _SURE)
    match _Form(label) if label else None, values:
        case _Form.RIGHT_FIRST, [right, wrong] if _could_replace(right, wrong):
            return _Form.RIGHT_FIRST, right, wrong
        case _Form.WRONG_FIRST, [wrong, right] if _could_replace(right, wrong):
            return _Form.WRONG_FIRST, right, wrong
        case (_Form.MEANT | _Form.OR_RATHER) as form, [right]:
            return form, right, ""
    return None


def _could_replace(right: str, wrong: str) -> bool:
    """In "feel 50, not 30", the longer side is a statement of its own."""
    return right.istitle() or len(words(right)) <= len(words(wrong))


def _is_value(text: str) -> bool:
    """Whether it is a few words that name something, and no piece of a sentence."""
    said = words(text)
    names_it = len(Question.read(text, None).words) == len(said)
    return len(said) <= _LONGEST_VALUE and names_it


def _last_said(turn: Turn) -> Turn | None:
    """Returns the speaker's message before this one, as it stood then."""
    places = [i for i, line in enumerate(turn.history) if not line.by_bot]
    if not (places and any(it.turn_id for it in turn.referents)):
        return None
    line, before = turn.history[places[-1]], turn.history[: places[-1]]
    if line.forwarded or len(line.text) > _LONGEST_MENDED:
        return None
    return replace(turn, message=line.text, history=before, now=line.at or turn.now)


def _find(value: str, text: str) -> tuple[int, int] | None:
    """Returns where a text first has these words, in any of their forms."""
    wanted, said = list(map(stem, words(value))), list(_WORD.finditer(text))
    stems = [stem(word[0].casefold()) for word in said]
    for i in range(len(said)):
        if stems[i : i + len(wanted)] == wanted:
            return said[i].start(), said[i + len(wanted) - 1].end()
    return None


def _put(right: str, wrong: str, text: str) -> str:
    span = _find(wrong, text)
    assert span, (wrong, text)
    return text[: span[0]] + right + text[span[1] :]


def _dates(text: str, now: datetime | None) -> list[str]:
    """Returns the phrases that name a time, without their "on" or «в»."""
    phrases = (text[it.start : it.end] for it in (mentions(text, now) if now else ()))
    return [_PREPOSITION.sub("", phrase) for phrase in phrases]


def _holds(wrong: str, fact: str, now: datetime | None) -> bool:
    """A fact has a date where its message had "tomorrow"."""
    return bool(_find(wrong, fact) or (_dates(wrong, now) and _dates(fact, now)))
