"""The keys and values of recent sequences, so that a shared start is computed only once."""

from collections import OrderedDict
from collections.abc import Iterator, Sequence
from hashlib import blake2b
from typing import NamedTuple

import numpy as np
import torch

from agent.engine.run.decoder import Floats

BLOCK = 4
"""Tokens that are stored together."""
_PASSING_SHARE = 8
"""One part in so many of the budget is for what no later turn will open with."""
_LEVELS = 127


class _Block(NamedTuple):
    """In 8 bits, with a step for each head of each token. That moves logits no more than 16 do."""

    levels: torch.Tensor
    steps: torch.Tensor

    @classmethod
    def of(cls, state: torch.Tensor) -> "_Block":
        steps = state.abs().amax(-1, keepdim=True).clamp(min=1e-12) / _LEVELS
        return cls((state / steps).round().to(torch.int8), steps)

    @property
    def nbytes(self) -> int:
        return self.levels.nbytes + self.steps.nbytes


class PrefixCache:
    """Holds blocks, each named by all the tokens up to its end.

    So a persona's opening is stored once for all its chats, and a chat's history once for all
    its turns. What only one turn needs is kept apart, or it would push out the waiting chats.
    """

    def __init__(self, budget: int) -> None:
        """`budget` is in bytes."""
        self._passing = _Blocks(budget // _PASSING_SHARE)
        self._lasting = _Blocks(budget - self._passing.budget)

    @property
    def size(self) -> int:
        return self._lasting.size + self._passing.size

    def holds(self, ids: Sequence[int]) -> bool:
        return all(self._find(key) is not None for key, _ in _blocks_of(ids))

    def restore(self, ids: Sequence[int], state: Floats) -> int:
        """Fills `state` for the longest known start of `ids`, and returns that length."""
        length, target = 0, torch.from_numpy(state)
        for key, span in _blocks_of(ids):
            if (block := self._find(key)) is None:
                break
            target[:, :, span].copy_(block.levels).mul_(block.steps)
            length = span.stop
        return length

    def store(self, ids: Sequence[int], state: Floats, lasting: int | None = None) -> None:
        """Later turns may open with the first `lasting` of `ids`, which by default is all."""
        # From the end, so that no block goes before one that follows it.
        for key, span in reversed(list(_blocks_of(ids))):
            if (block := self._find(key)) is None:
                block = _Block.of(torch.from_numpy(state[:, :, span]))
            lasts = lasting is None or span.stop <= lasting or key in self._lasting.blocks
            (self._lasting if lasts else self._passing).keep(key, block)

    def _find(self, key: bytes) -> _Block | None:
        return self._lasting.blocks.get(key, self._passing.blocks.get(key))


class _Blocks:
    """The least recently used block goes first."""

    def __init__(self, budget: int) -> None:
        self.budget, self.size = budget, 0
        self.blocks: OrderedDict[bytes, _Block] = OrderedDict()

    def keep(self, key: bytes, block: _Block) -> None:
        if key not in self.blocks:
            self.blocks[key] = block
            self.size += block.nbytes
        self.blocks.move_to_end(key)
        while self.size > self.budget:
            self.size -= self.blocks.popitem(last=False)[1].nbytes


def _blocks_of(ids: Sequence[int]) -> Iterator[tuple[bytes, slice]]:
    digest, tokens = blake2b(digest_size=16), np.asarray(ids, np.int64)
    for end in range(BLOCK, len(ids) + 1, BLOCK):
        span = slice(end - BLOCK, end)
        digest.update(tokens[span].tobytes())
        yield digest.digest(), span
