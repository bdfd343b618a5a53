"""Deciding whether the character has a reason to write first, and may."""

import asyncio
from collections.abc import Sequence
from datetime import datetime, time, timedelta

from agent.concerns import Concern
from agent.dates import Tense, awaited_day
from agent.dates.tense import tense_at
from agent.reminders.requests import without_times
from agent.text import sentences, stems
from bot.turn.participant import Participant
from bot.turn.safeguards import Safeguards
from memory.stores import Stores
from memory.tables.facts import FactKind, StoredFact
from memory.tables.reminders import CheckInPlan

OPENS, CLOSES = time(10), time(20)
"""The hours of a person's own day in which a check-in may come."""
MOST_UNANSWERED = 2
_DAY = timedelta(days=1)
_QUIET = timedelta(hours=1)
"""Someone who wrote more lately is in the middle of a chat."""
_AFTER_A_SAFEGUARD = timedelta(days=7)
_EMPTY_WORDS = stems("have going will with this that меня буду будет")


def next_morning(now: datetime) -> datetime:
    """`now` is in the person's time zone, here and below."""
    day = now.date() if now.time() < OPENS else now.date() + _DAY
    return datetime.combine(day, OPENS, now.tzinfo)


def unanswered(plan: CheckInPlan, last_heard: datetime | None) -> int:
    answered = last_heard and plan.last_sent_at and last_heard > plan.last_sent_at
    return 0 if answered else plan.unanswered


def too_soon(plan: CheckInPlan, last_heard: datetime | None, now: datetime) -> datetime | None:
    """Returns the time to wait for, or None if a check-in may be sent now."""
    if not OPENS <= now.time() < CLOSES or unanswered(plan, last_heard) >= MOST_UNANSWERED:
        return next_morning(now)
    waits = [plan.last_sent_at and plan.last_sent_at + _DAY, last_heard and last_heard + _QUIET]
    return max((it for it in waits if it and it > now), default=None)


async def reason_to_write(
    stores: Stores, participant: Participant, safeguards: Safeguards, now: datetime
) -> StoredFact | None:
    """Returns a standing fact about something that was to happen to the speaker yesterday.

    There is none if they have told how it went, or if a safeguard has had to answer them lately.
    """
    speaker_id, conversation_id = participant.speaker_id, participant.conversation.id
    assert speaker_id is not None
    facts = await stores.facts.of_conversation(conversation_id, speaker_id)
    for fact in await asyncio.to_thread(_of_yesterday, facts, now):
        since = min(fact.said_at, now) - _AFTER_A_SAFEGUARD
        concerns = await stores.check_ins.safeguards_since(speaker_id, since)
        in_fact = await asyncio.to_thread(safeguards.concern, fact.text)
        if in_fact or concerns - {Concern.REAL_PERSON}:
            return None
        later = await stores.check_ins.said_since(speaker_id, conversation_id, fact.said_at)
        if not await asyncio.to_thread(_is_told, fact, later, now):
            return fact
    return None


def _of_yesterday(facts: Sequence[StoredFact], now: datetime) -> list[StoredFact]:
    """Returns the latest first."""
    return [
        fact
        for fact in facts[::-1]
        if fact.kind is FactKind.USER
        and awaited_day(fact.text, fact.said_at.astimezone(now.tzinfo)) == now.date() - _DAY
    ]


def _is_told(fact: StoredFact, later: Sequence[str], now: datetime) -> bool:
    """Tells whether a later message speaks of the event in the past tense."""
    subject = stems(without_times(fact.text, now)) - _EMPTY_WORDS
    said = (sentence for message in later for sentence in sentences(message))
    return any(subject & stems(it) and tense_at(it, 0) is Tense.PAST for it in said)
