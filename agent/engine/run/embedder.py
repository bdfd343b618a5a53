"""Running a converted tower or reader."""

from pathlib import Path

import numpy as np
import torch

from agent.engine.run.runtime import open_session
from agent.engine.run.token_vectors import INPUT, TokenVectors


class Embedder:
    """Stands in for a `Tower` or a `Reader`. Rows are padded on the right."""

    def __init__(self, path: Path) -> None:
        self._session = open_session(path)
        self._vectors = TokenVectors(path, self._session)

    def __call__(
        self,
        ids: torch.Tensor,
        mask: torch.Tensor,
        segments: torch.Tensor | None = None,
        pairs: torch.Tensor | None = None,
    ) -> torch.Tensor:
        """(batch, tokens) each -> (batch, size)"""
        real = mask.numpy().astype(bool)
        feed = {
            INPUT: self._vectors.of(ids.numpy()[real].tolist()),
            "segments": (0 * ids if segments is None else segments).numpy()[real],
            "places": np.flatnonzero(real),
            "rows": real.cumsum().reshape(real.shape) - 1,
            "mask": real.astype(np.float32),
        }
        if pairs is not None:
            feed["pairs"] = pairs.numpy()[real]
        [vectors] = self._session.run(None, feed)
        return torch.from_numpy(vectors)
