"""The token-level interface that an inference engine offers to the marker generator."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol, runtime_checkable

from agent.protocols import Sampling

TOP_P = 0.9
"""The share of probability that sampling draws from."""


class Graft(NamedTuple):
    """Where the same run of tokens starts in a prompt, and in its rehearsal."""

    here: int
    there: int
    length: int


@dataclass(frozen=True)
class Rehearsal:
    """A text that many prompts have parts of.

    An engine may read it once, and graft those parts into each prompt. That comes close to reading
    them in place. The grafts are in the prompt's order, and end before it does.
    """

    ids: Sequence[int]
    grafts: Sequence[Graft]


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
    rehearsal: Rehearsal | None = None


class Completer(Protocol):
    def complete(self, request: Completion) -> list[list[int]]:
        """`sampling.count` continuations, each ending in its stop token if it reached one."""


@runtime_checkable
class LocalCompleter(Completer, Protocol):
    """A model in this process, whose logits can be read."""

    def logits(
        self, ids: Sequence[int], tokens: Sequence[int], lasting: int | None = None
    ) -> list[float]:
        """The logit of each of `tokens` as the next after `ids`."""

    def read_ahead(self, openings: Sequence[Sequence[int]]) -> None:
        """Takes note of how coming prompts will open, and returns at once."""
