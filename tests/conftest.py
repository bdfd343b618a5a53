"""One embedded Postgres for the whole run, and a database of its own for each test."""

import asyncio
import os
import signal
from datetime import datetime
from itertools import count
from types import SimpleNamespace

import asyncpg
import hypothesis
import pytest

from bot.bench.botapi import LoopbackTelegram
from bot.settings import Settings
from memory.database import Database, open_database
from memory.embedded import EmbeddedServer

_numbers = count()

# Hypothesis would otherwise fail an example that a busy machine held up for 200 ms.
hypothesis.settings.register_profile(
    "repeatable",
    derandomize=True,
    deadline=None,
    suppress_health_check=[hypothesis.HealthCheck.too_slow],
)
hypothesis.settings.load_profile("repeatable")

# A background job, and all that it starts, would ignore the Ctrl-C that some tests send.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True)
def own_settings(monkeypatch, tmp_path):
    """No test reads the developer's settings or touches their data."""
    for name in [name for name in os.environ if name.startswith("INCHARACTER_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("INCHARACTER_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("INCHARACTER_SENDS_PER_SECOND", "0")  # No test waits on the pace unasked.
    monkeypatch.setenv("INCHARACTER_SIZE", "small")
    monkeypatch.setitem(Settings.model_config, "env_file", None)


@pytest.fixture(autouse=True)
def one_day(monkeypatch):
    """A `Conversation` reads the same clock in every run: models see the date, and facts get it."""
    clock = SimpleNamespace(now=lambda: datetime(2027, 1, 2, 12))
    monkeypatch.setattr("agent.conversation.datetime", clock)


@pytest.fixture(scope="session")
def postgres(tmp_path_factory):
    """Its `template` database is migrated and empty."""
    home = tmp_path_factory.mktemp("postgres")
    server = EmbeddedServer(home)
    server.attach()

    async def prepare():
        await execute(server, "ALTER SYSTEM SET fsync = off")  # This data is thrown away.
        await execute(server, "SELECT pg_reload_conf()")
        await execute(server, "CREATE DATABASE template")
        async with open_database(server.url("template"), home):
            pass

    try:
        asyncio.run(prepare())
        yield server
    finally:
        server.detach()


@pytest.fixture
async def database(postgres):
    name = f"test_{next(_numbers)}"
    await execute(postgres, f"CREATE DATABASE {name} TEMPLATE template")
    database = Database(postgres.url(name))
    yield database
    await database.engine.dispose()


@pytest.fixture
def sql(database):
    """`await sql("SELECT …")` gives rows as tuples, or as values if they have one column."""

    async def run(query, *arguments):
        connection = await database.connect()
        try:
            rows = await connection.fetch(query, *arguments)
        finally:
            await connection.close()
        return [row[0] if len(row) == 1 else tuple(row) for row in rows]

    return run


@pytest.fixture
async def telegram():
    async with LoopbackTelegram() as server:
        yield server


async def execute(server, statement):
    connection = await asyncpg.connect(server.url())
    try:
        await connection.execute(statement)
    finally:
        await connection.close()
