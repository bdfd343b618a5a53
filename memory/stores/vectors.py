"""Search by meaning. Every search names its encoder, and sees no other's vectors."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from pgvector.sqlalchemy import VECTOR
from sqlalchemy import (
    ARRAY,
    REAL,
    BigInteger,
    ColumnElement,
    Text,
    and_,
    any_,
    bindparam,
    cast,
    true,
    union_all,
)
from sqlalchemy import select as select_columns
from sqlalchemy.orm import defer
from sqlmodel import col, func, select, update
from sqlmodel.sql.expression import SelectOfScalar

from memory.stores.facts import ACTIVE, PAST, visible
from memory.stores.sources import PROMOTED
from memory.stores.store import Store, ids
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
    restored: Mapping[int, int | None] = field(default_factory=dict)
    """The facts that `without_turn_id` restored, each with the turn that had ended it."""

    @property
    def parameters(self) -> dict[str, Any]:
        return vars(self) | {"restored": list(self.restored)}


_ENCODER = bindparam("encoder", type_=Text)
_WITHOUT = bindparam("without_turn_id", type_=BigInteger)
_BEFORE = bindparam("before_fact_id", type_=BigInteger)
_CANON = (col(StoredFact.persona_id) == bindparam("persona_id")) & ACTIVE
_VISIBLE = visible(bindparam("conversation_id"), bindparam("speaker_id"))
_RESTORED = col(StoredFact.id) == any_(ids("restored"))
_LEARNT = and_(
    _VISIBLE,
    (ACTIVE & ~_RESTORED & func.coalesce(col(StoredFact.turn_id) != _WITHOUT, true()))
    | (col(StoredFact.retired_by_turn_id) == _WITHOUT),
    func.coalesce(col(StoredFact.id) < _BEFORE, true()),
)
"""Its parameters are those of a `Scope`. A null one rules nothing out."""
_ENDED = _VISIBLE & (
    _RESTORED | (PAST & func.coalesce(col(StoredFact.retired_by_turn_id) != _WITHOUT, true()))
)
_EMBEDDING: Any = StoredFact.embedding
_FIRST_CANON = (
    select(StoredFact)
    .options(defer(_EMBEDDING))
    .where(_CANON, ~PROMOTED)
    .order_by(col(StoredFact.id))
    .limit(bindparam("limit"))
)


class Hit(NamedTuple):
    id: int
    kind: FactKind
    key: str | None
    text: str
    said_at: datetime
    turn_id: int | None
    retired_by_turn_id: int | None
    displaced_by_id: int | None
    cosine: float


_HIT = [getattr(StoredFact, name) for name in Hit._fields[:-1]]


class Vectors(Store):
    async def nearest_facts(
        self, scope: Scope, encoder: str, query: Vector, kinds: Collection[FactKind], limit: int
    ) -> list[Hit]:
        search = _nearest_facts(len(query), frozenset(kinds))
        return await self._hits(search, scope, encoder, query, limit)

    async def nearest_past(
        self, scope: Scope, encoder: str, query: Vector, limit: int
    ) -> list[Hit]:
        """Searches the speaker's facts that newer ones have ended."""
        return await self._hits(_nearest_past(len(query)), scope, encoder, query, limit)

    async def _hits(
        self, search: Any, scope: Scope, encoder: str, query: Vector, limit: int
    ) -> list[Hit]:
        wanted = scope.parameters | {"encoder": encoder, "query": query, "limit": limit}
        rows = await (await self._session.connection()).execute(search, wanted)
        hits = [Hit._make([*fact, -distance]) for *fact, distance in rows]
        return sorted(hits, key=lambda hit: (-hit.cosine, hit.id))[:limit]

    async def first_canon(self, persona_id: int, limit: int) -> Sequence[StoredFact]:
        """Returns the oldest facts of canon, but none that was promoted from someone's chat.

        These open every prompt and are in no trace, so erasure couldn't follow them into replies.
        """
        wanted = {"persona_id": persona_id, "limit": limit}
        return (await self._session.exec(_FIRST_CANON, params=wanted)).all()

    async def nearest_replies(
        self, language: str, encoder: str, query: Vector, limit: int
    ) -> Sequence[tuple[str, float]]:
        wanted = {"language": language, "encoder": encoder, "query": query, "limit": limit}
        connection = await self._session.connection()
        rows = await connection.execute(_nearest_replies(len(query)), wanted)
        return [(text, -distance) for text, distance in rows]

    async def stale(self, encoder: str, limit: int, scope: Scope | None = None) -> list[Embedded]:
        """Returns rows without a vector from this encoder: the facts in `scope`, or else any."""
        wanted = {"encoder": encoder, "limit": limit}
        if scope:
            return list(await self._session.exec(_STALE_IN_SCOPE, params=scope.parameters | wanted))
        for query in _STALE_ANYWHERE:
            if found := list(await self._session.exec(query, params=wanted)):
                return found
        return []

    async def stale_lines(self, encoder: str) -> int:
        query = select(func.count()).where(_other_than(BankLine))
        return (await self._session.exec(query, params={"encoder": encoder})).one()

    async def refresh(self, rows: Sequence[Embedded], vectors: Vector, encoder: str) -> None:
        """Gives rows of one table their vectors. Any deleted meanwhile are passed over."""
        table = type(rows[0])
        connection = await self._session.connection()
        # In order of id, so that two processes that do this at once can't deadlock.
        pairs = sorted(zip(rows, vectors, strict=True), key=lambda pair: pair[0].id)
        # An array goes in binary, where a vector's numbers would be written out and parsed.
        embedding: Any = cast(bindparam("numbers", type_=ARRAY(REAL, dimensions=1)), VECTOR)
        setting = update(table).values(embedding=embedding, encoder=encoder)
        await connection.execute(
            setting.where(col(table.id) == bindparam("row_id")),
            [{"row_id": row.id, "numbers": vector.tolist()} for row, vector in pairs],
        )


@cache
def _nearest_facts(dimensions: int, kinds: frozenset[FactKind]) -> Any:
    """Builds the search for facts. Canon is searched apart, as its index holds nothing else."""
    parts = [_LEARNT & col(StoredFact.kind).in_(sorted(kinds - {FactKind.CANON}))]
    parts += [_CANON] if FactKind.CANON in kinds else []
    return union_all(*(_nearest(StoredFact, dimensions, *_HIT).where(rows) for rows in parts))


@cache
def _nearest_past(dimensions: int) -> Any:
    return _nearest(StoredFact, dimensions, *_HIT).where(_ENDED)


@cache
def _nearest_replies(dimensions: int) -> Any:
    """Builds the search of the bank, which looks wider as a query is far from all replies."""
    widened = select(func.set_config("hnsw.ef_search", "450", True)).scalar_subquery()
    search = _nearest(BankLine, dimensions, BankLine.text).where(widened.is_not(None))
    return search.where(BankLine.language == bindparam("language"))


def _nearest(table: type[Embedded], dimensions: int, *columns: Any) -> Any:
    """Selects `columns` and minus the cosine, with the cast that the indexes hold."""
    embedding: Any = cast(table.embedding, VECTOR(dimensions))
    distance = embedding.max_inner_product(bindparam("query")).label("distance")
    search = select_columns(*columns, distance).where(col(table.encoder) == _ENCODER)
    return search.order_by(distance).limit(bindparam("limit"))


def _other_than(table: type[Embedded]) -> ColumnElement[bool]:
    """Tests for another encoder by two ranges, which an index can find and `<>` can't."""
    return (col(table.encoder) < _ENCODER) | (col(table.encoder) > _ENCODER)


def _stale(table: type[Embedded], *rows: ColumnElement[bool]) -> SelectOfScalar[Embedded]:
    return select(table).where(*rows).limit(bindparam("limit"))


_STALE_IN_SCOPE = _stale(StoredFact, _other_than(StoredFact), _CANON | _LEARNT | _ENDED)
_STALE_ANYWHERE = [
    _stale(table, rows, other).order_by(*first, col(table.encoder))
    for table, rows, first in (
        (BankLine, true(), ()),
        (StoredFact, ACTIVE, (col(StoredFact.persona_id),)),
        (StoredFact, PAST, ()),
    )
    for other in (col(table.encoder) < _ENCODER, col(table.encoder) > _ENCODER)
]
"""Each is in the order of an index, or every batch would read through the rows that are done."""
