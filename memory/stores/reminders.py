"""A reminder's life: set by a turn, perhaps cancelled, and handed to the inbox when it is due."""

from collections.abc import Collection, Sequence
from datetime import timedelta
from typing import Any

from sqlalchemy import BigInteger, ColumnElement
from sqlmodel import col, delete, func, select, update

from memory.stores.queues import Inbox
from memory.stores.store import Store
from memory.tables.chats import Chat, StoredConversation, StoredTurn
from memory.tables.queues import Incoming, IncomingKind
from memory.tables.reminders import Reminder

_STANDS = col(Reminder.cancelled_by_turn_id).is_(None)
_AT_ONCE = 100
_QUEUED = select(col(Incoming.payload)["reminder"].astext.cast(BigInteger)).where(
    Incoming.kind == IncomingKind.REMINDER
)
_FALLEN_DUE: Any = (
    select(Reminder.id, Reminder.speaker_id, Chat.telegram_id, StoredConversation.topic_id)
    .join_from(Reminder, StoredConversation)
    .join(Chat)
    .where(_STANDS, Reminder.due_at <= func.now(), col(Reminder.id).not_in(_QUEUED))
    .order_by(col(Reminder.due_at), col(Reminder.id))
    .limit(_AT_ONCE)
)


class Reminders(Store):
    async def set(self, reminder: Reminder, turn: StoredTurn) -> None:
        reminder.turn_id, reminder.message_id = turn.id, turn.message_id
        await self._insert(reminder)

    async def cancel(self, reminder_ids: Collection[int], turn: StoredTurn) -> None:
        named = update(Reminder).where(col(Reminder.id).in_(reminder_ids))
        await self._session.exec(named.values(cancelled_by_turn_id=turn.id))

    async def take_back(self, turn: StoredTurn) -> None:
        """Deletes the reminders that a turn set, and restores those that it cancelled."""
        await self._session.exec(delete(Reminder).filter_by(turn_id=turn.id))
        cancelled = update(Reminder).filter_by(cancelled_by_turn_id=turn.id)
        await self._session.exec(cancelled.values(cancelled_by_turn_id=None))

    async def standing(
        self, person_id: int, chat: Chat | None = None, without_turn_id: int | None = None
    ) -> Sequence[Reminder]:
        """Returns a person's reminders, soonest first, as they would be without a named turn."""
        query = select(Reminder).filter_by(speaker_id=person_id)
        if chat:
            query = query.join(StoredConversation).filter_by(chat_id=chat.id)
        stands: ColumnElement[bool] = _STANDS
        if without_turn_id:
            stands |= col(Reminder.cancelled_by_turn_id) == without_turn_id
            stands &= col(Reminder.turn_id).is_distinct_from(without_turn_id)
        query = query.where(stands).order_by(col(Reminder.due_at), col(Reminder.id))
        return (await self._session.exec(query)).all()

    async def of_person(self, person_id: int) -> Sequence[Reminder]:
        """Returns the cancelled ones too."""
        query = select(Reminder).filter_by(speaker_id=person_id).order_by(col(Reminder.id))
        return (await self._session.exec(query)).all()

    async def get(self, reminder_id: int) -> Reminder | None:
        query = select(Reminder).filter_by(id=reminder_id).where(_STANDS)
        return (await self._session.exec(query)).first()

    async def remove(self, person_id: int, reminder_ids: Collection[int]) -> int:
        """Deletes those of the reminders that stand and are this person's, and counts them."""
        theirs = delete(Reminder).filter_by(speaker_id=person_id).where(_STANDS)
        done = await self._session.exec(theirs.where(col(Reminder.id).in_(reminder_ids)))
        return done.rowcount

    async def remove_in(self, telegram_chat_id: int) -> None:
        there = select(StoredConversation.id).join(Chat).filter_by(telegram_id=telegram_chat_id)
        await self._session.exec(delete(Reminder).where(col(Reminder.conversation_id).in_(there)))

    async def queue_due(self, patience: timedelta) -> None:
        """Gives each reminder that is due a row in the inbox, unless it has one.

        A row that is still there after `patience` is taken from its worker and goes ahead of all
        turns. Nothing marks a reminder as queued, so it isn't lost if its row is.
        """
        inbox, due = Inbox(self._session), await self._session.exec(_FALLEN_DUE)
        await inbox.post(
            [
                Incoming(
                    kind=IncomingKind.REMINDER,
                    telegram_chat_id=chat_id,
                    topic_id=topic_id,
                    person_id=person_id,
                    payload={"reminder": reminder_id},
                )
                for reminder_id, person_id, chat_id, topic_id in due
            ]
        )
        await inbox.expedite_old(IncomingKind.REMINDER, patience)
