"""An activated LoRA adapter: one that acts only from a given token on (Greenewald et al., 2025).

What comes before that token is computed as if there were no adapter. So it can't change a reply,
and it reads the keys and values that the reply has left in the cache.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import torch
from torch import Tensor, nn

Factors = tuple[Tensor, Tensor]
"""Down, (rank, inputs), and up, (outputs, rank). A layer's weight grows by up @ down."""


@dataclass(frozen=True)
class ActivatedAdapter:
    token: int
    factors: Mapping[nn.Module, Factors]

    def factors_of(self, layers: Sequence[nn.Linear]) -> Factors | None:
        """Returns the factors for layers that share their input, with outputs side by side."""
        if not any(layer in self.factors for layer in layers):
            return None
        each = [
            self.factors.get(it, (torch.zeros(0, it.in_features), torch.zeros(it.out_features, 0)))
            for it in layers
        ]
        downs, ups = zip(*each, strict=True)
        return torch.cat(downs), torch.block_diag(*ups)
