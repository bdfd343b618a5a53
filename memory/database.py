"""Connections to the database, embedded or not."""

import asyncio
import ssl
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager, suppress
from pathlib import Path

import asyncpg
from sqlalchemy import event
from sqlalchemy.exc import DBAPIError, InvalidatePoolError
from sqlalchemy.ext.asyncio import create_async_engine
from sqlalchemy.pool import ConnectionPoolEntry
from sqlmodel.ext.asyncio.session import AsyncSession

from memory.address import MALFORMED, VARIABLE, Address
from memory.errors import DatabaseError
from memory.locks import Lock
from memory.migrate import migrate
from memory.poolers import behind_a_pooler
from memory.stores import Stores

_SESSION_SETTINGS = {
    # A plan made without the parameters can't use the partial vector indexes.
    "plan_cache_mode": "force_custom_plan",
    "jit": "off",
    # Starting workers costs a search more than they save, and the models need the cores.
    "max_parallel_workers_per_gather": "0",
    "hnsw.ef_search": "100",
    "hnsw.iterative_scan": "strict_order",
    # A machine that vanishes gives up its leases within half a minute.
    "tcp_keepalives_idle": "15",
    "tcp_keepalives_interval": "5",
    "tcp_keepalives_count": "3",
}
_SET = "SELECT set_config(name, value, false) FROM unnest($1::text[], $2::text[]) s(name, value)"
_CONNECTIONS = 40
_IDLE_BEHIND_A_POOLER = 5
"""Each idle connection keeps one of a pooler's, and PgBouncer has only 20 by default."""
_REVIVALS = 8
_UNREACHABLE = (OSError, asyncpg.PostgresError, asyncpg.InterfaceError)


class Database:
    def __init__(
        self, url: str, revive: Callable[[], None] | None = None, *, pooled: bool = False
    ) -> None:
        self.url = url
        self._address = Address.parse(url)
        self._revive = revive
        # Connections are dear to open, so all are kept unless a pooler keeps them.
        kept = _IDLE_BEHIND_A_POOLER if pooled else _CONNECTIONS
        self.engine = create_async_engine(
            "postgresql+asyncpg://",
            async_creator=self.connect,
            pool_size=kept,
            max_overflow=_CONNECTIONS - kept,
            pool_use_lifo=True,
            hide_parameters=True,
        )
        event.listen(self.engine.sync_engine, "checkout", _refuse_if_closed)
        self._autocommit = self.engine.execution_options(isolation_level="AUTOCOMMIT")

    @property
    def embedded(self) -> bool:
        return self._revive is not None

    async def connect(self) -> asyncpg.Connection:
        """Opens a connection outside the pool, restarting the embedded server if it has died."""
        with _explained():
            # The processes of a killed server take a moment to go, and it looks alive till then.
            for attempt in range(_REVIVALS):
                if self._revive is None:
                    break
                with suppress(*_UNREACHABLE):
                    return await self._connect()
                await asyncio.sleep(0.1 * attempt)
                await asyncio.to_thread(self._revive)
            return await self._connect()

    async def _connect(self) -> asyncpg.Connection:
        connection = await self._address.connect()
        settings = self._address.settings | _SESSION_SETTINGS
        try:
            # A pooler refuses settings that are sent while connecting.
            await connection.execute(
                _SET, list(settings), list(settings.values()), timeout=self._address.timeout
            )
        except BaseException:
            connection.terminate()
            raise
        return connection

    @asynccontextmanager
    async def transaction(self) -> AsyncIterator[Stores]:
        """Yields stores whose changes are committed together. It connects only when used."""
        async with AsyncSession(self.engine, expire_on_commit=False) as session, session.begin():
            yield Stores(session)

    @asynccontextmanager
    async def autocommit(self) -> AsyncIterator[Stores]:
        """Yields stores that commit each statement alone, which spares two round trips."""
        async with AsyncSession(self._autocommit) as session:
            yield Stores(session)

    @asynccontextmanager
    async def exclusively(self, lock: Lock, *, wait: bool = True) -> AsyncIterator[bool]:
        """Takes `lock` for the block, and yields whether it got it. With `wait` it always does."""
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


@contextmanager
def _explained() -> Iterator[None]:
    """Turns a failure to connect into one line that holds no password."""
    try:
        yield
    except ssl.SSLCertVerificationError as error:
        raise DatabaseError(
            f"Can't verify the database's certificate: {error.verify_message}. Name its authority "
            f"with sslrootcert=FILE in {VARIABLE}. channel_binding=require needs that too."
        ) from None
    except _UNREACHABLE as error:
        reason = str(error).partition("\n")[0] or "it doesn't answer"
        raise DatabaseError(f"Can't connect to the database: {reason}.") from None
    except (ValueError, OverflowError):
        raise DatabaseError(MALFORMED) from None


def _refuse_if_closed(connection: object, entry: ConnectionPoolEntry, proxy: object) -> None:
    """Discards the pool if a socket has closed. A ping would cost each transaction three trips."""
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
    """Opens the database at `url`, or else the embedded one in `home`, and migrates it."""
    async with reach_database(url, home) as database:
        await migrate(database.engine)
        yield database


@asynccontextmanager
async def reach_database(url: str | None, home: Path) -> AsyncIterator[Database]:
    """Opens the same database as `open_database`, and leaves its schema as it is."""
    async with AsyncExitStack() as stack:
        if url:
            with _explained():
                database = Database(url, pooled=await behind_a_pooler(Address.parse(url)))
        else:
            from memory.embedded import EmbeddedServer  # POSIX only

            server = EmbeddedServer(home)
            stack.callback(server.detach)
            server.attach()
            database = Database(server.url(), server.revive)
        stack.push_async_callback(database.engine.dispose)
        yield database
