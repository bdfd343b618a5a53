"""Who wants check-ins, when each of them is looked at next, and what they have said lately."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from sqlmodel import col, func, select, update

from memory.stores.queues import Inbox
from memory.stores.store import Store
from memory.tables.chats import StoredConversation, StoredTurn, trace_field
from memory.tables.queues import Incoming, IncomingKind
from memory.tables.reminders import CheckInPlan

_AT_ONCE = 8
"""How many looks may wait in the inbox, so that a morning's worth doesn't hold up the chats."""
_AGAIN = timedelta(hours=1)
"""When someone is looked at again, if a look ends without saying."""
_MOST_READ = 200


class CheckIns(Store):
    async def plan(self, person_id: int) -> CheckInPlan | None:
        return await self._session.get(CheckInPlan, person_id)

    async def turn_on(self, person_id: int) -> None:
        await self._find_or_make(CheckInPlan, person_id=person_id)
        await self._change(person_id, enabled=True, unanswered=0, due_at=func.now())

    async def turn_off(self, person_id: int) -> None:
        await self._change(person_id, enabled=False)

    async def look_at(self, person_id: int, due_at: datetime | None = None) -> None:
        """Sets when to look next for a reason to write. By default, that is now."""
        await self._change(person_id, due_at=due_at or func.now())

    async def record(self, before: CheckInPlan, at: datetime, unanswered: int) -> bool:
        """Counts a check-in, unless they were turned off or one was sent since `before`."""
        same = update(CheckInPlan).filter_by(
            person_id=before.person_id, enabled=True, last_sent_at=before.last_sent_at
        )
        done = await self._session.exec(same.values(last_sent_at=at, unanswered=unanswered))
        return bool(done.rowcount)

    async def queue_due(self) -> None:
        """Gives people whose look is due a row in the inbox, in their private chat."""
        waiting = select(func.count()).where(Incoming.kind == IncomingKind.CHECK_IN)
        room = func.greatest(_AT_ONCE - waiting.scalar_subquery(), 0)
        due = (
            select(CheckInPlan.person_id)
            .where(col(CheckInPlan.enabled), CheckInPlan.due_at <= func.now())
            .order_by(col(CheckInPlan.due_at))
            .limit(room)
            .with_for_update(skip_locked=True)
        )
        people = (await self._session.exec(due)).all()
        for person_id in people:
            await self._change(person_id, due_at=func.now() + _AGAIN)
        kind = IncomingKind.CHECK_IN
        await Inbox(self._session).post(
            [Incoming(kind=kind, telegram_chat_id=it, person_id=it, payload={}) for it in people]
        )

    async def last_heard(self, person_id: int, chat_id: int) -> datetime | None:
        """Returns when they last wrote to any character in a chat."""
        theirs = select(func.max(StoredTurn.sent_at)).join(StoredConversation)
        theirs = theirs.where(StoredTurn.speaker_id == person_id, StoredTurn.message != "")
        return (await self._session.exec(theirs.where(StoredConversation.chat_id == chat_id))).one()

    async def said_since(
        self, person_id: int, conversation_id: int, since: datetime
    ) -> Sequence[str]:
        """Returns their latest standing messages from after a time."""
        theirs = select(StoredTurn.message).filter_by(
            speaker_id=person_id, conversation_id=conversation_id, withdrawn=None
        )
        latest = theirs.where(StoredTurn.sent_at > since).order_by(col(StoredTurn.id).desc())
        return (await self._session.exec(latest.limit(_MOST_READ))).all()

    async def safeguards_since(self, person_id: int, since: datetime) -> set[str]:
        """Returns the concerns for which they were answered out of character, in any chat."""
        concern = trace_field("safeguard").astext
        theirs = (col(StoredTurn.speaker_id) == person_id) & (col(StoredTurn.sent_at) >= since)
        return set(await self._session.exec(select(concern).where(theirs, concern.is_not(None))))

    async def _change(self, person_id: int, **values: object) -> None:
        await self._session.exec(
            update(CheckInPlan).filter_by(person_id=person_id).values(**values),
            execution_options={"synchronize_session": False},
        )
