"""A worker's sign of life, and its ear for new work."""

import asyncio
import secrets
from collections import defaultdict

import asyncpg

from memory.database import Database
from memory.locks import Lock
from memory.stores.queues import CHANNEL


class Presence:
    """Holds an advisory lock on the worker's id. Its claims last exactly as long as that lock,
    so the work of a killed process is taken over at once, with no lease to wait out.
    """

    def __init__(self, database: Database) -> None:
        self.id = secrets.randbelow(2**31)
        self.database = database
        self._connection: asyncpg.Connection | None = None
        self._connecting = asyncio.Lock()
        self._bells: defaultdict[str, list[asyncio.Event]] = defaultdict(list)

    def bell(self, queue: str) -> asyncio.Event:
        """An event that is set when any process adds to the queue of that name."""
        self._bells[queue].append(asyncio.Event())
        return self._bells[queue][-1]

    async def renew(self) -> None:
        """Takes the lock, at first and whenever the connection has been lost."""
        async with self._connecting:
            if self._connection is None or self._connection.is_closed():
                connection = await self.database.connect()
                await connection.execute("SELECT pg_advisory_lock($1, $2)", Lock.WORKER, self.id)
                await connection.add_listener(CHANNEL, self._ring)
                self._connection = connection

    async def close(self) -> None:
        if self._connection:
            await self._connection.close()

    def _ring(self, connection: object, pid: int, channel: str, queue: object) -> None:
        for bell in self._bells[str(queue)]:
            bell.set()
