"""Small classifiers of how a sentence is worded, each fitted to a file of examples in this folder.

Person, tense and negation decide what a sentence asks for, and an embedding keeps little of them.
These models read the words, so they work with any encoder and generator, in the languages that
their examples are in. A file has a `[label]` line above each run of examples. Those under
`[other]` have none of the labels.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from importlib.resources import files
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from agent.text import stem, words

Features = Mapping[str, float]

_OTHER = "other"
_RIDGE = 0.3
_UNFAMILIAR = -0.6
"""The score of wording that no example has."""
_LETTERS = 4


def wording_of(sentence: str) -> Features:
    """Returns a sentence's stems, their pairs and triples, and runs of letters, for typos."""
    said = words(sentence.casefold().replace("ё", "е").replace("'", "").replace("’", ""))
    stems = ["^", *map(stem, said), "$"]
    pairs = list(map(" ".join, pairwise(stems)))
    triples = (f"{pair} {last}" for pair, last in zip(pairs, stems[2:], strict=False))
    grams = {*stems[1:-1], *pairs, *triples, *["?"] * ("?" in sentence)}
    spelt = (f"_{word}_" for word in said)
    runs = {f"#{it[i : i + _LETTERS]}" for it in spelt for i in range(len(it) - _LETTERS + 1)}
    return {
        name: weight * len(names) ** -0.5
        for names, weight in ((grams, 1.0), (runs, 0.5))
        for name in names
    }


class WordingModel:
    """Ridge regression for each label against the rest. It is fitted when it is first used."""

    def __init__(self, file: str, features: Callable[[str], Features] = wording_of) -> None:
        self._file = file
        self._features = features

    def scores(self, sentence: str) -> dict[str, float]:
        """Scores each label: near 1 if the sentence has it, and near -1 if it doesn't."""
        labels, weights = self._fitted
        total = np.full(len(labels), _UNFAMILIAR)
        for name, value in self._features(sentence).items():
            total += value * weights.get(name, 0.0)
        return dict(zip(labels, total.tolist(), strict=True))

    def label(self, sentence: str, bar: float = 0.0) -> str | None:
        """Returns the label that scores best, if that is over `bar`."""
        label, score = max(self.scores(sentence).items(), key=lambda pair: pair[1])
        return label if score > bar else None

    @cached_property
    def examples(self) -> list[tuple[str, str]]:
        """Each example's label and text."""
        label, found = _OTHER, []
        for line in files(__package__).joinpath(self._file).read_text("utf-8").splitlines():
            if line.startswith("["):
                label = line.strip("[]")
            elif line and not line.startswith("#"):
                found.append((label, line))
        return found

    @cached_property
    def _fitted(self) -> tuple[list[str], dict[str, NDArray[np.float64]]]:
        """The labels, and each feature's weight for each of them."""
        labels = sorted({label for label, _ in self.examples} - {_OTHER})
        names, x = _matrix([self._features(text) for _, text in self.examples])
        y = np.array([[1 if own == it else -1 for it in labels] for own, _ in self.examples])
        kernel = (x @ x.T).toarray() + _RIDGE * np.eye(len(y))
        return labels, dict(zip(names, x.T @ np.linalg.solve(kernel, y - _UNFAMILIAR), strict=True))


def _matrix(rows: Sequence[Features]) -> tuple[list[str], csr_array]:
    names = sorted({name for row in rows for name in row})
    column = {name: i for i, name in enumerate(names)}
    values = [value for row in rows for value in row.values()]
    columns = [column[name] for row in rows for name in row]
    return names, csr_array((values, columns, np.cumsum([0, *map(len, rows)])))
