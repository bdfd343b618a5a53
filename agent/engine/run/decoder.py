"""The generator's graph with its memory: one slot of keys and values for each running sequence."""

import mmap
from collections.abc import Sequence
from contextlib import suppress
from math import prod
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from agent.engine.run.batching import on_engine_thread
from agent.engine.run.runtime import described, open_session
from agent.engine.run.token_vectors import INPUT, TokenVectors

CONTEXT = 2048
"""The most tokens in one sequence, prompt and continuation together."""
SLOTS = 16
GROUPS = ("short", "long")
"""In a run: the sequences that take one token each, and the one that takes any number."""

ACTIVATOR = "activator"
"""The key, in a graph's metadata, of the token that switches on its activated adapter."""
FREQUENCIES = "frequencies"
"""That of the angles by which each layer turns a key's pairs of numbers, for each position."""

Floats = NDArray[np.float32]


class Decoder:
    """For one thread at a time."""

    def __init__(self, path: Path) -> None:
        self._session = open_session(path)
        self._vectors = TokenVectors(path, self._session)
        past = [node for node in self._session.get_inputs() if node.name.startswith("past.long")]
        self._names = [node.name.removeprefix("past.long.") for node in past]
        self._vocabulary: int = self._session.get_outputs()[-1].shape[1]
        noted = described(self._session)
        self.activator: int | None = noted[ACTIVATOR]
        self._frequencies = np.array(noted[FREQUENCIES])[:, None, None]
        # [2 x layers, slots, heads, positions, head size]. Only pages that are written to take
        # memory, and nearly every huge page would be written to. The extra slot is scratch space.
        shape = (len(past), SLOTS + 1, *past[0].shape[1:])
        self._pages = mmap.mmap(-1, 4 * prod(shape), access=mmap.ACCESS_COPY)
        self._advise("MADV_NOHUGEPAGE")
        self._memory = np.frombuffer(self._pages, np.float32).reshape(shape)
        self._bindings: dict[tuple[int, int], Any] = {}

    def state(self, slot: int, length: int) -> Floats:
        """A writable view of a slot's first tokens: [2 x layers, heads, length, head size]."""
        return self._memory[:, slot, :, :length]

    def moved(self, state: Floats, by: int) -> Floats:
        """Returns a copy of some tokens' state, as if they stood `by` positions further on."""
        angles, moved = by * self._frequencies, state.copy()
        cos, sin = np.cos(angles, dtype=np.float32), np.sin(angles, dtype=np.float32)
        first, second = np.split(state[::2], 2, axis=-1)
        moved[::2] = np.concatenate([first * cos - second * sin, second * cos + first * sin], -1)
        return moved

    def run(
        self,
        first: int,
        ids: Sequence[Sequence[int]],
        cached: Sequence[int],
        wanted: Sequence[int],
        adapted_from: Sequence[int] | int = CONTEXT,
    ) -> Floats:
        """Feeds a row of `ids` to each slot from `first` on, after its `cached` tokens.

        All rows but the last take one token. Gives the logits after the `wanted` tokens, which
        are counted row by row. From position `adapted_from` on, a row goes through the adapter.
        """
        feed: dict[str, NDArray[Any]] = {
            INPUT: self._vectors.of([id_ for row in ids for id_ in row]),
            "steps": np.array([len(ids) - 1], np.int64),
            "last.short": np.array(cached[:-1] or [0], np.int32),
            "last.long": np.array([cached[-1] + len(ids[-1]) - 1], np.int32),
            "wanted": np.array(wanted, np.int64),
        }
        if self.activator is not None:
            ahead = np.subtract(cached, adapted_from)
            since = [count + np.arange(len(row)) for count, row in zip(ahead, ids, strict=True)]
            feed["adapted"] = (np.concatenate(since) >= 0).astype(np.float32)[:, None]
        logits = np.empty((len(wanted), self._vocabulary), np.float32)
        binding = self._binding(first, len(ids))
        for name, array in feed.items():
            binding.bind_cpu_input(name, array)
        binding.bind_output("logits", *_place(logits))
        on_engine_thread(lambda: self._session.run_with_iobinding(binding))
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
            last = first + rows - 1
            short = slice(first, last) if rows > 1 else slice(SLOTS, None)
            for group, slots in zip(GROUPS, (short, slice(last, last + 1)), strict=True):
                for name, part in zip(self._names, self._memory[:, slots], strict=True):
                    binding.bind_input(f"past.{group}.{name}", *_place(part))
                    binding.bind_output(f"present.{group}.{name}", *_place(part))
        return self._bindings[first, rows]


def _place(array: Floats) -> tuple[Any, ...]:
    return "cpu", 0, np.float32, array.shape, array.ctypes.data
