"""Connections to the database, embedded or not."""

import asyncio
import re
from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from pathlib import Path

import asyncpg
from sqlalchemy import event
from sqlalchemy.exc import DBAPIError, InvalidatePoolError
from sqlalchemy.ext.asyncio import create_async_engine
from sqlalchemy.pool import ConnectionPoolEntry
from sqlmodel.ext.asyncio.session import AsyncSession

from memory.errors import DatabaseError
from memory.locks import Lock
from memory.migrate import migrate
from memory.stores import Stores

_SESSION_SETTINGS = {
    "application_name": "incharacter",
    # A plan made without the parameters can't use the partial vector indexes.
    "plan_cache_mode": "force_custom_plan",
    "jit": "off",
    "hnsw.ef_search": "100",
    "hnsw.iterative_scan": "strict_order",
    # A machine that vanishes gives up its claims within half a minute.
    "tcp_keepalives_idle": "15",
    "tcp_keepalives_interval": "5",
    "tcp_keepalives_count": "3",
}
_REVIVALS = 8
_UNREACHABLE = (OSError, asyncpg.PostgresError, asyncpg.InterfaceError)


class Database:
    def __init__(self, url: str, revive: Callable[[], None] | None = None) -> None:
        self.url = re.sub(r"^(postgres(?:ql)?)\+\w+:", r"\1:", url)
        self._revive = revive
        self.engine = create_async_engine(
            "postgresql+asyncpg://",
            async_creator=self.connect,
            # No overflow: its connections are closed after each use, and are dear to open.
            pool_size=40,
            max_overflow=0,
            pool_use_lifo=True,
            hide_parameters=True,
        )
        event.listen(self.engine.sync_engine, "checkout", _refuse_if_closed)
        self._autocommit = self.engine.execution_options(isolation_level="AUTOCOMMIT")

    async def connect(self) -> asyncpg.Connection:
        """A connection outside the pool. An embedded server that has died is started again."""
        try:
            # The processes of a killed server take a moment to go, and it looks alive till then.
            for attempt in range(_REVIVALS):
                if self._revive is None:
                    break
                with suppress(*_UNREACHABLE):
                    return await self._connect()
                await asyncio.sleep(0.1 * attempt)
                await asyncio.to_thread(self._revive)
            return await self._connect()
        except ValueError:
            raise DatabaseError(
                "INCHARACTER_DATABASE_URL should read postgresql://USER:PASSWORD@HOST:PORT/NAME, "
                "with special characters percent-encoded."
            ) from None
        except _UNREACHABLE as error:
            reason = str(error).partition("\n")[0] or "it doesn't answer"
            raise DatabaseError(f"Can't connect to the database: {reason}.") from None

    async def _connect(self) -> asyncpg.Connection:
        return await asyncpg.connect(self.url, timeout=10, server_settings=_SESSION_SETTINGS)

    @asynccontextmanager
    async def transaction(self) -> AsyncIterator[Stores]:
        """Stores whose changes are committed together. No connection is taken until one is used."""
        async with AsyncSession(self.engine, expire_on_commit=False) as session, session.begin():
            yield Stores(session)

    @asynccontextmanager
    async def autocommit(self) -> AsyncIterator[Stores]:
        """Stores whose statements each stand alone, which spares two round trips."""
        async with AsyncSession(self._autocommit) as session:
            yield Stores(session)

    @asynccontextmanager
    async def exclusively(self, lock: Lock, *, wait: bool = True) -> AsyncIterator[bool]:
        """Whether this process now holds `lock`, which it does for certain if it may `wait`."""
        connection = await self.connect()
        try:
            # A blocked statement would keep a snapshot, and an index build would wait on that.
            while not (
                held := await connection.fetchval("SELECT pg_try_advisory_lock($1, 0)", lock)
            ):
                if not wait:
                    break
                await asyncio.sleep(0.1)
            yield held
        finally:
            await connection.close()


def _refuse_if_closed(connection: object, entry: ConnectionPoolEntry, proxy: object) -> None:
    """asyncpg sees a socket close by itself. A ping would cost each transaction three trips."""
    if entry.driver_connection and entry.driver_connection.is_closed():
        raise InvalidatePoolError


def is_outage(error: BaseException) -> bool:
    """Whether the database is away or out of room, so that the same work may succeed later."""
    if isinstance(error, DBAPIError):
        state = getattr(error.orig, "sqlstate", None) or ""
        # The driver loses track of the protocol when the server dies in mid-answer.
        cut_off = isinstance(getattr(error.orig, "__cause__", None), asyncpg.InternalClientError)
        return error.connection_invalidated or cut_off or state[:2] in ("08", "53", "57")
    return isinstance(error, DatabaseError)


@asynccontextmanager
async def open_database(url: str | None, home: Path) -> AsyncIterator[Database]:
    """The database at `url`, or else the embedded one in `home`, with its schema up to date."""
    async with reach_database(url, home) as database:
        await migrate(database.engine)
        yield database


@asynccontextmanager
async def reach_database(url: str | None, home: Path) -> AsyncIterator[Database]:
    """The same, with its schema left as it is."""
    async with AsyncExitStack() as stack:
        if url:
            database = Database(url)
        else:
            from memory.embedded import EmbeddedServer  # POSIX only

            server = EmbeddedServer(home)
            stack.callback(server.detach)
            server.attach()
            database = Database(server.url(), server.revive)
        stack.push_async_callback(database.engine.dispose)
        yield database
