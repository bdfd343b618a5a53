"""Handles the inbox's rows that no update brought: reminders that are due, and check-ins."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta

from agent.dialogue import Cue, Reason
from bot.settings import Settings
from bot.telegram.handlers.conversation import send_reply
from bot.telegram.middleware.access import admins, refusal_for
from bot.telegram.outbound.responder import Responder
from bot.translation import gettext as _
from bot.translation import use_language
from bot.turn import check_ins
from bot.turn.participant import Participant, UserMessage
from bot.turn.reminders.texts import arrival, language_for, written
from bot.turn.service import TurnService
from memory.database import Database
from memory.stores import Stores
from memory.stores.queues import LeaseLostError
from memory.tables.queues import Incoming, IncomingKind
from memory.tables.reminders import Reminder

_LATE = timedelta(minutes=5)
"""A reminder that comes later says so."""
_TRIES = 3
"""After so many, a reminder goes without a turn, and a check-in is dropped."""


class FirstMessages:
    """As with an update, the message, its turn and the end of its row are committed together."""

    def __init__(self, database: Database, settings: Settings, turns: TurnService) -> None:
        self._database = database
        self._settings = settings
        self._turns = turns

    async def handle(self, incoming: Incoming) -> None:
        async with self._database.transaction() as stores:
            answer = Responder(
                stores, incoming.telegram_chat_id, incoming.topic_id, incoming.person_id
            )
            if incoming.kind is IncomingKind.REMINDER:
                await self._remind(incoming, answer)
            elif incoming.leases <= _TRIES:
                await self._check_in(incoming, answer)
            await stores.inbox.finish(incoming)

    async def _remind(self, incoming: Incoming, answer: Responder) -> None:
        async with self._database.transaction() as reading:
            if (reminder := await reading.reminders.get(incoming.payload["reminder"])) is None:
                return
            participant, now = await self._meet(reading, incoming)
            answer = replace(answer, muted=await self._is_shut_out(reading, incoming))
            person = await reading.people.get(reminder.speaker_id)
        if participant.in_group:
            answer = replace(answer, reply_to=reminder.message_id)
        # Another persona may play there by now, to whom nothing of this conversation may pass.
        is_own = participant.conversation.id == reminder.conversation_id
        # A row that has gone ahead of the turns can't be one, since another may be running.
        is_turn = is_own and not (answer.muted or incoming.quick or incoming.leases > _TRIES)
        with use_language(reminder.language):
            notes = _notes(reminder, now, person.name if person and participant.in_group else "")
            if is_turn:
                said = UserMessage("", cue=Cue(Reason.REMINDER, reminder.subject))
                turn = await self._turns.answer(answer.stores, participant, said)
                await send_reply(answer, participant, turn, self._settings, notes)
            else:
                await answer("\n\n".join([arrival(reminder.subject), *notes]))
        if not await answer.stores.reminders.remove(reminder.speaker_id, [reminder.id]):
            raise LeaseLostError  # It was cancelled meanwhile, as the next try will find.

    async def _check_in(self, incoming: Incoming, answer: Responder) -> None:
        stores, person_id = answer.stores, incoming.sender
        async with self._database.transaction() as reading:
            plan = await reading.check_ins.plan(person_id)
            if not (plan and plan.enabled) or await self._is_shut_out(reading, incoming):
                return
            participant, now = await self._meet(reading, incoming)
            heard = await reading.check_ins.last_heard(person_id, participant.chat.id)
            fact = await check_ins.reason_to_write(
                reading, participant, self._turns.safeguards, now
            )
        wait = check_ins.too_soon(plan, heard, now) if fact else None
        if fact and not wait:
            with use_language(language_for(fact.text)):
                said = UserMessage("", cue=Cue(Reason.CHECK_IN, fact.text))
                turn = await self._turns.answer(stores, participant, said)
                await send_reply(answer, participant, turn, self._settings)
            if not await stores.check_ins.record(plan, now, check_ins.unanswered(plan, heard) + 1):
                raise LeaseLostError  # They were turned off meanwhile, as the next try will find.
        await stores.check_ins.look_at(person_id, wait or check_ins.next_morning(now))

    async def _meet(self, stores: Stores, incoming: Incoming) -> tuple[Participant, datetime]:
        """Returns the person's place in the chat, and the time where they live."""
        chat = await stores.chats.in_telegram(incoming.telegram_chat_id)
        participant = await Participant.join(stores, chat, incoming.person_id, incoming.topic_id)
        return participant, datetime.now(UTC).astimezone(
            await self._turns.zone(stores, participant)
        )

    async def _is_shut_out(self, stores: Stores, incoming: Incoming) -> bool:
        if incoming.person_id in await admins(stores, self._settings):
            return False
        return await refusal_for(stores, self._settings, incoming) is not None


def _notes(reminder: Reminder, now: datetime, name: str) -> list[str]:
    """Returns what is said under a reminder: whose it is, in a group, and that it is late."""
    notes = [_("(For {name}.)").format(name=name)] if name else []
    if now - reminder.due_at > _LATE:
        late = _("(Sorry, this is late. It was due on {time}.)")
        notes.append(late.format(time=written(reminder.due_at, now)))
    return notes
