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
    lasting: int | None = None
    """How many of the tokens a later turn may open with. By default all, and what is written."""


class Completer(Protocol):
    def complete(self, request: Completion) -> list[list[int]]:
        """`sampling.count` continuations, each ending in its stop token if it reached one."""


class LocalCompleter(Completer, Protocol):
    """A model in this process, whose logits can be read."""

    def logits(
        self, ids: Sequence[int], tokens: Sequence[int], lasting: int | None = None
    ) -> list[float]:
        """The logit of each of `tokens` as the next after `ids`."""

    def read_ahead(self, openings: Sequence[Sequence[int]]) -> None:
        """Takes note of how coming prompts will open, and returns at once."""
