"""Answering a question about the user in their own words, where a small generator would err."""

from collections.abc import Sequence

from agent.dates import anchored, as_fact, as_of, awaited_day, mentions
from agent.dialogue import Fact, Kind, Route, ScoredFact, Turn
from agent.drafts import Candidate
from agent.languages import fixed_line_language
from agent.profile import Profile
from agent.protocols import Draft
from agent.retrieval.questions import Question
from agent.retrieval.retriever import Retrieved
from agent.retrieval.subjects import OF_MEMORY, Subject
from agent.statements import statements
from agent.text import language_of

_TOLD = {"en": ("You told me: ", "“{}”"), "ru": ("С твоих слов: ", "«{}»")}
_TIED = 0.5
"""Facts whose scores are this close both answer the question, as two sisters' names do."""
_MOST = 3


def quotation(turn: Turn, found: Retrieved, profile: Profile) -> Candidate | None:
    """Quotes the facts and messages that answer a question, if the generator can't use them."""
    if not profile.needs_plain_facts or Subject.PERSONA in found.about:
        return None
    if not (found.about & OF_MEMORY or found.asks_by_name):
        return None
    episodes = [] if Question.read(turn.message, None).of_bot else found.episodes
    said = [as_fact(it, turn.now) for it in episodes if it.message]
    told = _answering(turn, found, profile, alone=not said)
    if not (facts := [*(it.fact for it in told), *said]):
        return None
    return Candidate(Draft(_quoted(facts, turn)), Route.FALLBACK, told, exact=True)


def _answering(turn: Turn, found: Retrieved, profile: Profile, *, alone: bool) -> list[ScoredFact]:
    """Returns the facts to quote. One that is plain, and `alone`, is left to the generator."""
    if not (told := [it for it in found.facts if it.fact.kind is Kind.USER]):
        return []
    best = told[0].fact
    reads_fact, reads_message = (
        profile.writes(language_of(it)) for it in (best.text, turn.message)
    )
    if found.unremembered:  # It is only the nearest, but misread it would become a false answer.
        return (
            told[:1] if reads_message and not reads_fact and Subject.SPEAKER in found.about else []
        )
    tied = [it for it in told[:_MOST] if found.asks_by_name or it.score > told[0].score - _TIED]
    is_one = len(tied) == 1 or not (found.about & OF_MEMORY or any(it.fact.past for it in tied))
    is_simple = len(statements(best.text)) == 1 and not _is_over(best, turn)
    is_plain = is_one and is_simple and reads_fact and reads_message
    return [] if is_plain and alone else tied


def _quoted(facts: Sequence[Fact], turn: Turn) -> str:
    language = fixed_line_language(turn, turn.message)
    opening, frame = _TOLD[language]
    if language == "ru":
        shown = [frame.format(_dated(it, turn).rstrip(".")) + _remark(it, turn) for it in facts]
    else:
        shown = [frame.format(as_of(it, turn.now).text.rstrip(".")) for it in facts]
    return opening + ", ".join(dict.fromkeys(shown)) + "."


def _dated(fact: Fact, turn: Turn) -> str:
    return anchored(fact.text, fact.at and turn.now and fact.at.astimezone(turn.now.tzinfo))


def _remark(fact: Fact, turn: Turn) -> str:
    """Says in Russian what `as_of` would in English."""
    if fact.past:
        return " (это уже не так)"
    if not (fact.at and turn.now and (day := awaited_day(_dated(fact, turn), fact.at))):
        return ""
    return " (это уже прошло)" if day < turn.now.date() else ""


def _is_over(fact: Fact, turn: Turn) -> bool:
    if not (now := turn.now):
        return False
    return any(it.period.last < now.date() for it in mentions(fact.text, now))
