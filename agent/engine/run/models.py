"""The retriever and the checker on their graphs, with one batch for all chats that are waiting."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

import numpy as np

from agent.consistency.checker import KvChecker
from agent.dialogue import Vector
from agent.engine.run.batching import Batched
from agent.engine.run.embedder import Embedder
from agent.models.trained import Trained
from agent.protocols import Comparison, Premise, Said
from agent.retrieval.encoder import BiEncoder, Embed


class EngineEncoder(BiEncoder):
    def __init__(self, trained: Trained, graphs: Path) -> None:
        towers: list[Embed] = [Embedder(graphs / f"{s}.onnx") for s in ("context", "candidate")]
        super().__init__(trained, *towers)
        embed = super()._embed
        self._batched = {
            tower: Batched[list[int], Vector](partial(embed, tower)) for tower in towers
        }

    def _embed(self, tower: Embed, rows: Sequence[list[int]]) -> Vector:
        return np.array(self._batched[tower](rows), np.float32).reshape(-1, self.dimensions)


class EngineChecker(KvChecker):
    def __init__(self, trained: Trained, graphs: Path) -> None:
        super().__init__(trained, Embedder(graphs / "reader.onnx"))
        self._batched = Batched(super().compare)

    def compare(self, pairs: Sequence[tuple[Premise, Said]]) -> list[Comparison]:
        return self._batched(pairs)
