"""A support vector machine whose kernel adds likeness of meaning to likeness of wording."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from agent.concerns.features import Pieces
from agent.dialogue import Vector

GAMMA = 2.0
_ROWS_AT_ONCE = 2000
_STEPS = 256
"""Support vectors are stored in 8 bits. No component of a unit vector comes near a half."""


@dataclass(frozen=True)
class Svm:
    support: Vector
    weights: Vector
    """One for each support vector."""
    rarity: Vector
    """Each n-gram's inverse document frequency."""
    wording: Vector
    """The wording's kernel is linear, so its support vectors add up to one weight an n-gram."""
    bias: Vector

    @classmethod
    def from_tensors(cls, tensors: Mapping[str, Any], name: str) -> "Svm":
        vectors, *rest = (tensors[f"{name}.{it.name}"].astype(np.float32) for it in fields(cls))
        rows = tensors[f"{name}.rows"]
        return cls(vectors[rows].reshape(len(rows), -1) / _STEPS, *rest)

    def tensors(self, name: str, dimensions: int) -> dict[str, Any]:
        """Stores each of the encoder's vectors once, though many follow-ups share it."""
        stored = {field: value.astype(np.float16) for field, value in vars(self).items()}
        rounded = (self.support * _STEPS).round().clip(-127, 127).astype(np.int8)
        stored["support"], rows = np.unique(
            rounded.reshape(-1, dimensions), axis=0, return_inverse=True
        )
        stored["rows"] = rows.reshape(len(rounded), -1).astype(np.int32)
        return {f"{name}.{field}": value for field, value in stored.items()}

    def scores(self, pieces: Pieces) -> Vector:
        """Returns a score for each row. The classes part at about 0, and their margins at ±1."""
        batches = np.array_split(pieces.vectors, 1 + len(pieces.vectors) // _ROWS_AT_ONCE)
        meaning = np.concatenate([likeness(it, self.support) @ self.weights for it in batches])
        found: Vector = meaning + weighted(pieces.grams, self.rarity) @ self.wording + self.bias
        return found


def likeness(rows: Vector, others: Vector) -> Vector:
    """Returns the Gaussian kernel between vectors that all have one length."""
    found: Vector = np.exp(2 * GAMMA * (rows @ others.T - (rows**2).sum(1, keepdims=True)))
    return found


def weighted(grams: csr_array, rarity: Vector) -> csr_array:
    """Returns TF-IDF rows of length 1."""
    lengths = np.sqrt(grams @ rarity**2).repeat(np.diff(grams.indptr))
    return csr_array((rarity[grams.indices] / lengths, grams.indices, grams.indptr), grams.shape)
