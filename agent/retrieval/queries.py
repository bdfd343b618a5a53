"""The texts that the retriever searches with, and the scale of its scores."""

from collections.abc import Sequence

import numpy as np

from agent.dialogue import Line, Vector
from agent.protocols import Encoder, Search

SCALE = 10.0
_LINE = 300
"""Characters kept from the end of each line."""


def score(cosine: float) -> float:
    return (cosine + 1) * SCALE


def fact_query(lines: Sequence[Line]) -> str:
    """The message, and the two lines before it, which tell what "and you?" is about."""
    return _latest_first(lines, 3)


def fact_vectors(encoder: Encoder, talks: Sequence[Sequence[Line]]) -> Vector:
    """The message counts alone as well, or the fact that was just used would come up again."""
    texts = [fact_query(part) for lines in talks for part in (lines, lines[-1:])]
    rows = {text: row for row, text in enumerate(dict.fromkeys(texts))}
    vectors = encoder.queries(list(rows), Search.FACT)[[rows[text] for text in texts]]
    both = vectors[::2] + vectors[1::2]
    unit: Vector = both / np.linalg.norm(both, axis=1, keepdims=True)
    return unit


def reply_query(lines: Sequence[Line], persona: Sequence[str]) -> str:
    return f"{_latest_first(lines, 2)} ¶ {' '.join(persona)} ¶ {_latest_first(lines[:-2], 3)}"


def _latest_first(lines: Sequence[Line], count: int) -> str:
    """Latest first, so that the encoder's length limit cuts off the oldest."""
    return " | ".join(line.text[-_LINE:] for line in reversed(lines[-count:]))
