"""Chats, who plays in them, and the conversations that follow."""

from sqlalchemy import BigInteger, Boolean, bindparam
from sqlalchemy.dialects.postgresql import insert
from sqlmodel import col, delete, func, select

from memory.locks import Lock
from memory.stores.store import Store
from memory.tables.chats import OPERATOR, Assignment, Chat, Person, StoredConversation
from memory.tables.personas import Persona

_TOPIC = bindparam("topic", type_=BigInteger)
_CHOICE_HOLDS = col(Persona.choosable) & ~(
    bindparam("as_assigned", type_=Boolean) & (col(Assignment.topic_id) == _TOPIC)
)
_ASSIGNED = (
    select(Persona.id)
    .join(Assignment)
    .where(Assignment.chat_id == bindparam("chat"), col(Assignment.topic_id).in_([_TOPIC, 0]))
    .where(col(Persona.archived_at).is_(None), ~col(Assignment.chosen) | _CHOICE_HOLDS)
    .order_by(col(Assignment.topic_id).desc(), col(Assignment.chosen).desc())
    .limit(1)
)
_DEFAULT = select(Persona.id).where(col(Persona.is_default))
_PLAYING = select(Persona).where(
    Persona.id
    == func.coalesce(*(q.correlate(None).scalar_subquery() for q in (_ASSIGNED, _DEFAULT)))
)


class Chats(Store):
    async def in_telegram(self, telegram_id: int) -> Chat:
        """Finds or makes a chat. A private one has its user's id, and a group's id is negative."""
        owner_id = telegram_id if telegram_id > 0 else None
        if owner_id:
            await self._find_or_make(Person, id=owner_id)
        return await self._find_or_make(Chat, telegram_id=telegram_id, owner_id=owner_id)

    async def find(self, telegram_id: int) -> Chat | None:
        return (await self._session.exec(select(Chat).filter_by(telegram_id=telegram_id))).first()

    async def in_terminal(self, name: str) -> Chat:
        await self._find_or_make(Person, id=OPERATOR)
        return await self._find_or_make(Chat, name=name, owner_id=OPERATOR)

    async def assign(self, persona: Persona, chat: Chat, topic_id: int = 0) -> None:
        """Assigns a persona to a chat or topic, and ends any choice that was made there."""
        await self.unassign(chat, topic_id)
        await self._set_persona(persona, chat, topic_id, chosen=False)

    async def unassign(self, chat: Chat, topic_id: int = 0) -> None:
        await self._session.exec(delete(Assignment).filter_by(chat_id=chat.id, topic_id=topic_id))

    async def choose(self, persona: Persona, chat: Chat, topic_id: int = 0) -> None:
        """Records a choice of persona, which holds for as long as that persona is choosable."""
        await self._set_persona(persona, chat, topic_id, chosen=True)

    async def persona(self, chat: Chat, topic_id: int = 0, *, as_assigned: bool = False) -> Persona:
        """Returns the topic's persona, or else the chat's, or else the default.

        With `as_assigned`, it returns the one that would play had none been chosen there.
        """
        place = {"chat": chat.id, "topic": topic_id, "as_assigned": as_assigned}
        return (await self._session.exec(_PLAYING, params=place)).one()

    async def conversation(
        self, chat: Chat, persona: Persona, topic_id: int = 0
    ) -> StoredConversation:
        place = {"chat_id": chat.id, "topic_id": topic_id, "persona_id": persona.id}
        ordinal = select(func.count()).where(StoredConversation.persona_id == persona.id)
        initial = {"ordinal": ordinal.scalar_subquery()}
        return await self._find_or_make(StoredConversation, initial, **place)

    async def place_of(self, conversation_id: int) -> tuple[Chat, StoredConversation]:
        conversation = await self._session.get_one(StoredConversation, conversation_id)
        return await self._session.get_one(Chat, conversation.chat_id), conversation

    async def hold(self, conversation: StoredConversation) -> None:
        """Makes others who hold this conversation wait until the transaction ends."""
        lock = func.pg_advisory_xact_lock(Lock.CONVERSATION.value, conversation.id % 2**31)
        await self._session.exec(select(lock))

    async def _set_persona(
        self, persona: Persona, chat: Chat, topic_id: int, *, chosen: bool
    ) -> None:
        place = {"chat_id": chat.id, "topic_id": topic_id, "chosen": chosen}
        await self._session.exec(
            insert(Assignment)
            .values(**place, persona_id=persona.id)
            .on_conflict_do_update(index_elements=list(place), set_={"persona_id": persona.id})
        )
