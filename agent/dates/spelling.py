"""Rewriting the ways in which people type a time into the few that patterns have to know."""

import re
from dataclasses import dataclass

from babel.dates import get_day_names, get_month_names

_SMALL = (
    "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
    "sixteen seventeen eighteen nineteen",
    "один два три четыре пять шесть семь восемь девять десять одиннадцать двенадцать тринадцать "
    "четырнадцать пятнадцать шестнадцать семнадцать восемнадцать девятнадцать",
)
_TENS = ("twenty thirty forty fifty sixty", "двадцать тридцать сорок пятьдесят шестьдесят")
_HALF_TO = (
    "второго третьего четвертого пятого шестого седьмого восьмого девятого десятого "
    "одиннадцатого двенадцатого первого"
)
"""«Полвторого» is 1:30."""

_IDIOMS = {
    "(?:an?|one|1) hour and a half|полтора часа": "90 min",
    "half an? hour|полчаса|полчасика|пол часа": "30 min",
    "(?:a )?quarter of an hour|четверть часа": "15 min",
    "(?:a )?couple(?: of)?|пару|две": "2",
    "одну": "1",
    "сутки": "24 h",
    "noon|midday|полдень": "12 pm",
    "midnight|полночь": "24:00",
    "в час": "в 1",
    "tmrw?|tmw|tomoz|2moro|2morrow|tomm?orr?ow|завтро": "tomorrow",
    "tonite|2nite": "tonight",
    "после завтра": "послезавтра",
    "tues": "tuesday",
    "weds|wensday|wednsday": "wednesday",
    "thurs?": "thursday",
    "sept": "september",
    # By themselves, these two are ordinary words.
    r"(?:(?<=on )|(?<=this )|(?<=next ))sat|sat(?= (?:at|\d))": "saturday",
    r"(?:(?<=on )|(?<=this )|(?<=next ))sun|sun(?= (?:at|\d))": "sunday",
}


def _spellings() -> dict[str, str]:
    """Returns patterns with what each stands for. The first that matches is taken."""
    found = dict(_IDIOMS)
    for small, tens in zip(_SMALL, _TENS, strict=True):
        for ten, name in enumerate(tens.split(), 2):
            ones = enumerate(small.split()[:9], 1)
            found |= {f"{name}[ -]{word}": f"{ten}{one}" for one, word in ones} | {name: f"{ten}0"}
        found |= {word: str(number) for number, word in enumerate(small.split(), 1)}
    for hour, word in enumerate(_HALF_TO.split(), 1):
        found[f"(?:в )?пол(?:овин[еу])?[ -]?{word}"] = f"at {hour}:30"
    for language in ("en", "ru"):
        for names in (get_day_names, get_month_names):
            for number, short in names("abbreviated", locale=language).items():
                if short not in ("Sat", "Sun"):
                    whole = names("wide", locale=language)[number]
                    found[short.lower().rstrip(".")] = whole.lower()
    return found


_SPELLINGS = _spellings()
_MEANINGS = list(_SPELLINGS.values())
_TOKEN = re.compile(
    rf"(?<!\w)(?:{'|'.join(f'({it})' for it in _SPELLINGS)})(?![\w'’])|[^\S\n]+|.",
    re.IGNORECASE | re.DOTALL,
)


@dataclass(frozen=True)
class Respelt:
    """A text in lower case, with digits for numerals and short forms written out."""

    text: str
    sources: list[tuple[int, int]]
    """For each character, the span of the original that it came from."""

    @classmethod
    def of(cls, original: str) -> "Respelt":
        text, sources = "", []
        for token in _TOKEN.finditer(original.replace("ё", "е")):
            plain = token[0].lower() if token[0].strip() or token[0] == "\n" else " "
            written = _MEANINGS[token.lastindex - 1] if token.lastindex else plain
            text += written
            sources += [token.span()] * len(written)
        return cls(text, sources)

    def span(self, start: int, end: int) -> tuple[int, int]:
        """Returns where a part of the text stands in the original."""
        return self.sources[start][0], self.sources[end - 1][1]
