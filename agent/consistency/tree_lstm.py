"""KvBERT's structure side, and the layer that joins it with the sentence vector."""

from collections.abc import Sequence
from itertools import accumulate

import numpy as np
import torch
from torch import nn

from agent.consistency.trees import Tree, WordVectors

EMBEDDING = 300
STRUCTURE = 50
OUTPUTS = ("entailed", "contradicted", "irrelevant", "restated")
"""Three exclusive labels, then an independent one."""


class TreeLstm(nn.Module):
    """A child-sum tree-LSTM that takes all the nodes at one depth, in all trees, in one step."""

    def __init__(self, vectors: WordVectors) -> None:
        super().__init__()
        self.vectors = vectors
        self.embed = nn.Linear(vectors.size, EMBEDDING)
        self.from_word = nn.Linear(EMBEDDING, 4 * STRUCTURE)
        self.from_children = nn.Linear(STRUCTURE, 3 * STRUCTURE, bias=False)
        self.forget_child = nn.Linear(STRUCTURE, STRUCTURE, bias=False)

    def forward(self, trees: Sequence[Tree]) -> torch.Tensor:
        """-> (trees, STRUCTURE): the mean state of each tree's roots."""
        words = self.embed(self.vectors([word for tree in trees for word in tree.words]))
        gates, forget = self.from_word(words).float().split([3 * STRUCTURE, STRUCTURE], dim=1)
        # Row `n` of the sums collects node n's children; after the nodes, a row collects a tree.
        summed = gates.new_zeros(len(words) + len(trees), STRUCTURE)
        kept = torch.zeros_like(summed)
        for depth, level in reversed(list(enumerate(_levels(trees)))):
            nodes, parents = level.to(gates.device)
            enter, leave, update = (gates[nodes] + self.from_children(summed[nodes])).chunk(3, 1)
            cell = enter.sigmoid() * update.tanh() + kept[nodes]
            state = leave.sigmoid() * cell.tanh()
            summed = summed.index_add(0, parents, state)
            if depth:
                keep = (forget[parents] + self.forget_child(state)).sigmoid()
                kept = kept.index_add(0, parents, keep * cell)
        roots = summed.new_tensor([tree.heads.count(0) for tree in trees])
        means: torch.Tensor = summed[len(words) :] / roots[:, None]
        return means


def _levels(trees: Sequence[Tree]) -> list[torch.Tensor]:
    """For each depth, a (2, nodes) tensor: the nodes there, and the row above each."""
    starts = [0, *accumulate(len(tree.words) for tree in trees)]
    parents = np.array(
        [
            starts[i] + head - 1 if head else starts[-1] + i
            for i, tree in enumerate(trees)
            for head in tree.heads
        ]
    )
    depths = np.array([depth for tree in trees for depth in tree.depths()])
    levels = (np.flatnonzero(depths == depth) for depth in range(depths.max() + 1))
    return [torch.from_numpy(np.stack([nodes, parents[nodes]])) for nodes in levels]


class Structure(nn.Module):
    """Two trees to one vector, by product, difference and concatenation."""

    def __init__(self, vectors: WordVectors) -> None:
        super().__init__()
        self.tree_lstm = TreeLstm(vectors)
        self.aggregate = nn.Linear(4 * STRUCTURE, STRUCTURE)

    def forward(self, premises: Sequence[Tree], texts: Sequence[Tree]) -> torch.Tensor:
        premise, text = self.tree_lstm([*premises, *texts]).chunk(2)
        joined = torch.cat([premise * text, premise - text, premise, text], dim=1)
        structure: torch.Tensor = self.aggregate(joined).tanh()
        return structure


class Head(nn.Module):
    """One linear layer over the sentence and structure vectors, held in two halves so that the
    structure's half can be trained first."""

    def __init__(self, vectors: WordVectors, sentence_size: int, *, tree: bool) -> None:
        super().__init__()
        self.from_sentence = nn.Linear(sentence_size, len(OUTPUTS))
        self.structure = Structure(vectors) if tree else None
        self.from_structure = nn.Linear(STRUCTURE, len(OUTPUTS))

    def forward(
        self, sentences: torch.Tensor | None, premises: Sequence[Tree], texts: Sequence[Tree]
    ) -> torch.Tensor:
        """(pairs, sentence_size) or None for the trees alone -> (pairs, OUTPUTS) logits"""
        halves = [] if sentences is None else [self.from_sentence(sentences)]
        if self.structure is not None:
            halves.append(self.from_structure(self.structure(premises, texts)))
        return torch.stack(halves).float().sum(0)
