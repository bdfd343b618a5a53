"""Small classifiers of how a sentence is worded, each fitted to a file of examples in this folder.

Person, tense and negation decide what a sentence asks for, and an embedding keeps little of them.
These models read the words, so they work with any encoder and generator, in the languages that
their examples are in. A file has a `[label]` line above each run of examples. Those under
`[other]` have none of the labels.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from importlib.resources import files
from itertools import groupby, pairwise

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from agent.text import clauses, stem, words

Features = Mapping[str, float]
Matrix = NDArray[np.float64]

LANGUAGES = frozenset({"en", "ru"})
"""Those that the examples are in."""
_OTHER = "other"
_RIDGE = 0.3
UNFAMILIAR = -0.6
"""The score of wording that no example has."""
_LETTERS = 4
_MARKS = "\"'«»“”().,;:!?…*"
_QUOTING = re.compile(r'(?:: |["“«])[\w{]')
_SLOT = re.compile(r"\{.*?\}")


def plain_words(text: str) -> list[str]:
    """Returns a text's words, the same whether or not it was typed with apostrophes and «ё»."""
    return words(text.casefold().replace("ё", "е").replace("'", "").replace("’", ""))


def fixed_words(examples: Iterable[str]) -> set[str]:
    """Returns the words that these examples have outside braces."""
    return {word for text in examples for word in plain_words(_SLOT.sub(" ", text))}


def wording_of(sentence: str) -> Features:
    """Returns a sentence's stems, their pairs and triples, and runs of letters, for typos."""
    said = plain_words(sentence)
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

    def __init__(
        self,
        file: str,
        features: Callable[[str], Features] = wording_of,
        others: Sequence[str] = (),
    ) -> None:
        """The examples in the files `others` count too, as `[other]` if `file` lacks the label."""
        self._file = file
        self._features = features
        self._others = others

    def scores(self, sentence: str) -> dict[str, float]:
        """Scores each label: near 1 if the sentence has it, and near -1 if it doesn't."""
        return self.scored(self.likeness(sentence), self._weights)

    def likeness(self, sentence: str | None = None) -> Matrix:
        """Returns how like each example a sentence is or, by default, each of the examples."""
        columns, examples = self._table
        if sentence is None:
            return self._kernel((examples @ examples.T).toarray())
        row = np.zeros(len(columns))
        for name, value in self._features(sentence).items():
            if name in columns:
                row[columns[name]] = value
        return self._kernel(examples @ row)

    def fitted(self, likeness: Matrix) -> Matrix:
        """Returns each example's weight for each label, given how alike the examples are."""
        y = np.array([[own == it for it in self._labels] for own, _ in self.all_examples]) * 2 - 1
        return np.linalg.solve(likeness + _RIDGE * np.eye(len(y)), y - UNFAMILIAR)

    def scored(self, likeness: Matrix, weights: Matrix) -> dict[str, float]:
        return dict(zip(self._labels, (UNFAMILIAR + likeness @ weights).tolist(), strict=True))

    def label(self, sentence: str, bar: float = 0.0) -> str | None:
        """Returns the label that scores best, if that is over `bar`."""
        label, score = max(self.scores(sentence).items(), key=lambda pair: pair[1])
        return label if score > bar else None

    @cached_property
    def written(self) -> list[tuple[str, str]]:
        """The label and the text of each line in the model's own file."""
        return list(_read(self._file))

    @cached_property
    def examples(self) -> list[tuple[str, str]]:
        return self.written

    @property
    def all_examples(self) -> list[tuple[str, str]]:
        return [*self.examples, *(it for file in self._others for it in _read(file))]

    def _kernel(self, products: Matrix) -> Matrix:
        """Likeness, as a function of the product of two sentences' features."""
        return products

    @cached_property
    def _labels(self) -> list[str]:
        return sorted({label for label, _ in self.examples} - {_OTHER})

    @cached_property
    def _table(self) -> tuple[dict[str, int], csr_array]:
        return _matrix([self._features(text) for _, text in self.all_examples])

    @cached_property
    def _weights(self) -> Matrix:
        return self.fitted(self.likeness())


class PatternModel(WordingModel):
    """Reads each run of unfamiliar words as a blank, so that a pattern holds for any subject.

    An example can put such words in braces: "forget that I have {asthma}". The kernel is
    quadratic, so a word counts only in company like that of the examples. In the file, the words
    of a line that opens with `=` are read as one, and those after `~` are passed over. Those
    after `^` are read as if they opened the sentence, wherever they stand.
    """

    def __init__(self, file: str, others: Sequence[str] = ()) -> None:
        super().__init__(file, self._pattern, others)

    def _kernel(self, products: Matrix) -> Matrix:
        return products**2

    @cached_property
    def _familiar(self) -> set[str]:
        return fixed_words(text for _, text in self.examples)

    @cached_property
    def _readings(self) -> dict[str, str]:
        """What each familiar word is read as."""
        found = {word: word for word in self._familiar}
        for line in _lines(self._file):
            if line[0] in "=~":
                alike = plain_words(line)
                found |= dict.fromkeys(alike, alike[0] if line[0] == "=" else "")
        return found

    def plain(self, text: str) -> set[str]:
        """Returns how a text's words are read. An unfamiliar one is read as itself."""
        return {self._readings.get(word, word) for word in plain_words(text)} - {""}

    def blanks(self, sentence: str) -> list[str]:
        """Returns the runs of unfamiliar words, as they were typed. A comma ends one."""
        return [
            " ".join(run).strip(_MARKS)
            for clause in clauses(sentence)
            for is_blank, run in groupby(clause.split(), self._is_unfamiliar)
            if is_blank
        ]

    def _is_unfamiliar(self, typed: str) -> bool:
        return any(word not in self._readings for word in plain_words(typed))

    @cached_property
    def _movable(self) -> set[str]:
        return {word for line in _lines(self._file) if line[0] == "^" for word in plain_words(line)}

    def _pattern(self, sentence: str) -> Features:
        said = filter(None, (self._readings.get(word, "x") for word in plain_words(sentence)))
        kept = [word for word, _ in groupby(sorted(said, key=lambda it: it not in self._movable))]
        # Whole words count too, since "joke" and "joking" have one stem.
        whole = {f"={word}": len(kept) ** -0.5 for word in kept if word != "x"}
        if _QUOTING.search(sentence):
            whole["quotes"] = 0.5
        return {**wording_of(" ".join(kept) + "?" * ("?" in sentence)), **whole}


def _lines(file: str) -> Iterator[str]:
    return filter(None, files(__package__).joinpath(file).read_text("utf-8").splitlines())


def _read(file: str) -> Iterator[tuple[str, str]]:
    label = _OTHER
    for line in _lines(file):
        if line.startswith("["):
            label = line.strip("[]")
        elif line[0] not in "#=~^":
            yield label, line


def _matrix(rows: Sequence[Features]) -> tuple[dict[str, int], csr_array]:
    columns = {name: i for i, name in enumerate(sorted({name for row in rows for name in row}))}
    values = [value for row in rows for value in row.values()]
    places = [columns[name] for row in rows for name in row]
    return columns, csr_array((values, places, np.cumsum([0, *map(len, rows)])))
