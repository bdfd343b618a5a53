"""The inbox and the outbox: queues that any number of workers share.

They are plain tables read with SKIP LOCKED, because a row has to leave its queue in the very
transaction that stores its turn, and the Postgres queue libraries finish a job in their own.
"""

from collections import Counter
from collections.abc import Collection, Sequence
from datetime import timedelta
from functools import cache
from typing import Any, ClassVar, Generic, TypeVar

from sqlalchemy import Interval, any_, bindparam, case, true, tuple_, union_all
from sqlalchemy.dialects.postgresql import insert
from sqlmodel import col, delete, func, select, update

from memory.columns import storable
from memory.locks import Lock
from memory.stores import leases
from memory.stores.store import Store, ids
from memory.tables.queues import Incoming, IncomingKind, Outgoing, Queued, Receipt

CHANNEL = "incharacter_queues"
RECEIPTS_KEPT = timedelta(days=2)
"""Telegram repeats an update for a day at most, and reuses its id after a week at least."""

_ANNOUNCE = select(func.pg_notify(CHANNEL, bindparam("name")))
_ONE_WRITER = select(func.pg_advisory_xact_lock(Lock.INBOX.value, 0))
_ONE_LEASER = select(func.pg_advisory_xact_lock(Lock.INBOX.value, 1))
_SEEN = select(Receipt.digest).where(Receipt.digest == any_(bindparam("digests")))
_NEW_RECEIPTS = insert(Receipt).on_conflict_do_nothing().returning(col(Receipt.digest))
_BEHIND = (
    select(Incoming)
    .filter_by(telegram_chat_id=bindparam("chat"), topic_id=bindparam("topic"))
    .where(Incoming.id > bindparam("after"))
    .order_by(col(Incoming.id))
    .limit(bindparam("limit"))
)

Item = TypeVar("Item", bound=Queued)


class LeaseLostError(Exception):
    """Another worker has taken the row over, or it was erased. This work must not be kept."""


class _Queue(Store, Generic[Item]):
    name: ClassVar[str]
    _table: type[Item]

    async def finish(self, item: Item) -> None:
        """Removes a leased row. Only its present holder can, so its work is committed once."""
        await self._end_lease(_finishing(self._table), item)

    async def postpone(self, item: Item, seconds: float, *, failed: bool = True) -> None:
        """Hands a leased row back for later. What its sender has behind it goes on waiting."""
        await self._end_lease(
            _postponing(self._table),
            item,
            wait=timedelta(seconds=seconds),
            new_failures=item.failures + failed,
            # Leases count towards giving up, and an outage is no fault of the row's.
            new_leases=item.leases - (not failed),
        )

    async def holds(self, item: Item) -> bool:
        """Tells whether a row that was leased is still there, under the same lease."""
        same = {"id": item.id, "worker": item.worker, "leases": item.leases}
        found = await self._session.exec(select(self._table.id).filter_by(**same))
        return found.first() is not None

    async def size(self) -> int:
        return (await self._session.exec(select(func.count()).select_from(self._table))).one()

    async def age(self) -> timedelta:
        """Returns how long the oldest row has waited."""
        query: Any = select(func.now() - func.min(self._table.created_at))
        return (await self._session.exec(query)).one() or timedelta()

    async def _lease(
        self, statement: Any, worker: int, running: Collection[Item], limit: int, **more: object
    ) -> list[Item]:
        wanted = {
            "holder": worker,
            "running": [item.id for item in running],
            "people_running": [item.person_id for item in running if item.person_id],
            "limit": limit,
        }
        leased = await self._session.exec(statement, params=wanted | more)
        return sorted(leased.scalars(), key=lambda item: item.id)

    async def _end_lease(self, statement: Any, item: Item, **more: object) -> None:
        lease = {"row": item.id, "holder": item.worker, "lease": item.leases}
        lane = getattr(item, "quick", None)
        sender = {"person": item.person_id, "chat": item.telegram_chat_id, "lane": lane}
        connection = await self._session.connection()
        if not (await connection.execute(statement, lease | sender | more)).rowcount:
            raise LeaseLostError

    async def _announce(self, name: str) -> None:
        await self._session.exec(_ANNOUNCE, params={"name": name})


class Inbox(_Queue[Incoming]):
    name = "inbox"
    _table = Incoming

    @staticmethod
    def lane(*, quick: bool) -> str:
        """Returns the name under which new commands, or new turns, are announced."""
        return "commands" if quick else "turns"

    async def accept(self, updates: Sequence[tuple[str, Incoming]]) -> int:
        """Adds the updates whose digests are new, and says how many those were."""
        if not updates:
            return 0
        await self._session.exec(_ONE_WRITER)  # So that ids become visible in their order.
        connection = await self._session.connection()
        receipts = [{"digest": digest} for digest, _ in updates]
        unseen = set(await connection.scalars(_NEW_RECEIPTS, receipts))
        new = {digest: incoming for digest, incoming in updates if digest in unseen}
        self._session.add_all(new.values())
        for quick in {incoming.quick for incoming in new.values()}:
            await self._announce(self.lane(quick=quick))
        return len(new)

    async def post(self, rows: Sequence[Incoming]) -> None:
        """Adds turns that no update has brought."""
        if rows:
            await self._session.exec(_ONE_WRITER)
            self._session.add_all(rows)
            await self._announce(self.lane(quick=False))

    async def drop_repeats(self, person_id: int | None, kind: IncomingKind) -> None:
        """Of a person's waiting rows of one kind, keeps only the newest."""
        theirs = (col(Incoming.person_id) == person_id) & (col(Incoming.kind) == kind)
        newest = select(func.max(Incoming.id)).where(theirs).correlate(None).scalar_subquery()
        older = theirs & (col(Incoming.id) < newest) & col(Incoming.worker).is_(None)
        await self._session.flush()
        await self._change(delete(Incoming).where(leases.unlocked(Incoming, older)))

    async def seen(self, digests: Collection[str]) -> set[str]:
        return set(await self._session.exec(_SEEN, params={"digests": list(digests)}))

    async def load(self, senders: Collection[int]) -> tuple[int, Counter[int]]:
        """Counts what waits here and in the outbox: in all, and by sender.

        The second count covers `senders` and every group's anonymous senders.
        """
        rows = await self._session.exec(_load(), params={"senders": list(senders)})
        counts = Counter(dict(rows.all()))
        total = counts.total()
        del counts[None]
        return total, counts

    async def lease(
        self, worker: int, running: Collection[Incoming], limit: int, *, quick: bool
    ) -> list[Incoming]:
        """Leases up to `limit` commands or turns. For turns, call it in a transaction."""
        if quick:
            return await self._lease(leases.leasing_commands(), worker, running, limit)
        # Two workers that chose at once could start two turns in one conversation.
        await self._session.exec(_ONE_LEASER)
        return await self._lease(leases.leasing_turns(), worker, running, limit)

    async def finish(self, item: Incoming) -> None:
        await super().finish(item)
        if item.delayed:
            await self._resume()
        if item.quick or item.delayed:  # A turn may have been waiting for it.
            await self._announce(self.lane(quick=False))

    async def keep_for_notes(self, item: Incoming, turn_id: int) -> Incoming:
        """In place of `finish`. The row keeps its lease, so no later turn there gets past it."""
        row = await self._held(item)
        row.kind, row.payload, row.failures = IncomingKind.NOTES, {"turn": turn_id}, 0
        return row

    async def has_notes_due(self, item: Incoming) -> bool:
        """Tells whether the facts of the sender's last message in that chat are still to come."""
        same = {"person_id": item.person_id, "telegram_chat_id": item.telegram_chat_id}
        query = select(Incoming.id).filter_by(kind=IncomingKind.NOTES, **same)
        return (await self._session.exec(query)).first() is not None

    async def add_transcript(self, item: Incoming, text: str) -> dict[str, Any]:
        """Gives a leased voice message its text, and returns the payload as it then stands."""
        row = await self._held(item)
        row.payload = row.payload | {"message": row.payload["message"] | {"text": storable(text)}}
        return row.payload

    async def take(self, items: Sequence[Incoming]) -> None:
        """Removes waiting rows that were answered together with a leased one."""
        if items:
            unchanged = [(item.id, item.leases) for item in items]
            rows = tuple_(col(Incoming.id), col(Incoming.leases)).in_(unchanged)
            if (await self._change(delete(Incoming).where(rows))).rowcount < len(items):
                raise LeaseLostError

    async def behind(self, item: Incoming, limit: int) -> Sequence[Incoming]:
        """Returns what waits behind `item` in its chat and topic, next first."""
        place = {"chat": item.telegram_chat_id, "topic": item.topic_id, "after": item.id}
        return (await self._session.exec(_BEHIND, params=place | {"limit": limit})).all()

    async def delay(self, item: Incoming) -> Sequence[Incoming]:
        """Marks `item` and its sender's later turns there as delayed, and returns the new ones."""
        theirs = leases.unlocked(
            Incoming,
            leases.sender(Incoming) == item.sender,
            col(Incoming.telegram_chat_id) == item.telegram_chat_id,
            col(Incoming.topic_id) == item.topic_id,
            ~col(Incoming.quick) & ~col(Incoming.delayed),
            col(Incoming.kind) == IncomingKind.UPDATE,
        )
        marking = update(Incoming).where(theirs).values(delayed=True).returning(Incoming)
        return list((await self._change(marking)).scalars())

    async def delayed_conversations(self) -> int:
        places = select(Incoming.telegram_chat_id, Incoming.topic_id).where(col(Incoming.delayed))
        counting = select(func.count()).select_from(places.distinct().subquery())
        return (await self._session.exec(counting)).one()

    async def expedite(self, item: Incoming) -> None:
        """Lets a waiting turn go ahead as a quick command would."""
        await self._change(update(Incoming).filter_by(id=item.id).values(quick=True, delayed=False))
        await self._announce(self.lane(quick=True))

    async def expedite_old(self, kind: IncomingKind, age: timedelta) -> None:
        """Does so for the rows of a kind from that age. One that is running loses its lease."""
        old = (col(Incoming.kind) == kind) & (col(Incoming.created_at) < func.now() - age)
        moving = update(Incoming).where(leases.unlocked(Incoming, old, ~col(Incoming.quick)))
        if (await self._change(moving.values(quick=True, delayed=False, worker=None))).rowcount:
            await self._announce(self.lane(quick=True))

    async def expire_receipts(self) -> None:
        expired = col(Receipt.created_at) < func.now() - RECEIPTS_KEPT
        await self._session.exec(delete(Receipt).where(expired))

    async def _held(self, item: Incoming) -> Incoming:
        """Locks a leased row, and returns it as it stands."""
        held = select(Incoming).filter_by(id=item.id, worker=item.worker, leases=item.leases)
        if (row := (await self._session.exec(held.with_for_update())).first()) is None:
            raise LeaseLostError
        return row

    async def _resume(self) -> None:
        """Makes the two oldest delayed rows due. The rate then doubles with each success, and so
        doesn't knock a server that has just come back over again.
        """
        postponed = col(Incoming.delayed) & (col(Incoming.due_at) > func.clock_timestamp())
        oldest = select(Incoming.id).where(postponed).order_by(col(Incoming.id)).limit(2)
        rows = leases.unlocked(Incoming, col(Incoming.id).in_(oldest.correlate(None)))
        await self._change(update(Incoming).where(rows).values(due_at=func.now()))

    async def _change(self, statement: Any) -> Any:
        return await self._session.exec(statement.execution_options(synchronize_session=False))


class Outbox(_Queue[Outgoing]):
    name = "outbox"
    _table = Outgoing

    async def post(self, outgoing: Outgoing) -> None:
        self._session.add(outgoing)
        await self._announce(self.name)

    async def lease(
        self,
        worker: int,
        running: Collection[Outgoing],
        limit: int,
        *,
        throttled: Collection[int] = (),
        take_over: bool = True,
    ) -> list[Outgoing]:
        """Leases up to `limit` calls, none of them to a `throttled` chat."""
        more = {"throttled": list(throttled), "take_over": take_over}
        return await self._lease(leases.leasing_messages(), worker, running, limit, **more)


@cache
def _finishing(table: type[Queued]) -> Any:
    return _ending_lease(table, delete(table))


@cache
def _postponing(table: type[Queued]) -> Any:
    handed_back = update(table).values(
        worker=None,
        due_at=func.statement_timestamp() + bindparam("wait", type_=Interval),
        failures=bindparam("new_failures"),
        leases=bindparam("new_leases"),
    )
    return _ending_lease(table, handed_back)


def _ending_lease(table: type[Queued], statement: Any) -> Any:
    lane = col(Incoming.quick) == bindparam("lane") if table is Incoming else true()
    leased = statement.filter_by(
        id=bindparam("row"), worker=bindparam("holder"), leases=bindparam("lease")
    )
    return leased.add_cte(leases.yielding(table, lane).cte())


@cache
def _load() -> Any:
    """Counts rows for each sender that is asked for or is a group, and the rest under null."""
    senders = (select(leases.sender(table)) for table in (Incoming, Outgoing))
    [sender] = union_all(*senders).subquery().c
    asked = case(((sender == any_(ids("senders"))) | (sender < 0), sender)).label("asked")
    return select(asked, func.count()).group_by(asked)
