"""Pairs for the checker that are drawn from the written patterns.

Each contradiction comes with sound texts and facts that look like it, so that neither side gives
the label away alone.
"""

from collections.abc import Iterator
from random import Random

from agent.consistency.filter import Label
from agent.corpora import Pair
from agent.corpora.pairs import written_said
from agent.corpora.patterns import Block, patterns
from agent.training.pairs import as_premise

_KINDS = {"Fc": 9, "Fd": 1, "Fi": 7, "Ac": 4, "Fr": 7, "Fx": 7}
"""How often each kind of fact is paired with each kind of text, by the letters of their lines."""
_TURNED = 0.2
"""The share of pairs in which the text becomes the fact."""


def from_patterns(count: int, random: Random, files: str = "*") -> Iterator[Pair]:
    blocks = patterns(files).blocks
    sizes = [sum(map(len, block.values())) for block in blocks]
    for block in random.choices(blocks, sizes, k=count):
        yield _drawn(block, random)


def _drawn(block: Block, random: Random) -> Pair:
    kinds = {kind: weight for kind, weight in _KINDS.items() if set(kind) <= block.keys()}
    [kind] = random.choices(list(kinds), list(kinds.values()))
    fact, text = map(written_said, patterns().fill([random.choice(block[k]) for k in kind], random))
    if kind in ("Fr", "Fx"):
        return Pair(fact, text, None, restated=kind == "Fr", labelled=kind == "Fr")
    label = Label.CONTRADICTED if kind in ("Fc", "Fd") else None
    premise = as_premise(fact) if isinstance(fact, str) else fact
    if isinstance(premise, str) and isinstance(text, str) and random.random() < _TURNED:
        return Pair(text, premise, label)
    return Pair(premise, text, label)
