"""The inbox and the outbox: queues that any number of workers share.

They are plain tables read with SKIP LOCKED, because a row has to leave its queue in the very
transaction that stores its turn, and the Postgres queue libraries finish a job in their own.
"""

from collections import Counter
from collections.abc import Collection, Sequence
from datetime import timedelta
from typing import Any, ClassVar, Generic, TypeVar

from sqlalchemy import ColumnElement, Integer, column, exists, text
from sqlalchemy.orm import aliased
from sqlmodel import col, delete, func, select, update

from memory.locks import Lock
from memory.stores.store import Store
from memory.tables.queues import Incoming, Outgoing, Queued, Receipt

CHANNEL = "incharacter_queues"
RECEIPTS_KEPT = timedelta(days=2)
"""Telegram repeats an update for a day at most, and reuses its id after a week at least."""

LIVING_WORKERS = text(
    "SELECT objid::int FROM pg_locks"
    f" WHERE locktype = 'advisory' AND classid = {Lock.WORKER.value} AND granted"
    " AND database = (SELECT oid FROM pg_database WHERE datname = current_database())"
).columns(column("objid", Integer))

Item = TypeVar("Item", bound=Queued)


class ClaimLostError(Exception):
    """Another worker has taken the item over, or it was erased. This work must not be kept."""


class _Queue(Store, Generic[Item]):
    name: ClassVar[str]
    _table: type[Item]

    async def finish(self, item: Item) -> None:
        """Removes a claimed item. Only the latest claim can, so its work is committed once."""
        done = await self._session.exec(delete(self._table).where(self._claim_on(item)))
        if not done.rowcount:
            raise ClaimLostError

    async def postpone(self, item: Item, seconds: float, *, failed: bool = True) -> None:
        """Hands an item back. What is behind it in its chat goes on waiting."""
        await self._session.exec(
            update(self._table)
            .where(self._claim_on(item))
            .values(
                worker=None,
                due_at=func.now() + timedelta(seconds=seconds),
                failures=item.failures + failed,
                # Claims count towards giving up, and an outage is no fault of the item's.
                claims=item.claims - (not failed),
            )
        )

    async def size(self) -> int:
        return (await self._session.exec(select(func.count()).select_from(self._table))).one()

    async def age(self) -> timedelta:
        """How long the oldest item has waited."""
        query: Any = select(func.now() - func.min(self._table.created_at))
        return (await self._session.exec(query)).one() or timedelta()

    async def backlog(self, senders: Collection[int]) -> Counter[int]:
        """How many items wait for each person, or for each chat's anonymous senders."""
        sender = func.coalesce(self._table.person_id, self._table.telegram_chat_id)
        query = select(sender, func.count()).where(sender.in_(senders)).group_by(sender)
        return Counter(dict((await self._session.exec(query)).all()))

    async def _claim(
        self,
        worker: int,
        in_hand: Collection[int],
        limit: int,
        *ready: ColumnElement[bool],
        first: Sequence[ColumnElement[bool]] = (),
    ) -> list[Item]:
        table = self._table
        holder = col(table.worker)
        # A worker's own claim on something that it no longer has in hand was left by an outage.
        free = holder.is_(None) | (holder == worker) | holder.not_in(LIVING_WORKERS)
        chosen = (
            select(table.id)
            .where(free, col(table.id).not_in(in_hand), col(table.due_at) <= func.now(), *ready)
            .order_by(*(rows.desc() for rows in first), col(table.id))
            .limit(limit)
            .with_for_update(skip_locked=True)
            .cte()
            .prefix_with("MATERIALIZED")
        )
        claimed = await self._session.exec(
            update(table)
            .where(col(table.id) == chosen.c.id)
            .values(worker=worker, claims=table.claims + 1)
            .returning(table)
            .execution_options(synchronize_session=False)
        )
        return sorted(claimed.scalars(), key=lambda item: item.id)

    def _claim_on(self, item: Item) -> ColumnElement[bool]:
        return (col(self._table.id) == item.id) & (col(self._table.claims) == item.claims)

    async def _announce(self) -> None:
        await self._session.exec(select(func.pg_notify(CHANNEL, self.name)))


class Inbox(_Queue[Incoming]):
    name = "inbox"
    _table = Incoming

    async def accept(self, updates: Sequence[tuple[str, Incoming]]) -> int:
        """Adds the updates whose digests are new, and says how many those were."""
        # One writer at a time, so that ids become visible in their order.
        await self._session.exec(select(func.pg_advisory_xact_lock(Lock.INBOX.value, 0)))
        seen = await self.seen([digest for digest, _ in updates])
        new = {digest: incoming for digest, incoming in updates if digest not in seen}
        self._session.add_all([*(Receipt(digest=digest) for digest in new), *new.values()])
        await self._announce()
        return len(new)

    async def seen(self, digests: Collection[str]) -> set[str]:
        query = select(Receipt.digest).where(col(Receipt.digest).in_(digests))
        return set(await self._session.exec(query))

    async def claim(
        self, worker: int, in_hand: Collection[int], limit: int, *, quick: bool
    ) -> list[Incoming]:
        """A turn waits for all before it in its chat and topic; a quick command, for its like."""
        earlier = aliased(Incoming)
        ahead = exists().where(
            col(earlier.telegram_chat_id) == Incoming.telegram_chat_id,
            col(earlier.topic_id) == Incoming.topic_id,
            col(earlier.id) < Incoming.id,
        )
        if quick:
            ahead = ahead.where(col(earlier.quick))
        return await self._claim(worker, in_hand, limit, col(Incoming.quick) == quick, ~ahead)

    async def finish(self, item: Incoming) -> None:
        await super().finish(item)
        if item.quick:  # A turn may have been waiting for it.
            await self._announce()

    async def behind(self, item: Incoming, limit: int) -> Sequence[Incoming]:
        """What waits behind `item` in its chat and topic, next first."""
        query = select(Incoming).filter_by(
            telegram_chat_id=item.telegram_chat_id, topic_id=item.topic_id
        )
        query = query.where(Incoming.id > item.id).order_by(col(Incoming.id))
        return (await self._session.exec(query.limit(limit))).all()

    async def expire_receipts(self) -> None:
        expired = col(Receipt.created_at) < func.now() - RECEIPTS_KEPT
        await self._session.exec(delete(Receipt).where(expired))


class Outbox(_Queue[Outgoing]):
    name = "outbox"
    _table = Outgoing

    async def post(self, outgoing: Outgoing) -> None:
        self._session.add(outgoing)
        await self._announce()

    async def claim(
        self,
        worker: int,
        in_hand: Collection[int],
        limit: int,
        *,
        resting: Collection[int] = (),
        take_over: bool = True,
    ) -> list[Outgoing]:
        """A message waits for all before it in its chat, and while its chat is `resting`.

        Answers to commands go before other chats' replies.
        """
        earlier = aliased(Outgoing)
        ahead = exists().where(
            col(earlier.telegram_chat_id) == Outgoing.telegram_chat_id,
            col(earlier.id) < Outgoing.id,
        )
        ready = [~ahead, col(Outgoing.telegram_chat_id).not_in(resting)]
        if not take_over:
            ready.append(func.coalesce(Outgoing.worker, worker) == worker)
        first = [col(Outgoing.turn_id).is_(None)]
        return await self._claim(worker, in_hand, limit, *ready, first=first)
