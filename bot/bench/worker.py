"""One process of the bot under a benchmark: `serve` as it ships, mostly on scripted models."""

import asyncio
import os
from pathlib import Path

from threadpoolctl import threadpool_limits

from agent.agent import Agent
from bot.bench.scripted import LastWordChecker, ScriptedTranscriber, WordEncoder
from bot.bench.story import Improviser
from bot.monitoring.logs import start_logging
from bot.settings import PREFIX, read_settings
from bot.telegram.serving import serve


def work(
    folder: Path, log: Path, variables: dict[str, str], generator_seconds: float | None
) -> None:
    """Runs `serve`, seeing neither the operator's variables nor their `.env`.

    With no `generator_seconds` for a scripted generator to wait, the shipped models answer.
    """
    os.chdir(folder)
    for name in [name for name in os.environ if name.upper().startswith(PREFIX)]:
        del os.environ[name]
    os.environ.update({PREFIX + name: value for name, value in variables.items()})
    with log.open("a") as file:
        os.dup2(file.fileno(), 1)
        os.dup2(file.fileno(), 2)
    settings = read_settings()
    start_logging(settings)
    if generator_seconds is None:
        asyncio.run(serve(settings))
        return
    generator = Improviser(folder / "fault_files", generator_seconds)
    # No line of the bank reaches this threshold, so every turn is generated.
    agent = Agent(generator, WordEncoder(reply_threshold=21.0), LastWordChecker())
    threadpool_limits(1, "blas")  # As `load_agent` does.
    asyncio.run(
        serve(
            settings, lambda _: agent, transcriber=ScriptedTranscriber(), classifier=lambda *_: None
        )
    )
