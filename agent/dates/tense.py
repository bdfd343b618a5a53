"""Whether a sentence looks back or ahead, which decides what its "on Friday" means."""

import re
from enum import Enum, auto
from functools import cache
from typing import Any


class Tense(Enum):
    PAST = auto()
    FUTURE = auto()
    """Also the present, as in "I have an exam on Friday"."""
    HABIT = auto()


_HABIT = re.compile(
    r"\b(?:every|each|usually|always|often|never|sometimes|normally|can|could|used to"
    r"|кажд\w+|обычно|всегда|часто|никогда|иногда)\b",
    re.IGNORECASE,
)
_ENGLISH = re.compile(
    r"(?P<ahead>(?:\b(?:am|is|are|be|being|have|has|get|getting)|['’](?:m|s|re|ve))"
    r"(?: (?:got|\w+ed)\b|\b)(?:.* (?:booked|scheduled|planned)\b)?|(?:\bwill|['’]ll|\bgoing to)\b)"
    r"|\b(?:\w+[^\We]ed|was|were|had|did|went|got|saw|met|made|took|came|left|lost|won|ate|ran|told"
    r"|said|bought|sold|found|gave|broke|fell|flew|drove|began|wrote|spent|paid|sent|slept|felt"
    r"|heard|spoke|swam|sang|caught|threw|became|forgot|drank|rode|woke|hurt|quit|read)(?:n['’]?t)?\b",
    re.IGNORECASE,
)
_RUSSIAN_WORD = re.compile("[а-яё]+", re.IGNORECASE)
_SENTENCE_END = re.compile(r"[.!?;\n]")


def tense_at(text: str, place: int) -> Tense:
    """Returns the tense of the last verb before `place` in its sentence, or else of the next."""
    before = _SENTENCE_END.split(text[:place])[-1]
    after = _SENTENCE_END.split(text[place:])[0]
    if _HABIT.search(before + after):
        return Tense.HABIT
    return [*_verbs(before)[-1:], *_verbs(after), Tense.FUTURE][0]


def _verbs(text: str) -> list[Tense]:
    english = [Tense.FUTURE if verb["ahead"] else Tense.PAST for verb in _ENGLISH.finditer(text)]
    tags = (analyser().parse(word)[0].tag for word in _RUSSIAN_WORD.findall(text))
    return english + [
        Tense.PAST if tag.tense == "past" else Tense.FUTURE for tag in tags if tag.POS == "VERB"
    ]


@cache
def analyser() -> Any:
    """Returns the analyser of Russian words."""
    from pymorphy3 import MorphAnalyzer

    return MorphAnalyzer()
