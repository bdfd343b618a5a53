"""The three models behind one cache, so that variants never ask the same thing twice."""

from collections.abc import Callable, Sequence
from time import perf_counter
from typing import Any, TypeVar

from agent.agent import Agent
from agent.dialogue import Vector
from agent.protocols import (
    Checker,
    Comparison,
    Draft,
    Encoder,
    Generator,
    Premise,
    Prompt,
    Said,
    Sampling,
    Search,
)

T = TypeVar("T")


class Replay:
    """Its clock charges a replayed call what the call first took, so that times stay true."""

    def __init__(self, agent: Agent) -> None:
        self._calls: dict[str, tuple[Any, float]] = {}
        self._saved = 0.0
        self.generator = _Generator(self, agent.generator)
        self.encoder = _Encoder(self, agent.encoder)
        self.checker = _Checker(self, agent.filter.checker)

    def agent(self, *, filtered: bool) -> Agent:
        return Agent(self.generator, self.encoder, self.checker, filtered=filtered)

    def clock(self) -> float:
        return perf_counter() + self._saved

    def once(self, method: Callable[..., T], *arguments: object) -> T:
        key = f"{method.__name__}{arguments!r}"
        if key in self._calls:
            self._saved += self._calls[key][1]
        else:
            start = perf_counter()
            self._calls[key] = method(*arguments), perf_counter() - start
        result: T = self._calls[key][0]
        return result


class _Generator:
    def __init__(self, replay: Replay, model: Generator) -> None:
        self._replay, self._model = replay, model
        self.name, self.profile = model.name, model.profile

    def draft(self, prompt: Prompt, sampling: Sampling) -> list[Draft]:
        return self._replay.once(self._model.draft, prompt, sampling)

    def claims(self, prompt: Prompt) -> list[str]:
        return self._replay.once(self._model.claims, prompt)


class _Encoder:
    def __init__(self, replay: Replay, model: Encoder) -> None:
        self._replay, self._model = replay, model
        self.name, self.dimensions = model.name, model.dimensions
        self.reply_threshold, self.fact_threshold = model.reply_threshold, model.fact_threshold

    def candidates(self, texts: Sequence[str]) -> Vector:
        return self._replay.once(self._model.candidates, texts)

    def queries(self, texts: Sequence[str], search: Search) -> Vector:
        return self._replay.once(self._model.queries, texts, search)


class _Checker:
    def __init__(self, replay: Replay, model: Checker) -> None:
        self._replay, self._model = replay, model
        self.name, self.threshold = model.name, model.threshold
        self.borne_out, self.surely_borne_out = model.borne_out, model.surely_borne_out

    def compare(self, pairs: Sequence[tuple[Premise, Said]]) -> list[Comparison]:
        return self._replay.once(self._model.compare, pairs)
