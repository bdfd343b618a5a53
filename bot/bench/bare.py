"""The baselines for speed: the generator's base model, with nothing around it.

As a program, it loads the model that its first argument names and answers its second.
"""

import sys
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from time import perf_counter
from typing import Any

import httpx2
import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

from agent.history import Window
from agent.models.base import Base
from agent.models.trained import device, fast_bfloat16
from bot.errors import OperatorError

Talk = Sequence[tuple[str, str]]
"""Messages with their replies."""

_FIRST_REPLY_TOKENS = 16
_NO_THINKING = {"enable_thinking": False}


@dataclass(frozen=True)
class Job:
    messages: list[dict[str, str]]
    new_tokens: int


def jobs(base: Base, persona: Sequence[str], talk: Talk, window: Window) -> list[Job]:
    """The persona and recent lines in the prompt, and as many new tokens as the reply has."""
    tokenizer: Any = base.load(AutoTokenizer)
    lines: list[dict[str, str]] = []
    found = []
    for message, reply in talk:
        total = len(lines) // 2
        shown = 2 * len(window.of(range(total), total)) + 1
        lines.append({"role": "user", "content": message})
        system = {"role": "system", "content": " ".join(persona)}
        found.append(Job([system, *lines[-shown:]], len(tokenizer.encode(reply))))
        lines.append({"role": "assistant", "content": reply})
    return found


def generate_seconds(
    base: Base, jobs: Mapping[str, Sequence[Job]]
) -> Iterator[tuple[str, list[float]]]:
    """transformers' `generate`, after one run to warm up."""
    tokenizer = base.load(AutoTokenizer)
    model = base.load(AutoModelForCausalLM, dtype=_best_dtype(), device_map=device())
    _generate(model, tokenizer, Job([{"role": "user", "content": "Hi"}], 2))
    for name, each in jobs.items():
        yield name, [_generate(model, tokenizer, job) for job in each]


def server_seconds(url: str, jobs: Sequence[Job]) -> list[float]:
    """llama.cpp's server, which reuses what it can of the last prompt."""
    times = []
    for job in jobs:
        request = {"messages": job.messages, "max_tokens": job.new_tokens, "temperature": 0}
        start = perf_counter()
        try:
            httpx2.post(
                f"{url.rstrip('/')}/chat/completions",
                json=request | {"ignore_eos": True, "chat_template_kwargs": _NO_THINKING},
                timeout=300,
            ).raise_for_status()
        except httpx2.HTTPError as error:
            reason = str(error).partition("\n")[0]
            raise OperatorError(f"The server to compare with failed: {reason}") from None
        times.append(perf_counter() - start)
    return times


def _best_dtype() -> torch.dtype:
    return torch.bfloat16 if fast_bfloat16() else torch.float32


def _generate(model: Any, tokenizer: Any, job: Job) -> float:
    prompt = tokenizer.apply_chat_template(
        job.messages,
        add_generation_prompt=True,
        return_tensors="pt",
        return_dict=True,
        **_NO_THINKING,
    ).to(device())
    start, length = perf_counter(), job.new_tokens
    model.generate(**prompt, min_new_tokens=length, max_new_tokens=length, do_sample=False)
    return perf_counter() - start


if __name__ == "__main__":
    _, name, text = sys.argv
    named = Base.named(name)
    loaded = named.load(AutoModelForCausalLM, dtype=_best_dtype(), device_map=device())
    first = Job([{"role": "user", "content": text}], _FIRST_REPLY_TOKENS)
    print(_generate(loaded, named.load(AutoTokenizer), first), flush=True)
