"""Chats, who plays in them, and the conversations that follow."""

from sqlalchemy.dialects.postgresql import insert
from sqlmodel import col, func, select

from memory.locks import Lock
from memory.stores.store import Store
from memory.tables.chats import OPERATOR, Assignment, Chat, Conversation, Person
from memory.tables.personas import Persona


class Chats(Store):
    async def in_telegram(self, telegram_id: int) -> Chat:
        """A private chat has its user's id, which is positive; a group's is negative."""
        owner_id = telegram_id if telegram_id > 0 else None
        if owner_id:
            await self._find_or_make(Person, id=owner_id)
        return await self._find_or_make(Chat, telegram_id=telegram_id, owner_id=owner_id)

    async def in_terminal(self, name: str) -> Chat:
        await self._find_or_make(Person, id=OPERATOR)
        return await self._find_or_make(Chat, name=name, owner_id=OPERATOR)

    async def assign(self, persona: Persona, chat: Chat, topic_id: int = 0) -> None:
        await self._session.exec(
            insert(Assignment)
            .values(chat_id=chat.id, topic_id=topic_id, persona_id=persona.id)
            .on_conflict_do_update(
                index_elements=["chat_id", "topic_id"], set_={"persona_id": persona.id}
            )
        )

    async def persona(self, chat: Chat, topic_id: int = 0) -> Persona:
        """The topic's persona, or else the chat's, or else the default."""
        assigned = await self._session.exec(
            select(Persona)
            .join(Assignment)
            .where(Assignment.chat_id == chat.id, col(Assignment.topic_id).in_([topic_id, 0]))
            .where(col(Persona.archived_at).is_(None))
            .order_by(col(Assignment.topic_id).desc())
        )
        default = select(Persona).where(col(Persona.is_default))
        return assigned.first() or (await self._session.exec(default)).one()

    async def conversation(self, chat: Chat, persona: Persona, topic_id: int = 0) -> Conversation:
        return await self._find_or_make(
            Conversation, chat_id=chat.id, topic_id=topic_id, persona_id=persona.id
        )

    async def hold(self, conversation: Conversation) -> None:
        """Makes others who hold this conversation wait until the transaction ends."""
        lock = func.pg_advisory_xact_lock(Lock.CONVERSATION.value, conversation.id % 2**31)
        await self._session.exec(select(lock))
