"""Whole turns on the shipped models, beside bare `generate` and servers on the generator's base."""

import asyncio
import json
import os
import socket
import sys
from collections import Counter
from collections.abc import AsyncIterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import cycle, islice
from random import Random
from statistics import fmean, median
from subprocess import DEVNULL, PIPE, Popen
from tempfile import TemporaryDirectory
from time import perf_counter

import httpx2
import numpy as np
from prometheus_client.parser import text_string_to_metric_families

from agent.corpora import Dialogue
from agent.evaluation import CASES, Figures
from agent.evaluation.life import build_life
from agent.evaluation.story import Script
from agent.loading import LARGE, Sources, load_checker, load_encoder, load_generator
from agent.models.base import Base
from agent.models.trained import SHIPPED, Trained
from agent.sizes import Size
from bot.bench import bare
from bot.bench.botapi import LoopbackTelegram
from bot.bench.deployment import Deployment, running
from bot.bench.full_database import measure_full_database
from bot.bench.peak import peak_memory
from bot.errors import OperatorError
from bot.personas import builtin_personas
from bot.settings import PREFIX

Row = tuple[str, Figures]

_PATIENCE = 300
_FIRST_CHAT = 100
_GREETING = "Good morning, how are things?"
_QUERIES = 90
_APART = 7
"""Messages between two chats' places in the script, so that they say different things."""
_MANY_FACTS = 2000
_RETRY_EVERY = 6


@dataclass(frozen=True)
class Options:
    size: Size
    messages: Mapping[str, Sequence[str]]
    """What people type, by its source. Each source gets a chat, and the first the other parts."""
    turns: int
    pause: float
    """The seconds that a person takes to read a reply and type."""
    chats: int
    facts: int
    lines: int
    servers: Sequence[str] = ()

    def typed(self, start: int, count: int, source: str | None = None) -> list[str]:
        messages = self.messages[source or next(iter(self.messages))]
        return list(islice(cycle(messages), start, start + count))


def typed_in(dialogues: Sequence[Dialogue], seed: int) -> list[str]:
    """Returns what the first speakers wrote, a dialogue after another."""
    shuffled = Random(seed).sample(dialogues, len(dialogues))
    return [it.text for dialogue in shuffled for it in dialogue.utterances if it.speaker == 0]


def scripted_messages() -> list[str]:
    """In turn: small talk, a question that needs a made-up fact, and a fact about the user."""
    script = Script.read(CASES / "story.yaml")
    kinds = script.small_talk, [q["ask"] for q in script.unknown], [t["tell"] for t in script.told]
    return [text for three in islice(zip(*map(cycle, kinds), strict=False), 100) for text in three]


async def speed(options: Options) -> AsyncIterator[Row]:
    """Runs the bot, and then each baseline on the bot's own lines, with the cores to itself."""
    sources = Sources(size=options.size)
    encoder, _ = load_encoder(sources), load_checker(sources)  # Converting isn't timed.
    profile = load_generator(sources).profile
    chats: dict[str, _Chat] = {}
    async for row in _bot(options, chats):
        yield row
    base = Trained(LARGE if options.size is Size.LARGE else SHIPPED / "generator").base
    persona = builtin_personas()[0].canon
    jobs = {it: bare.jobs(base, persona, chat.talk, profile.window) for it, chat in chats.items()}
    for url in options.servers:
        for source, chat in chats.items():
            _, *seconds = bare.server_seconds(url, jobs[source])
            yield f"{url}, {source}", chat.beside(seconds)
    for source, seconds in bare.generate_seconds(base, {it: jobs[it][1:] for it in jobs}):
        figures = chats[source].beside(seconds) | {"turns a second": 1 / fmean(seconds)}
        yield f"Bare generate, {source}", figures
    yield "Warm start", _start_seconds(base, options.size)
    facts, lines, turn = options.facts, options.lines, median(next(iter(chats.values())).seconds)
    full = await measure_full_database(encoder, options.typed(0, _QUERIES), facts, lines)
    share = full["median turn without models, ms"] / 1000 / turn
    yield f"{facts:,} facts and {lines:,} replies", full | {"share of a turn": share}


class _Chat:
    """One person, whose turns are timed from the update going in to the message coming out."""

    def __init__(self, deployment: Deployment, number: int) -> None:
        self._telegram, self._id = deployment.telegram, _FIRST_CHAT + number
        self.talk: list[tuple[str, str]] = []
        self.seconds: list[float] = []

    async def say(self, messages: Sequence[str], pause: float = 0) -> list[float]:
        seconds = []
        for message in messages:
            await asyncio.sleep(pause)
            start = perf_counter()
            self._telegram.write(self._id, message)
            sent = await self._telegram.read(self._id, _PATIENCE)
            seconds.append(perf_counter() - start)
            self.talk.append((message, sent["text"]))
        return seconds

    def beside(self, baseline: Sequence[float]) -> Figures:
        usual = median(baseline)
        return {"median ms": usual * 1000, "a turn over it": median(self.seconds) / usual}


async def _bot(options: Options, chats: dict[str, _Chat]) -> AsyncIterator[Row]:
    """Yields the bot's own figures, and leaves each source's chat in `chats`."""
    monitor, turns, pause = f"127.0.0.1:{_free_port()}", options.turns, options.pause
    settings = {"sends_per_second": 0, "size": options.size, "monitor_listen": monitor}
    async with running(LoopbackTelegram(), 0, None, **settings) as deployment:
        async with peak_memory(deployment) as peak:
            await deployment.start_worker()
            for number, source in enumerate(options.messages):
                chat = chats[source] = _Chat(deployment, number)
                await chat.say([_GREETING])
                before = await _written(monitor)
                chat.seconds = await chat.say(options.typed(0, turns, source), pause)
                tokens, steps = await _written(monitor) - before
                figures = _spread(chat.seconds) | {"reply tokens a step": tokens / max(steps, 1)}
                yield f"One chat, {source}", figures | await _stages(deployment, chat.seconds)
            rate = await _rate(deployment, options)
            yield f"{options.chats} chats", {"turns a second": rate}
            seconds = await _hard_chat(deployment, options)
            yield f"With retries and {_MANY_FACTS:,} facts", _spread(seconds)
        yield "Memory", {"peak MB, with Postgres": peak.bytes / 1e6}


def _spread(seconds: Sequence[float]) -> Figures:
    usual, slow = np.percentile(seconds, [50, 95]).tolist()
    return {"median turn ms": usual * 1000, "95th percentile over it": slow / usual}


async def _rate(deployment: Deployment, options: Options) -> float:
    """Turns a second while every chat is active: the first round and the last don't count."""
    ends: list[float] = []
    chats = options.chats
    total = chats + max(1, options.turns // 6) * chats

    async def keep_talking(number: int) -> None:
        chat = _Chat(deployment, len(options.messages) + number)
        for message in options.typed(options.turns + number * _APART, total):
            if len(ends) >= total:
                return
            await chat.say([message])
            ends.append(perf_counter())

    await asyncio.gather(*map(keep_talking, range(chats)))
    return (total - chats) / (ends[total - 1] - ends[chats - 1])


async def _hard_chat(deployment: Deployment, options: Options) -> list[float]:
    """The first chat goes on, with its history full, a far larger persona and some /retry."""
    async with deployment.database.transaction() as stores:
        facts = build_life(_MANY_FACTS, seed=0).facts
        await stores.personas.add_canon(await stores.personas.default(), facts)
    await deployment.database.engine.dispose()
    chat = _Chat(deployment, 0)
    await chat.say([_GREETING])  # It embeds the new facts.
    typed = enumerate(options.typed(options.turns, options.turns), 1)
    messages = [text if number % _RETRY_EVERY else "/retry" for number, text in typed]
    return await chat.say(messages, options.pause)


async def _stages(deployment: Deployment, seconds: Sequence[float]) -> Figures:
    """Mean milliseconds, from the traces of the latest turns."""
    latest = f"SELECT trace -> 'timings' FROM turn ORDER BY id DESC LIMIT {len(seconds)}"
    total: Counter[str] = Counter()
    for (timings,) in await deployment.ask(latest):
        total.update(json.loads(timings))
    stages = {f"mean {stage} ms": ms / len(seconds) for stage, ms in total.items()}
    return stages | {"mean queue and storage ms": fmean(seconds) * 1000 - sum(stages.values())}


async def _written(monitor: str) -> np.ndarray:
    """Returns the tokens of all replies so far, and their decoding steps."""
    async with httpx2.AsyncClient(trust_env=False) as client:
        page = await client.get(f"http://{monitor}/metrics")
    families = text_string_to_metric_families(page.text)
    values = {it.name: it.value for family in families for it in family.samples}
    return np.array([values[f"incharacter_reply_{it}"] for it in ("tokens", "steps")])


def _free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


def _start_seconds(base: Base, size: Size) -> Figures:
    """From starting a new process to its first reply. Each runs twice, and the second counts."""
    with TemporaryDirectory(prefix="incharacter-bench-") as folder:
        own = {k: v for k, v in os.environ.items() if not k.upper().startswith(PREFIX)}
        own |= {f"{PREFIX}HOME": f"{folder}/home", f"{PREFIX}SIZE": size}

        def seconds(*module: str, greets: bool = False) -> float:
            start, command = perf_counter(), [sys.executable, "-m", *module]
            with Popen(
                command, stdin=PIPE, stdout=PIPE, stderr=DEVNULL, cwd=folder, env=own
            ) as run:
                assert run.stdin
                assert run.stdout
                run.stdin.write(f"{_GREETING}\n".encode())
                run.stdin.close()
                if greets:
                    run.stdout.readline()
                if not run.stdout.readline():
                    raise OperatorError(f"`{' '.join(command)}` gave no reply.")
                return perf_counter() - start

        chat = [seconds("bot", "chat", greets=True) for _ in range(2)][-1]
        plain = [seconds(bare.__name__, str(base), _GREETING) for _ in range(2)][-1]
    return {"chat, s": chat, "bare model, s": plain, "chat over it": chat / plain}
