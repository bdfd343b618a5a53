"""Choosing the next token, and proposing the few after it for speculative decoding."""

from collections.abc import Container, Sequence

import numpy as np

from agent.engine.run.decoder import Floats
from agent.generation.completion import TOP_P
from agent.generation.markers.phrases import Phrases, Proposal

_COPY_CHANCES = (0.15, 0.45, 0.7)
"""That a copy goes on, when the last 1, 2, or 3 and more tokens have been seen before."""
_WORTH = 0.15
"""A less likely proposal costs more time to check than it saves."""
_MOST_PROPOSED = 11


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


def propose(ids: Sequence[int], phrases: Phrases | None, stop: Container[int]) -> list[int]:
    """The next tokens before a stop, for as long as all of them may well be right."""
    longer, chance = list(ids), 1.0
    while len(longer) < len(ids) + _MOST_PROPOSED:
        copied, usual = _copied(longer), phrases.after(longer) if phrases else Proposal()
        best = max(copied, usual, key=lambda proposal: proposal.chance)
        agreed = copied.token == usual.token
        chance *= 1 - (1 - copied.chance) * (1 - usual.chance) if agreed else best.chance
        if chance < _WORTH or best.token in stop:
            break
        longer.append(best.token)
    return longer[len(ids) :]


def _copied(ids: Sequence[int]) -> Proposal:
    """What followed the sequence's ending when it last occurred: replies often copy their fact."""
    best, last = Proposal(), ids[-1]
    for end in [end for end, id_ in enumerate(ids[:-1], 1) if id_ == last]:
        length = 1
        while length < min(end, len(_COPY_CHANCES)) and ids[end - 1 - length] == ids[-1 - length]:
            length += 1
        if _COPY_CHANCES[length - 1] >= best.chance:
            best = Proposal(ids[end], _COPY_CHANCES[length - 1])
    return best
