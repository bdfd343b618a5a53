"""A filled installation, and timing what is asked of it from a terminal or from Telegram."""

import asyncio
import os
import re
import sys
from collections.abc import AsyncIterator, Awaitable
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from time import perf_counter
from typing import NamedTuple

import psutil

from agent.sizes import Size
from bot.bench.botapi import LoopbackTelegram
from bot.bench.deployment import Deployment, running
from bot.bench.waits.population import ENCODER, fill
from bot.errors import OperatorError
from bot.settings import PREFIX
from bot.startup import seed
from bot.turn.recall import embed_stale
from memory.database import Database, open_database
from memory.locks import Lock

_FIRST_MESSAGE_SECONDS = 1800
_NEXT_MESSAGE_SECONDS = 20


class Timing(NamedTuple):
    seconds: float
    cpu_seconds: float
    """Of the benchmark, the command or worker, and Postgres together."""


@dataclass(frozen=True)
class Installation:
    deployment: Deployment
    database: Database

    @property
    def folder(self) -> Path:
        """Where commands run."""
        return self.deployment.home.parent

    async def timed(self, work: Awaitable[object]) -> Timing:
        cpu, start = self._cpu_seconds(), perf_counter()
        await work
        return Timing(perf_counter() - start, self._cpu_seconds() - cpu)

    async def run(self, *arguments: str) -> Timing:
        """Times a command in a process of its own, which sees none of the operator's settings."""
        return await self.timed(self._run(*arguments))

    async def send(self, person_id: int, text: str, until: str) -> Timing:
        """Times a message in a private chat, up to the bot's message that matches `until`."""
        return await self.timed(self._send(person_id, text, until))

    @asynccontextmanager
    async def serving(self) -> AsyncIterator[None]:
        """Runs a worker on scripted models, and keeps its scheduled job from running."""
        async with self.database.exclusively(Lock.UPKEEP):
            await self.deployment.start_worker()
            try:
                yield
            finally:
                await self.deployment.stop()

    async def _run(self, *arguments: str) -> None:
        inherited = {k: v for k, v in os.environ.items() if not k.upper().startswith(PREFIX)}
        paths = filter(None, [str(Path(__file__).parents[3]), os.environ.get("PYTHONPATH")])
        own = {
            "PYTHONPATH": os.pathsep.join(paths),
            f"{PREFIX}HOME": str(self.deployment.home),
            f"{PREFIX}SIZE": Size.SMALL.value,
            f"{PREFIX}TELEGRAM_API": self.deployment.telegram.url,
        }
        process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-m", "bot", *arguments),
            cwd=self.folder,
            env=inherited | own,
            stdin=asyncio.subprocess.DEVNULL,
            stdout=asyncio.subprocess.DEVNULL,
            stderr=asyncio.subprocess.PIPE,
        )
        try:
            _, errors = await process.communicate()
        finally:
            if process.returncode is None:
                process.terminate()
                await process.wait()
        if process.returncode:
            raise OperatorError(f"`{' '.join(arguments)}` failed: {errors.decode().strip()[-300:]}")

    async def _send(self, person_id: int, text: str, until: str) -> None:
        telegram = self.deployment.telegram
        telegram.write(person_id, text)
        seconds, answer = _FIRST_MESSAGE_SECONDS, "nothing"
        while not re.search(until, answer):
            try:
                call = (await telegram.read(person_id, seconds))["call"]
            except TimeoutError:
                raise OperatorError(f"The bot answered {text} with: {answer[:300]}") from None
            seconds, answer = _NEXT_MESSAGE_SECONDS, call.get("text") or call.get("caption", "")

    def _cpu_seconds(self) -> float:
        """A process that has ended counts in its parent's time for children."""
        if (server := self.deployment.postgres()) is None:
            raise OperatorError("Postgres stopped during the benchmark.")
        workers = [psutil.Process(worker.pid) for worker in self.deployment.workers]
        total = 0.0
        for process in (psutil.Process(), *workers, server, *server.children()):
            with suppress(psutil.NoSuchProcess):
                total += sum(process.cpu_times()[:4])
        return total


@asynccontextmanager
async def installation(turns: int) -> AsyncIterator[Installation]:
    async with (
        running(LoopbackTelegram(), 0, sends_per_second=0) as deployment,
        open_database(None, deployment.home) as database,
    ):
        await seed(database)
        await embed_stale(database, ENCODER)
        await fill(database, turns)
        yield Installation(deployment, database)
