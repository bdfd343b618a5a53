import asyncio

import numpy as np
import pytest
from sqlalchemy import text

from memory import indexes
from memory.indexes import rebuild_indexes
from memory.stores.vectors import Scope
from memory.tables.facts import FactKind
from tests.memory.test_personas import sheet

SIZE = 2000
INDEXES = "SELECT count(*) FROM pg_indexes WHERE starts_with(indexname, 'nearest_')"
VECTORS = np.random.default_rng(0).normal(size=(SIZE, 16)).astype(np.float32)
VECTORS /= np.linalg.norm(VECTORS, axis=1, keepdims=True)


@pytest.fixture
async def scope(database):
    """A large canon and a large bank, in both of which row "n" has vector n."""
    texts = [str(n) for n in range(SIZE)]
    async with database.transaction() as stores:
        persona, _ = await stores.personas.save(sheet(*texts))
        await stores.bank.add([("en", line) for line in texts], "test")
        while rows := await stores.vectors.stale("e", SIZE):
            await stores.vectors.refresh(rows, VECTORS[[int(row.text) for row in rows]], "e")
    return Scope(persona.id, 0, None, "en")


async def nearest(stores, scope, encoder="e"):
    facts = await stores.vectors.nearest_facts(scope, encoder, VECTORS[7], list(FactKind), 1)
    lines = await stores.vectors.nearest_replies("en", encoder, VECTORS[7], 1)
    return [hit.text for hit in facts] + [line for line, _ in lines]


async def test_large_scopes_get_indexes_that_searches_can_use(database, scope, sql):
    assert SIZE == indexes.LARGE
    assert await rebuild_indexes(database, "e", 16) == 2
    assert await rebuild_indexes(database, "e", 16) == 0
    async with database.transaction() as stores:
        # At this size the planner finds sorting about as cheap.
        await stores.session.exec(text("SET LOCAL enable_sort = off"))
        assert await nearest(stores, scope) == ["7", "7"]
        assert await nearest(stores, scope, "another encoder") == []
        scans = await stores.session.exec(
            text(
                "SELECT pg_stat_get_xact_numscans(oid) FROM pg_class"
                " WHERE starts_with(relname, 'nearest_')"
            )
        )
        assert scans.scalars().all() == [1, 1]
        assert (await stores.session.exec(text("SHOW hnsw.ef_search"))).scalar() == "450"
    await rebuild_indexes(database, "another encoder", 16)
    assert await sql(INDEXES) == [0]


async def test_searches_and_writes_go_on_during_a_rebuild_and_after_a_killed_one(
    database, scope, sql
):
    await rebuild_indexes(database, "e", 16)
    building = "SELECT pid FROM pg_stat_progress_create_index WHERE datname = current_database()"
    async with database.transaction() as open_turn:
        await open_turn.session.exec(text("LOCK fact, bank_line IN ROW EXCLUSIVE MODE"))
        rebuild = asyncio.create_task(rebuild_indexes(database, "e", 16, force=True))
        while not (builders := await sql(f"{building} AND phase LIKE 'waiting%'")):
            pass
        async with database.transaction() as stores:
            assert await stores.bank.add([("en", "new")], "test") == 1
            assert await nearest(stores, scope) == ["7", "7"]
        await sql("SELECT pg_cancel_backend($1)", builders[0])
        await asyncio.gather(rebuild, return_exceptions=True)
    assert await sql(INDEXES) == [3]
    assert await rebuild_indexes(database, "e", 16) == 0
    assert await sql(INDEXES) == [2]
