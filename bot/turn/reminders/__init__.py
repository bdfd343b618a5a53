"""Answering what a message asks about reminders.

No model writes these answers, and the changes that they tell of are stored with their turn. So
what the bot says of a reminder is so.
"""

import asyncio
from collections.abc import Sequence
from dataclasses import replace

from agent.dialogue import Kind, Outcome, Reason, Route, Turn
from agent.reminders import Intent, Request, asides, is_courtesy, promises, requests_in
from agent.text import words
from bot.translation import gettext as _
from bot.translation import use_language
from bot.turn.participant import Participant, UserMessage
from bot.turn.reminders.exchange import Exchange
from bot.turn.reminders.settlement import Settlement, Step
from bot.turn.reminders.texts import language_for, listing
from bot.turn.storing import Loaded
from memory.database import Database

_MOST_QUESTIONS = 4
"""About one request."""


async def settle(
    database: Database, participant: Participant, said: UserMessage, loaded: Loaded
) -> Settlement | None:
    """Returns None for a message that asks nothing about reminders. That costs no query."""
    now, last, speaker_id = loaded.turn.now, loaded.last, participant.speaker_id
    assert now is not None
    if said.forwarded or said.cue:
        return None
    requests = await asyncio.to_thread(requests_in, said.text, now)
    follows = last and (last.trace.reminders or last.trace.cue == Reason.REMINDER)
    if not (requests or follows):
        return None
    aside = await asyncio.to_thread(_aside, loaded.turn, requests, follows=bool(follows))
    if speaker_id is None or participant.chat.telegram_id is None:
        with use_language(language_for(said.text)):
            return Settlement([_unavailable(participant)], aside=aside) if requests else None
    without = loaded.scope.without_turn_id
    async with database.autocommit() as stores:
        person = await stores.people.get(speaker_id)
        past = await stores.turns.recent(
            participant.conversation.id, speaker_id, _MOST_QUESTIONS + 1
        )
        everywhere = await stores.reminders.standing(speaker_id, None, without)
        here = await stores.reminders.standing(speaker_id, participant.chat, without)
    past = [turn for turn in past if turn.id != without]
    has_zone = bool(person and person.timezone)
    exchange = Exchange(
        participant, said.text, now, past, here, len(everywhere), has_zone, Settlement(aside=aside)
    )
    return await asyncio.to_thread(exchange.settle, requests)


async def without_promise(
    database: Database, participant: Participant, loaded: Loaded, outcome: Outcome
) -> Outcome:
    """Replaces a reply that promises a reminder with the list of those that are set.

    In answer to thanks for a confirmation, the promise is that one, and stands.
    """
    turn, last, speaker_id = loaded.turn, loaded.last, participant.speaker_id
    is_thanks = last and last.trace.reminders == Step.SET and is_courtesy(turn.message)
    if is_thanks or not await asyncio.to_thread(promises, outcome.reply):
        return outcome
    assert turn.now is not None
    with use_language(language_for(outcome.reply)):
        if speaker_id is None or participant.chat.telegram_id is None:
            reply = _unavailable(participant)
        else:
            async with database.autocommit() as stores:
                without = loaded.scope.without_turn_id
                here = await stores.reminders.standing(speaker_id, participant.chat, without)
            reply = listing(here, turn.now)
    told = [new for new in outcome.added if new.fact.kind is Kind.USER]
    return replace(outcome, reply=reply, route=Route.FALLBACK, added=told)


def _aside(turn: Turn, requests: Sequence[Request], *, follows: bool) -> Turn | None:
    """Returns a turn without what it asks about reminders, if it says more than that."""
    assert turn.now is not None
    before, after = asides(turn.message, turn.now) if requests else ([], [])
    message, name = "\n".join(before + after), words(turn.character.name)
    if is_courtesy(" ".join(word for word in words(message) if word not in name)):
        return None
    # In "Remind me at five. Just kidding", nothing earlier is meant.
    means_reminder = after or follows or any(it.intent is Intent.CANCEL for it in requests)
    referents = () if means_reminder else turn.referents
    return replace(turn, message=message, referents=referents)


def _unavailable(participant: Participant) -> str:
    if participant.speaker_id is None:
        return _("I can't keep reminders for someone who writes anonymously.")
    return _("I can set reminders only in Telegram. Here I can't write to you first.")
