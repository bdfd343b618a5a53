"""The most memory that a deployment takes."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass

import psutil

from bot.bench.deployment import Deployment

_EVERY = 0.1
_POSTGRES_EVERY = 30
"""Looks at the workers for each at Postgres, whose shared pages are slow to count."""


@dataclass
class Peak:
    bytes: int = 0


@asynccontextmanager
async def peak_memory(deployment: Deployment) -> AsyncIterator[Peak]:
    """Watches the workers' resident memory, mapped files included, together with Postgres's."""
    peak = Peak()

    async def watch() -> None:
        while True:
            postgres = _postgres(deployment)
            for _ in range(_POSTGRES_EVERY):
                own = [psutil.Process(it.pid) for it in deployment.workers if it.is_alive()]
                peak.bytes = max(peak.bytes, postgres + sum(it.memory_info().rss for it in own))
                await asyncio.sleep(_EVERY)

    watching = asyncio.create_task(watch())
    try:
        yield peak
    finally:
        watching.cancel()
        with suppress(asyncio.CancelledError):
            await watching


def _postgres(deployment: Deployment) -> int:
    """Shared pages count once where the system can tell, as on Linux."""
    first, total = deployment.postgres(), 0
    for process in [first, *first.children()] if first else []:
        with suppress(psutil.NoSuchProcess):
            usage = process.memory_full_info()
            total += getattr(usage, "pss", usage.rss)
    return total
