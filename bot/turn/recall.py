"""Memory as the agent sees it, and the vectors that it needs for that."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Collection
from dataclasses import replace
from typing import TypeVar
from weakref import WeakKeyDictionary

from agent.dialogue import Fact, Kind, Passage, Vector
from agent.protocols import Encoder, Lookup, Match, Matches
from bot.turn.rows import fact_of
from memory.database import Database
from memory.locks import Lock
from memory.stores import Stores
from memory.stores.vectors import Scope, Vectors
from memory.tables.facts import Embedded, FactKind

_BATCH = 128
_AT_START = 1000
_embedding: WeakKeyDictionary[Database, asyncio.Lock] = WeakKeyDictionary()

Found = TypeVar("Found")


class StoredRecall:
    """Made on the event loop, and called from the thread in which the agent runs."""

    def __init__(self, database: Database, scope: Scope, encoder: str) -> None:
        self._database = database
        self._scope = scope
        self._encoder = encoder
        self._loop = asyncio.get_running_loop()

    def facts(self, query: Vector, kinds: Collection[Kind], limit: int) -> list[tuple[Fact, float]]:
        stored = [FactKind(kind) for kind in kinds]
        hits = self._ask(
            lambda v: v.nearest_facts(self._scope, self._encoder, query, stored, limit)
        )
        return [(fact_of(hit), hit.cosine) for hit in hits]

    def past(self, query: Vector, limit: int) -> list[tuple[Fact, float]]:
        found = []
        for hit in self._ask(lambda v: v.nearest_past(self._scope, self._encoder, query, limit)):
            ended_by = self._scope.restored.get(hit.id, hit.retired_by_turn_id)
            fact = replace(fact_of(hit), ended_by=ended_by, displaced_by=hit.displaced_by_id)
            found.append((replace(fact, past=True), hit.cosine))
        return found

    def opening(self, limit: int) -> list[Fact]:
        rows = self._ask(lambda v: v.first_canon(self._scope.persona_id, limit))
        return [fact_of(row) for row in rows]

    def replies(self, query: Vector, limit: int) -> list[tuple[str, float]]:
        language = self._scope.language
        return list(self._ask(lambda v: v.nearest_replies(language, self._encoder, query, limit)))

    def episodes(self, lookup: Lookup) -> Matches:
        wanted = lookup.words, lookup.vector, lookup.meaning, lookup.among, lookup.period
        rows = self._run(lambda s: s.passages.nominate(self._scope, self._encoder, *wanted))
        matches = [Match(Passage(*row[:6]), row.cosine, row.words) for row in rows]
        return Matches(matches, rows[0].total, rows[0].word_counts) if rows else Matches()

    def _ask(self, search: Callable[[Vectors], Awaitable[Found]]) -> Found:
        return self._run(lambda stores: search(stores.vectors))

    def _run(self, search: Callable[[Stores], Awaitable[Found]]) -> Found:
        async def run() -> Found:
            async with self._database.autocommit() as stores:
                return await search(stores)

        return asyncio.run_coroutine_threadsafe(run(), self._loop).result()


async def embedding_stale(
    database: Database, encoder: Encoder, scope: Scope | None = None
) -> AsyncIterator[int]:
    """Embeds what has no vector from `encoder`, and yields the size of each batch once stored.

    Turns and processes take a batch each in turn, so that none embeds what another is embedding.
    """

    async def stale(limit: int) -> list[Embedded]:
        async with database.autocommit() as stores:
            return await stores.vectors.stale(encoder.name, limit, scope)

    while await stale(1):
        # Waiting here first is fair, and holds no connection.
        in_process = _embedding.setdefault(database, asyncio.Lock())
        async with in_process, database.exclusively(Lock.EMBEDDING):
            if rows := await stale(_BATCH):
                vectors = await asyncio.to_thread(encoder.candidates, [str(row) for row in rows])
                async with database.transaction() as stores:
                    await stores.vectors.refresh(rows, vectors, encoder.name)
        if rows:
            yield len(rows)


async def embed_stale(database: Database, encoder: Encoder, scope: Scope | None = None) -> int:
    return sum([size async for size in embedding_stale(database, encoder, scope)])


async def embed_first_lines(database: Database, encoder: Encoder) -> None:
    """Readies the starter bank for the first turn. More than that is left to the upkeep."""
    done = 0
    async for size in embedding_stale(database, encoder):
        done += size
        if done >= _AT_START:
            return
