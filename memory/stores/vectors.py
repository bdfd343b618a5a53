"""Search by meaning. Every search names its encoder, and sees no other's vectors."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from pgvector.sqlalchemy import VECTOR
from sqlalchemy import ColumnElement, bindparam, cast
from sqlalchemy import select as select_columns
from sqlmodel import col, func, select, update

from memory.stores.facts import ACTIVE, visible
from memory.stores.store import Store
from memory.tables.facts import BankLine, Embedded, FactKind, StoredFact

Vector = NDArray[np.float32]


@dataclass(frozen=True)
class Scope:
    """The part of memory that one speaker's turn in one conversation may see."""

    persona_id: int
    conversation_id: int
    speaker_id: int | None
    language: str
    without_turn_id: int | None = None
    """Sees memory as it would be with this turn taken back."""
    before_fact_id: int | None = None
    """Of the conversation's facts, sees only those older than this one."""

    @property
    def canon(self) -> ColumnElement[bool]:
        return (col(StoredFact.persona_id) == self.persona_id) & ACTIVE

    @property
    def learnt(self) -> ColumnElement[bool]:
        standing: ColumnElement[bool] = ACTIVE
        if self.without_turn_id is not None:
            standing &= col(StoredFact.turn_id).is_distinct_from(self.without_turn_id)
            standing |= col(StoredFact.retired_by_turn_id) == self.without_turn_id
        if self.before_fact_id is not None:
            standing &= col(StoredFact.id) < self.before_fact_id
        return visible(self.conversation_id, self.speaker_id) & standing


class Hit(NamedTuple):
    id: int
    kind: FactKind
    key: str | None
    text: str
    cosine: float


class Vectors(Store):
    async def nearest_facts(
        self, scope: Scope, encoder: str, query: Vector, kinds: Collection[FactKind], limit: int
    ) -> list[Hit]:
        parts = [scope.canon] if FactKind.CANON in kinds else []
        if learnt := set(kinds) - {FactKind.CANON}:
            parts.append(scope.learnt & col(StoredFact.kind).in_(learnt))
        distance = _distance(StoredFact, query)
        fact = (col(StoredFact.id), col(StoredFact.kind), col(StoredFact.key), col(StoredFact.text))
        search = select_columns(*fact, -distance).where(col(StoredFact.encoder) == encoder)
        connection = await self._session.connection()
        hits = [
            Hit(*row)
            for rows in parts
            for row in await connection.execute(search.where(rows).order_by(distance).limit(limit))
        ]
        return sorted(hits, key=lambda hit: (-hit.cosine, hit.id))[:limit]

    async def nearest_replies(
        self, language: str, encoder: str, query: Vector, limit: int
    ) -> Sequence[tuple[str, float]]:
        distance = _distance(BankLine, query)
        search = select(BankLine.text, -distance).filter_by(language=language, encoder=encoder)
        return (await self._session.exec(search.order_by(distance).limit(limit))).all()

    async def stale(self, encoder: str, limit: int, scope: Scope | None = None) -> list[Embedded]:
        """Rows without a vector from this encoder: the facts in `scope`, or else any rows."""
        facts = select(StoredFact).where(_other_than(StoredFact, encoder)).limit(limit)
        if scope:
            return list(await self._session.exec(facts.where(scope.canon | scope.learnt)))
        lines = select(BankLine).where(_other_than(BankLine, encoder)).limit(limit)
        return [*await self._session.exec(lines)] or [
            *await self._session.exec(facts.where(ACTIVE))
        ]

    async def stale_lines(self, encoder: str) -> int:
        query = select(func.count()).where(_other_than(BankLine, encoder))
        return (await self._session.exec(query)).one()

    async def refresh(self, rows: Sequence[Embedded], vectors: Vector, encoder: str) -> None:
        """Gives rows of one table their vectors. Any deleted meanwhile are passed over."""
        table = type(rows[0])
        connection = await self._session.connection()
        # In order of id, so that two processes that do this at once can't deadlock.
        pairs = sorted(zip(rows, vectors, strict=True), key=lambda pair: pair[0].id)
        await connection.execute(
            update(table).where(col(table.id) == bindparam("row_id")),
            [{"row_id": row.id, "embedding": vector, "encoder": encoder} for row, vector in pairs],
        )


def _distance(table: type[Embedded], query: Vector) -> ColumnElement[float]:
    """Minus the cosine, since vectors have unit length. The cast is the one that indexes hold."""
    embedding: Any = cast(table.embedding, VECTOR(len(query)))
    distance: ColumnElement[float] = embedding.max_inner_product(query)
    return distance


def _other_than(table: type[Embedded], encoder: str) -> ColumnElement[bool]:
    """Two ranges, which an index can find, where `<>` would read every row."""
    return (col(table.encoder) < encoder) | (col(table.encoder) > encoder)
