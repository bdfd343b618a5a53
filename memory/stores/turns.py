"""The record of what was said."""

from collections.abc import Collection

from sqlalchemy import BigInteger, bindparam
from sqlalchemy.dialects.postgresql import insert
from sqlmodel import col, func, literal, select, update

from memory.stores.erasure.recall import RecalledCopies
from memory.stores.facts import Facts
from memory.stores.passages import Passages
from memory.stores.reminders import Reminders
from memory.stores.store import Store
from memory.tables.chats import Chat, Delivery, StoredConversation, StoredTurn, Withdrawal
from memory.tables.facts import StoredFact

_STANDING = (
    (col(StoredTurn.conversation_id) == bindparam("conversation"))
    & (col(StoredTurn.speaker_id) == bindparam("speaker"))
    & col(StoredTurn.withdrawn).is_(None)
)
_RECENT = (
    select(StoredTurn)
    .where(_STANDING)
    .order_by(col(StoredTurn.position).desc())
    .limit(bindparam("limit"))
)


class Turns(Store):
    async def record(self, turn: StoredTurn) -> StoredTurn:
        return await self._insert(turn)

    async def get(self, turn_id: int) -> StoredTurn | None:
        return await self._session.get(StoredTurn, turn_id)

    async def recalled_by(self, turn: StoredTurn) -> list[StoredTurn]:
        """Returns the turns that this one was shown as episodes, if they may still be recalled."""
        found = [await self.get(turn_id) for turn_id in turn.trace.episodes]
        return [it for it in found if it and it.recallable]

    async def get_in(self, chat: Chat, turn_id: int) -> StoredTurn | None:
        query = select(StoredTurn).filter_by(id=turn_id).join(StoredConversation)
        return (await self._session.exec(query.filter_by(chat_id=chat.id))).first()

    async def recent(
        self, conversation_id: int, speaker_id: int | None, limit: int
    ) -> list[StoredTurn]:
        """Returns a speaker's latest standing turns, oldest first. Anonymous senders have none."""
        if speaker_id is None:
            return []
        wanted = {"conversation": conversation_id, "speaker": speaker_id, "limit": limit}
        return list(await self._session.exec(_RECENT, params=wanted))[::-1]

    async def up_to_message(
        self, conversation_id: int, speaker_id: int | None, message_id: int | None
    ) -> list[StoredTurn]:
        """Returns the standing turn that answered a message, after the speaker's one before it."""
        if speaker_id is None or message_id is None:
            return []
        wanted = {"conversation": conversation_id, "speaker": speaker_id, "limit": 2}
        answered = select(func.max(StoredTurn.position)).where(_STANDING)
        answered = answered.where(StoredTurn.message_id == message_id).correlate(None)
        query = _RECENT.where(col(StoredTurn.position) <= answered.scalar_subquery())
        return list(await self._session.exec(query, params=wanted))[::-1]

    async def latest(self, conversation_id: int) -> StoredTurn | None:
        """Returns the last standing turn, whoever spoke."""
        query = select(StoredTurn).filter_by(conversation_id=conversation_id, withdrawn=None)
        return (
            await self._session.exec(query.order_by(col(StoredTurn.id).desc()).limit(1))
        ).first()

    async def withdraw(self, turn: StoredTurn, reason: Withdrawal) -> None:
        """Takes a turn out of its conversation, and puts memory back as it was before it."""
        await self._session.exec(
            update(StoredTurn).where(col(StoredTurn.id) == turn.id).values(withdrawn=reason)
        )
        await Facts(self._session).take_back(turn)
        await Reminders(self._session).take_back(turn)
        await Passages(self._session).drop([turn.id])
        await self.retract(turn.trace.retracts, retracted=False)

    async def retract(self, turn_ids: Collection[int], *, retracted: bool = True) -> None:
        """Keeps turns from being recalled, or lets them be again. They stay in the history."""
        for turn_id in turn_ids:
            if turn := await self.get(turn_id):
                turn.trace = turn.trace.model_copy(update={"retracted": retracted})
                turn.encoder = ""  # The scheduled job indexes it, if it may be recalled.
                await Passages(self._session).drop([turn_id])

    async def echoes(self, fact_ids: Collection[int]) -> set[int]:
        """Returns the turns that have repeated these facts since, and may still be recalled."""
        copies, found = RecalledCopies(self._session), set()
        for fact_id in fact_ids:
            if fact := await self._session.get(StoredFact, fact_id):
                later = (it for it in await copies.telling(fact) if it.created_at > fact.created_at)
                found |= {turn.id for turn in later if turn.recallable}
        return found

    async def reset(self, conversation_id: int, speaker_id: int, *, shared: bool) -> None:
        await self._session.exec(
            update(StoredTurn).where(_STANDING).values(withdrawn=Withdrawal.RESET),
            params={"conversation": conversation_id, "speaker": speaker_id},
            execution_options={"synchronize_session": "fetch"},
        )
        await Facts(self._session).reset(conversation_id, speaker_id, shared=shared)
        await Passages(self._session).drop_all(conversation_id, speaker_id)

    async def note_delivery(self, turn_id: int, telegram_chat_id: int, message_id: int) -> None:
        """Records which message a turn's reply became, unless the turn has been erased since."""
        chat, message = literal(telegram_chat_id, BigInteger), literal(message_id, BigInteger)
        row = select(StoredTurn.id, chat, message).where(StoredTurn.id == turn_id)
        await self._session.exec(
            insert(Delivery)
            .from_select(["turn_id", "telegram_chat_id", "message_id"], row)
            .on_conflict_do_update(
                index_elements=["telegram_chat_id", "message_id"], set_={"turn_id": turn_id}
            )
        )

    async def delivered_as(self, telegram_chat_id: int, message_id: int) -> StoredTurn | None:
        """Returns the turn that one of the bot's messages belongs to."""
        query = (
            select(StoredTurn).join(Delivery).where(Delivery.telegram_chat_id == telegram_chat_id)
        )
        query = query.where(Delivery.message_id == message_id)
        return (await self._session.exec(query)).first()
