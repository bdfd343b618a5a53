"""Choosing the next token, and guessing the few after it."""

from collections.abc import Sequence

import numpy as np

from agent.engine.decoder import Floats
from agent.generation.completion import TOP_P

_GUESSES = (0, 1, 3, 7)
"""How many tokens to guess when the last 0, 1, 2, or 3 and more have been seen before."""


def choose(logits: Floats, temperature: float, random: np.random.Generator) -> int:
    """The likeliest token at temperature 0; otherwise one draw from the top `TOP_P`."""
    if not temperature:
        return int(logits.argmax())
    chances = np.exp((logits - logits.max()) / temperature)
    chances /= chances.sum()
    # All tokens under this bound hold less than what is cut off, so they needn't be sorted.
    likely = np.flatnonzero(chances >= (1 - TOP_P) / len(chances))
    likely = likely[np.argsort(-chances[likely])]
    totals = chances[likely].cumsum()
    totals = totals[: np.searchsorted(totals, TOP_P) + 1]
    return int(likely[np.searchsorted(totals, random.random() * float(totals[-1]))])


def guess(ids: Sequence[int]) -> list[int]:
    """What followed the text's ending when it last occurred: replies often copy their fact."""
    longest, follows = 0, 0
    for end in range(len(ids) - 1, 0, -1):
        length = 0
        while length < min(end, len(_GUESSES) - 1) and ids[end - 1 - length] == ids[-1 - length]:
            length += 1
        if length > longest:
            longest, follows = length, end
    return list(ids[follows : follows + _GUESSES[longest]])
