"""Following a group to the new id that it gets as a supergroup."""

from sqlalchemy import exists, literal
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.orm import aliased
from sqlmodel import col, delete, func, select, update

from memory.stores.store import Store
from memory.tables.chats import Access, Assignment, Chat, StoredConversation, StoredTurn
from memory.tables.erasure import HiddenName
from memory.tables.facts import StoredFact
from memory.tables.queues import Incoming
from memory.tables.reminders import Reminder


class Groups(Store):
    async def move(self, old_id: int, new_id: int) -> None:
        """Gives a group its new id.

        Telegram reports the move up to three times, and may do so after the first new message.
        """
        both = select(Chat).where(col(Chat.telegram_id).in_([old_id, new_id]))
        found = await self._session.exec(both.order_by(col(Chat.id)).with_for_update())
        chats = {chat.telegram_id: chat for chat in found}
        if old := chats.get(old_id):
            # The old group's ids mean other messages in the new.
            its_own = select(StoredConversation.id).filter_by(chat_id=old.id)
            asked_there = update(Reminder).where(col(Reminder.conversation_id).in_(its_own))
            await self._session.exec(asked_there.values(message_id=None))
            if new := chats.get(new_id):
                await self._absorb(old, new)
            old.telegram_id = new_id
        if not await self._session.get(Access, new_id):
            await self._session.exec(
                update(Access).where(col(Access.telegram_id) == old_id).values(telegram_id=new_id)
            )
        await self._session.exec(
            update(Incoming)
            .where(col(Incoming.telegram_chat_id) == old_id)
            .values(telegram_chat_id=new_id)
        )

    async def _absorb(self, old: Chat, new: Chat) -> None:
        later = aliased(Assignment)
        overruled = exists().where(
            col(later.chat_id) == new.id,
            col(later.topic_id) == Assignment.topic_id,
            col(later.chosen) == Assignment.chosen,
        )
        await self._session.exec(
            delete(Assignment).where(col(Assignment.chat_id) == old.id, overruled)
        )
        await self._session.exec(
            update(Assignment).where(col(Assignment.chat_id) == new.id).values(chat_id=old.id)
        )
        for begun in await self._session.exec(select(StoredConversation).filter_by(chat_id=new.id)):
            kept = await self._find_or_make(
                StoredConversation,
                chat_id=old.id,
                topic_id=begun.topic_id,
                persona_id=begun.persona_id,
            )
            await self._append(kept, begun)
        names = select(literal(old.id), HiddenName.digest).where(HiddenName.chat_id == new.id)
        await self._session.exec(
            insert(HiddenName).from_select(["chat_id", "digest"], names).on_conflict_do_nothing()
        )
        await self._session.exec(delete(Chat).where(col(Chat.id) == new.id))

    async def _append(self, kept: StoredConversation, begun: StoredConversation) -> None:
        """Moves `begun` into `kept`, numbering each speaker's turns on from their last there."""
        earlier = aliased(StoredTurn)
        last = select(func.coalesce(func.max(earlier.position), 0)).where(
            earlier.conversation_id == kept.id,
            earlier.speaker_id == StoredTurn.speaker_id,
            col(earlier.withdrawn).is_(None),
        )
        await self._session.exec(
            update(StoredTurn)
            .where(col(StoredTurn.conversation_id) == begun.id)
            .values(conversation_id=kept.id, position=StoredTurn.position + last.scalar_subquery())
        )
        for table in (StoredFact, Reminder):
            await self._session.exec(
                update(table).filter_by(conversation_id=begun.id).values(conversation_id=kept.id)
            )
