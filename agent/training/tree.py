"""Sequences that share their starts, packed so that a model computes each shared token once."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import torch
from torch.nn.functional import cross_entropy

from agent.generation.tuned.sequence import Segment
from agent.models.trained import device


@dataclass(eq=False)
class Tree:
    """Each node is a token, which attends only to its ancestors."""

    ids: list[int] = field(default_factory=list)
    parents: list[int] = field(default_factory=list)
    """-1 for the root."""
    targets: list[tuple[int, int, float]] = field(default_factory=list)
    """A node, the token to be written after it, and its weight."""
    _children: dict[tuple[int, int], int] = field(default_factory=dict)

    def add(self, ids: Sequence[int]) -> list[int]:
        """Returns the nodes of a sequence, and adds those that are new."""
        nodes = [-1]
        for id_ in ids:
            if (nodes[-1], id_) not in self._children:
                self._children[nodes[-1], id_] = len(self.ids)
                self.ids.append(id_)
                self.parents.append(nodes[-1])
            nodes.append(self._children[nodes[-1], id_])
        return nodes[1:]

    def teach(self, segment: Segment, first_weight: float, weight: float) -> None:
        """Adds a segment, with its written tokens as targets."""
        before = self.add([*segment.context, *segment.written[:-1]])[len(segment.context) - 1 :]
        weights = [first_weight, *[weight] * len(before[1:])]
        self.targets += zip(before, segment.written, weights, strict=True)

    def states(self, model: Any, first: int, cache: Any) -> torch.Tensor:
        """-> (nodes from `first` on, hidden size). `cache` holds those before, and takes these."""
        sees = torch.eye(len(self.ids), dtype=torch.bool)
        for node in range(1, len(self.ids)):
            sees[node] |= sees[self.parents[node]]
        sees = sees[first:].to(device())
        output = model.get_decoder()(
            input_ids=_tensor(self.ids[first:])[None],
            position_ids=sees.sum(1)[None] - 1,
            attention_mask=sees.to(model.dtype).log()[None, None],
            cache=cache,
            use_cache=True,
        )
        states: torch.Tensor = output.last_hidden_state[0]
        return states

    def loss(self, model: Any, states: torch.Tensor) -> torch.Tensor:
        """Returns the targets' weighted mean cross-entropy. `states` are the last nodes'."""
        nodes, tokens, weights = (_tensor(column) for column in zip(*self.targets, strict=True))
        logits = model.get_output_embeddings()(states[nodes - len(self.ids)]).float()
        return (cross_entropy(logits, tokens, reduction="none") * weights).sum() / weights.sum()


def _tensor(values: Sequence[float]) -> torch.Tensor:
    return torch.tensor(values, device=device())
