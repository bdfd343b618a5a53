"""Answering a question about the user in their own words, where a small generator would err."""

from collections.abc import Sequence

from agent.dates import as_of, mentions
from agent.dialogue import Fact, Kind, ScoredFact, Turn
from agent.languages import fixed_line_language
from agent.profile import Profile
from agent.retrieval.retriever import Retrieved
from agent.retrieval.subjects import Subject, subjects
from agent.text import language_of

_TOLD = {"en": ("You told me: ", "“{}”"), "ru": ("С твоих слов: ", "«{}»")}
_TIED = 0.5
"""Facts whose scores are this close both answer the question, as two sisters' names do."""
_MOST = 3


def worth_quoting(turn: Turn, found: Retrieved, profile: Profile) -> list[ScoredFact]:
    """Returns the facts that answer a question about the user, if the generator can't use them."""
    told = [it for it in found.facts if it.fact.kind is Kind.USER]
    if not (profile.needs_plain_facts and told) or subjects(turn.message) != {Subject.SPEAKER}:
        return []
    best = told[0].fact
    reads_fact, reads_message = (
        profile.writes(language_of(it)) for it in (best.text, turn.message)
    )
    if found.unremembered:  # It is only the nearest, but misread it would become a false answer.
        return told[:1] if reads_message and not reads_fact else []
    tied = [it for it in told[:_MOST] if it.score > told[0].score - _TIED]
    is_plain = len(tied) == 1 and reads_fact and reads_message and not _is_over(best, turn)
    return [] if is_plain else tied


def quoted(facts: Sequence[ScoredFact], turn: Turn) -> str:
    language = fixed_line_language(turn, turn.message)
    opening, frame = _TOLD[language]
    # The remarks on a date's distance are in English.
    shown = (it.fact if language == "ru" else as_of(it.fact, turn.now) for it in facts)
    return opening + ", ".join(frame.format(fact.text.rstrip(".")) for fact in shown) + "."


def _is_over(fact: Fact, turn: Turn) -> bool:
    if not (now := turn.now):
        return False
    return any(it.period.last < now.date() for it in mentions(fact.text, now))
