"""Whether a sentence looks back or ahead, which decides what its "on Friday" means."""

import re
from collections.abc import Iterator
from enum import Enum, auto
from functools import cache
from itertools import pairwise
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
_PAST = re.compile(
    r"(?:\w+[^\We]ed|was|were|had|did|went|got|saw|met|made|took|came|left|lost|won|ate|ran|told"
    r"|said|bought|sold|found|gave|broke|fell|flew|drove|began|wrote|spent|paid|sent|slept|felt"
    r"|heard|spoke|swam|sang|caught|threw|became|forgot|drank|rode|woke|hurt|quit|read|sat|brought"
    r"|taught|fought|thought|built|held|kept|lent|stole|wore|tore|drew|chose|stood|hit|put|cut)"
    r"(?:n'?t)?"
)
_PRESENT = re.compile(
    r"(?:am|is|are|do|does|have|has)(?:n'?t)?|\w+'(?:m|re|ve|ll)|(?:it|s?he|that|what|who)'?s"
    r"|im|ive|will|won'?t|gets?|getting|having|being|going|gonna"
)
_SUBJECT = re.compile("i|we|he|she|they|you|u")
_ADVERB = re.compile(r"just|also|already|even|only|still|both|all|then|\w+(?:al|te|nt|ar|ck|ful)ly")
_BEFORE_NOUN = re.compile("an?|the|my|our|your|his|their|to|of|in|on|at|for|with")
_ARRANGED = re.compile(
    r"\b(?:booked|scheduled|planned|arranged|invited|due|(?:decided|agreed|promised|signed up) to"
    r"|(?:записал|пригласил|позвал|назначил|запланировал|договорил|решил|обещал|перен[её]с)\w*)\b",
    re.IGNORECASE,
)
"""What was arranged in the past is still to come."""
_WORD = re.compile(r"[\w']+")
_RUSSIAN = re.compile("[а-яё]", re.IGNORECASE)
_SENTENCE_END = re.compile(r"[.!?;\n]")
_CLAUSE_END = re.compile(r"[,:—–]| - |\b(?:and|but|so|because|cos|но)\b", re.IGNORECASE)


def tense_at(text: str, place: int) -> Tense:
    """Returns the tense of the clause at `place` or, if that has no verb, of the nearest one."""
    before = _SENTENCE_END.split(text[:place])[-1]
    after = _SENTENCE_END.split(text[place:])[0]
    if _HABIT.search(before + after):
        return Tense.HABIT
    (*earlier, opening), (ending, *later) = _CLAUSE_END.split(before), _CLAUSE_END.split(after)
    if _ARRANGED.search(opening):
        return Tense.FUTURE
    if _RUSSIAN.search(opening + ending):
        earlier = []  # It has no verb for "is": «сдал теорию, в пятницу вождение».
    own = [*_verbs(opening)][-1:] or [*_verbs(ending)]
    if not own and _has_infinitive(opening + ending):  # «во вторник сдавать отчёт»
        return Tense.FUTURE
    around = (tense for clause in (*reversed(earlier), *later) for tense in _verbs(clause))
    return own[0] if own else next(around, Tense.FUTURE)


def _verbs(clause: str) -> Iterator[Tense]:
    """Yields the tense of each finite verb.

    In English that is the first verb, and any that has a pronoun for its subject. The "pulled" of
    "I am getting a tooth pulled" is neither.
    """
    said = [it for it in _WORD.findall(clause.replace("’", "'")) if not _ADVERB.fullmatch(it)]
    found = asks = False
    for before, typed in pairwise(["", *said]):
        before, word = before.casefold(), typed.casefold()
        if _RUSSIAN.match(word):
            if (tag := analyser().parse(word)[0].tag).POS == "VERB":
                yield Tense.PAST if tag.tense == "past" else Tense.FUTURE
        elif _SUBJECT.fullmatch(word):
            asks = bool(re.fullmatch(r"(?:did|was|were|do|am|are|have|will)(?:n'?t)?", before))
        elif _SUBJECT.fullmatch(before) and not asks:
            found = True
            yield Tense.PAST if _PAST.fullmatch(word) else Tense.FUTURE
        elif word in ("was", "were") or not (found or _BEFORE_NOUN.fullmatch(before)):
            is_name = bool(before) and typed.istitle()
            if _PRESENT.fullmatch(word) or (_PAST.fullmatch(word) and not is_name):
                found = True
                yield Tense.FUTURE if _PRESENT.fullmatch(word) else Tense.PAST
        elif word in ("am", "is", "are", "will"):
            yield Tense.FUTURE


def _has_infinitive(clause: str) -> bool:
    russian = filter(_RUSSIAN.match, _WORD.findall(clause))
    return any(analyser().parse(word)[0].tag.POS == "INFN" for word in russian)


@cache
def analyser() -> Any:
    """Returns the analyser of Russian words."""
    from pymorphy3 import MorphAnalyzer

    return MorphAnalyzer()
