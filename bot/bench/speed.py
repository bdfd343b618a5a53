"""Whole turns on the shipped models, beside bare `generate` on the generator's base."""

import asyncio
import json
from collections import Counter
from collections.abc import AsyncIterator, Sequence
from statistics import fmean, median
from time import perf_counter
from typing import Any

import psutil
import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

from agent.conversation import HISTORY_LINES
from agent.evaluation import CASES, Figures
from agent.evaluation.story import Script
from agent.loading import Sources, load_agent
from agent.trained import SHIPPED, Trained, device
from bot.bench.botapi import LoopbackTelegram
from bot.bench.rig import Rig, running
from bot.personas import builtin_personas

_PATIENCE = 300
_FIRST_CHAT = 100

Talk = list[tuple[str, str]]
"""Messages with their replies."""


async def speed(turns: int, chats: int) -> AsyncIterator[tuple[str, Figures]]:
    """One chat of `turns`, then `chats` at once, then the baseline on the one chat's lines."""
    load_agent(Sources())  # Downloading and converting come before the clock starts.
    async with running(LoopbackTelegram(), 1, None, sends_per_second=0) as rig:
        await _talk(rig, _FIRST_CHAT - 1, ["Good morning, how are things?"])
        talk, seconds = await _talk(rig, _FIRST_CHAT, _messages(0, turns))
        turn = median(seconds)
        yield "One chat", {"median turn ms": turn * 1000} | await _stages(rig, fmean(seconds))
        start, each = perf_counter(), max(2, turns // 6)
        crowd = [
            _talk(rig, _FIRST_CHAT + i, _messages(i * each, each)) for i in range(1, chats + 1)
        ]
        await asyncio.gather(*crowd)
        rate = chats * each / (perf_counter() - start)
        yield f"{chats} chats", {"turns a second": rate, "MB, with Postgres": _memory(rig) / 1e6}
    bare = await asyncio.to_thread(_bare_seconds, talk)
    yield (
        "Bare generate",
        {
            "median ms": median(bare) * 1000,
            "a turn over it": turn / median(bare),
            "turns a second over it": rate * fmean(bare),
        },
    )


def _messages(start: int, count: int) -> list[str]:
    """In turn: small talk, a question that needs a made-up fact, and a fact about the user."""
    script = Script.read(CASES / "story.yaml")
    kinds = script.small_talk, [q["ask"] for q in script.unknown], [t["tell"] for t in script.told]
    return [kinds[i % 3][i // 3 % len(kinds[i % 3])] for i in range(start, start + count)]


async def _talk(rig: Rig, chat: int, messages: Sequence[str]) -> tuple[Talk, list[float]]:
    talk, seconds = [], []
    for message in messages:
        start = perf_counter()
        rig.telegram.write(chat, message)
        talk.append((message, (await rig.telegram.read(chat, _PATIENCE))["text"]))
        seconds.append(perf_counter() - start)
    return talk, seconds


async def _stages(rig: Rig, mean_seconds: float) -> Figures:
    """Mean milliseconds, from the traces of all turns but the warm-up."""
    rows = await rig.ask("SELECT trace -> 'timings' FROM turn ORDER BY id OFFSET 1")
    total: Counter[str] = Counter()
    for (timings,) in rows:
        total.update(json.loads(timings))
    stages = {f"mean {stage} ms": ms / len(rows) for stage, ms in total.items()}
    return stages | {"mean queue and storage ms": mean_seconds * 1000 - sum(stages.values())}


def _memory(rig: Rig) -> int:
    """Shared pages count once where the system can tell, as on Linux."""
    postgres = rig.postgres()
    processes = [psutil.Process(worker.pid) for worker in rig.workers]
    processes += [postgres, *postgres.children()] if postgres else []
    usage = [process.memory_full_info() for process in processes]
    return sum(getattr(each, "pss", each.rss) for each in usage)


def _bare_seconds(talk: Talk) -> list[float]:
    """The persona and recent lines in the prompt, and as many new tokens as the reply has."""
    base = Trained(SHIPPED / "generator").base
    tokenizer: Any = AutoTokenizer.from_pretrained(base)
    persona = {"role": "system", "content": " ".join(builtin_personas()[0].facts)}
    lines = [
        {"role": role, "content": text}
        for exchange in talk
        for role, text in zip(("user", "assistant"), exchange, strict=True)
    ]

    def seconds(model: Any, turn: int) -> float:
        recent = lines[: 2 * turn + 1][-HISTORY_LINES - 1 :]
        prompt = tokenizer.apply_chat_template(
            [persona, *recent], add_generation_prompt=True, return_tensors="pt", return_dict=True
        ).to(device())
        length = len(tokenizer.encode(talk[turn][1]))
        start = perf_counter()
        model.generate(**prompt, min_new_tokens=length, max_new_tokens=length, do_sample=False)
        return perf_counter() - start

    models: list[Any] = [
        AutoModelForCausalLM.from_pretrained(base, dtype=dtype, device_map=device())
        for dtype in (torch.float32, torch.bfloat16)
    ]
    fastest = min(models, key=lambda model: seconds(model, 0))
    return [seconds(fastest, turn) for turn in range(len(talk))]
