"""A classifier that reads a sentence's meaning as well as its wording."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from threading import Lock

import numpy as np
from joblib import Memory
from platformdirs import user_cache_path

from agent.dialogue import Vector
from agent.protocols import Encoder
from agent.wording import UNFAMILIAR, Features, Matrix, PatternModel, fixed_words, wording_of

_FAMILIAR = 4
"""How many examples a word must be in, not to be read as a blank."""


def embedded(examples: Sequence[str], encoder: Encoder) -> Vector:
    """Returns the vectors of examples. They take seconds, so the cache folder keeps them."""
    texts = [it.replace("{", "").replace("}", "") for it in examples]
    cache = Memory(user_cache_path("incharacter") / "examples", verbose=0)
    maker = type(encoder).__name__, encoder.name, encoder.dimensions
    vectors: Vector = cache.cache(_embedded, ignore=["encoder"])(texts, encoder, maker)
    return vectors


def _embedded(texts: Sequence[str], encoder: Encoder, _maker: object) -> Vector:
    return encoder.candidates(texts)


def pooled(scores: Mapping[str, float], labels: Iterable[str]) -> float:
    """Returns the score for having any of some labels. Wording between two gives each a share."""
    best, *rest = sorted((scores[it] for it in labels), reverse=True)
    return best + sum(max(0, it - UNFAMILIAR) for it in rest)


class MeaningModel(PatternModel):
    """Sentences are alike by the sum of their words, their patterns and their embeddings.

    Examples need no braces, since their rare words are read as blanks.
    """

    def __init__(self, file: str, others: Sequence[str] = ()) -> None:
        super().__init__(file, others)
        self._fits: dict[tuple[str, int], tuple[Vector, Vector, Matrix]] = {}
        self._fitting = Lock()

    def read(self, sentences: Sequence[str], encoder: Encoder) -> list[dict[str, float]]:
        """Returns each sentence's scores. The first call with an encoder embeds the examples."""
        centre, examples, weights = self._fit(encoder)
        meanings = (_directions(encoder.candidates(sentences), centre) @ examples.T) ** 2
        return [
            self.scored(self.likeness(sentence) + meaning, weights)
            for sentence, meaning in zip(sentences, meanings, strict=True)
        ]

    def _fit(self, encoder: Encoder) -> tuple[Vector, Vector, Matrix]:
        with self._fitting:
            if (key := (encoder.name, encoder.dimensions)) not in self._fits:
                vectors = embedded([text for _, text in self.all_examples], encoder)
                examples = _directions(vectors, centre := vectors.mean(axis=0))
                weights = self.fitted(self.likeness() + (examples @ examples.T) ** 2)
                self._fits[key] = centre, examples, weights
            return self._fits[key]

    def _kernel(self, products: Matrix) -> Matrix:
        return products

    @cached_property
    def _familiar(self) -> set[str]:
        counts = Counter(word for _, text in self.all_examples for word in fixed_words([text]))
        return {word for word, count in counts.items() if count >= _FAMILIAR}

    def _pattern(self, sentence: str) -> Features:
        pattern = {f"/{name}": 0.67 * value for name, value in super()._pattern(sentence).items()}
        return pattern | {name: 0.9 * value for name, value in wording_of(sentence).items()}


def _directions(vectors: Vector, centre: Vector) -> Vector:
    moved = vectors - centre
    unit: Vector = moved / np.linalg.norm(moved, axis=1, keepdims=True)
    return unit
