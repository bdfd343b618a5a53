"""The token-level interface that an inference engine offers to the marker generator."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from agent.protocols import Sampling

TOP_P = 0.9
"""The share of probability that sampling draws from."""


@dataclass(frozen=True)
class Completion:
    """Continue `ids` until a token in `stop`, or for `limit` tokens, with none of `barred`."""

    ids: Sequence[int]
    stop: frozenset[int]
    limit: int
    sampling: Sampling
    barred: tuple[int, ...] = ()
    recurs: bool = True
    """Whether a later prompt may start as this one does."""


class Completer(Protocol):
    def complete(self, request: Completion) -> list[list[int]]:
        """`sampling.count` continuations, each ending in its stop token if it reached one."""


class LocalCompleter(Completer, Protocol):
    """A model in this process, whose logits can be read."""

    def logits(self, ids: Sequence[int], tokens: Sequence[int]) -> list[float]:
        """The logit of each of `tokens` as the next after `ids`."""
