"""The generator's graph with its memory: one slot of keys and values for each running text."""

import mmap
from collections.abc import Sequence
from contextlib import suppress
from math import prod
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from agent.engine.runtime import in_turn, open_session

CONTEXT = 2048
"""The most tokens in one text, prompt and continuation together."""
SLOTS = 16

Floats = NDArray[np.float32]


class Decoder:
    """For one thread at a time."""

    def __init__(self, path: Path) -> None:
        self._session = open_session(path)
        past = [node for node in self._session.get_inputs() if node.name.startswith("past.")]
        self._names = [node.name for node in past]
        self._vocabulary: int = self._session.get_outputs()[-1].shape[1]
        # [2 x layers, slots, heads, positions, head size]. Only pages that are written to take
        # memory, and nearly every huge page would be written to.
        shape = (len(past), SLOTS, *past[0].shape[1:])
        self._pages = mmap.mmap(-1, 4 * prod(shape), access=mmap.ACCESS_COPY)
        self._advise("MADV_NOHUGEPAGE")
        self._memory = np.frombuffer(self._pages, np.float32).reshape(shape)
        self._bindings: dict[tuple[int, int], Any] = {}

    def state(self, slot: int, length: int) -> Floats:
        """A writable view of a slot's first tokens: [2 x layers, heads, length, head size]."""
        return self._memory[:, slot, :, :length]

    def run(
        self, first: int, ids: Sequence[Sequence[int]], known: Sequence[int], wanted: Sequence[int]
    ) -> Floats:
        """Feeds a row of `ids` to each slot from `first` on, after its `known` tokens.

        Several rows take one token each. Gives the logits after the `wanted` tokens, which are
        counted row by row.
        """
        tokens = np.array(ids, np.int64)
        feed = {
            "ids": tokens,
            "last": np.array(known, np.int32) + np.int32(tokens.shape[1] - 1),
            "wanted": np.array(wanted, np.int64),
        }
        logits = np.empty((len(wanted), self._vocabulary), np.float32)
        binding = self._binding(first, len(ids))
        for name, array in feed.items():
            binding.bind_cpu_input(name, array)
        binding.bind_output("logits", *_place(logits))
        in_turn(lambda: self._session.run_with_iobinding(binding))
        return logits

    def release(self, slot: int) -> None:
        """Gives a slot's memory back to the system."""
        part, size = self._memory.strides[:2]
        for start in range(slot * size, len(self._pages), part):
            self._advise("MADV_DONTNEED", start, size)

    def _advise(self, advice: str, *span: int) -> None:
        with suppress(AttributeError, OSError):  # Not every system takes advice.
            self._pages.madvise(getattr(mmap, advice), *span)

    def _binding(self, first: int, rows: int) -> Any:
        """With past and present at one address, a step appends and copies nothing."""
        if (first, rows) not in self._bindings:
            binding = self._bindings[first, rows] = self._session.io_binding()
            for name, part in zip(self._names, self._memory[:, first : first + rows], strict=True):
                binding.bind_input(name, *_place(part))
                binding.bind_output(name.replace("past", "present"), *_place(part))
        return self._bindings[first, rows]


def _place(array: Floats) -> tuple[Any, ...]:
    return "cpu", 0, np.float32, array.shape, array.ctypes.data
