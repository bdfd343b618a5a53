"""A model's table of token vectors, which stays on disk."""

import os
import weakref
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from onnxruntime import InferenceSession

from agent.engine.run.runtime import described

INPUT = "embedded"
"""The input of a graph that takes the vectors."""
TABLE = "table"
"""The key, in a graph's metadata, of the name of the table's file, which lies beside the graph."""
SUFFIX = ".tokens"
STORED = np.dtype(np.float16)


class TokenVectors:
    """Reads a row at a time. Mapped, a table soon lies in the process's memory almost whole."""

    def __init__(self, graph: Path, session: InferenceSession) -> None:
        [self._size] = [node.shape[1] for node in session.get_inputs() if node.name == INPUT]
        self._file = os.open(graph.with_name(described(session)[TABLE]), os.O_RDONLY)
        weakref.finalize(self, os.close, self._file)

    def of(self, ids: Sequence[int]) -> NDArray[np.float32]:
        """-> (tokens, size)"""
        length = self._size * STORED.itemsize
        rows = b"".join(os.pread(self._file, length, id_ * length) for id_ in ids)
        return np.frombuffer(rows, STORED).reshape(len(ids), self._size).astype(np.float32)
