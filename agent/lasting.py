"""Whether a statement tells of its writer's life, rather than of a mood, an errand or a pretence.

Its wording shows person and tense, and its embedding shows the subject. A linear model of each is
fitted to the same examples, and their scores are averaged.
"""

from collections.abc import Sequence
from threading import Lock

import numpy as np

from agent.protocols import Encoder
from agent.retrieval.subjects import Subject, subject_of
from agent.text import sentences
from agent.wording import Matrix, WordingModel
from agent.wording.meaning import embedded

WORTH_READING, WORTH_NOTING, WORTH_QUOTING = -0.3, -0.2, -0.1
"""The scores from which a passage goes to a note-taker, its note is kept, and a speaker's own words
are. Lives have more wordings than examples can show, so all are under 0.
"""
WORTH_REREADING, WORTH_ADDING = 0.3, 0.1
"""The scores from which a passage gets a second reading, and a note of that reading is kept."""
_TELLS = "tells"
_WORDING = WordingModel("lasting.txt", others=["subjects.txt"])
_fitted: dict[tuple[str, int], tuple[Matrix, float]] = {}
_fitting = Lock()


def lasting(statements: Sequence[str], encoder: Encoder) -> dict[str, float]:
    """Scores each statement: near 1 if it is worth knowing next month, and near -1 if not."""
    if not (statements := list(dict.fromkeys(statements))):
        return {}
    weights, bias = _of_meaning(encoder)
    by_meaning = (encoder.candidates(statements) @ weights + bias).tolist()
    return {
        text: (_WORDING.scores(text)[_TELLS] + score) / 2
        for text, score in zip(statements, by_meaning, strict=True)
    }


def those_lasting(statements: Sequence[str], encoder: Encoder, bar: float) -> list[str]:
    return [text for text, score in lasting(statements, encoder).items() if score > bar]


def in_earnest(text: str) -> str:
    """Returns a text without the sentences that are worded as a wish, an idiom or a pretence."""
    return " ".join(it for it in sentences(text) if subject_of(it) is not Subject.NOT_LASTING)


def _of_meaning(encoder: Encoder) -> tuple[Matrix, float]:
    """Returns a ridge regression on an encoder's vectors. The first call embeds the examples."""
    with _fitting:
        if (key := (encoder.name, encoder.dimensions)) not in _fitted:
            labels, texts = zip(*_WORDING.all_examples, strict=True)
            x = embedded(texts, encoder)
            y = np.where(np.array(labels) == _TELLS, 1.0, -1.0)
            centred = x - x.mean(axis=0)
            weights = np.linalg.solve(centred.T @ centred + np.eye(x.shape[1]), centred.T @ y)
            _fitted[key] = weights, float(y.mean() - x.mean(axis=0) @ weights)
        return _fitted[key]
