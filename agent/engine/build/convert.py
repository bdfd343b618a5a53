"""The process that `cache` starts, which writes a model's 8-bit graphs."""

import signal
import sys
from contextlib import suppress
from pathlib import Path

import torch

from agent.engine.build.bert import write_reader, write_tower
from agent.engine.build.cache import FAILURE
from agent.engine.build.graph import UnsupportedError
from agent.engine.build.llama import write_llama
from agent.engine.build.sample import chat_sample, marker_sample, pairs_sample, tuned_sample
from agent.generation.markers.sequence import Sequences
from agent.generation.tuned.sequence import ChatSequences, is_tuned
from agent.models.base import Base
from agent.models.downloads import discard_damaged_weights, with_base
from agent.models.trained import SETTINGS, Trained
from agent.protocols import ModelError


@torch.no_grad()
def convert(role: str, model: Trained | Base, folder: Path) -> None:
    """Writes nothing for a base that has no graph. Each role imports only what it needs."""
    with suppress(UnsupportedError):
        if isinstance(model, Base):
            from agent.generation.instruct.local import ChatTemplate
            from agent.models.causal import LazyModel

            sample, lazy = chat_sample(ChatTemplate(model).encode), LazyModel(model)
            write_llama(folder / "generator.onnx", lazy.model, sample, lazy.load)
        elif role == "generator" and is_tuned(model):
            from agent.models.tuned import LazyTuned

            sample, tuned = tuned_sample(ChatSequences.of(model)), LazyTuned(model)
            write_llama(folder / "generator.onnx", tuned.model, sample, tuned.load, tuned.adapter())
        elif role == "generator":
            from agent.models.causal import merged_model

            merged = merged_model(model)
            write_llama(folder / "generator.onnx", merged, marker_sample(Sequences.of(model)))
        elif role == "checker":
            from agent.consistency.kvbert import merged_reader

            reader = merged_reader(model)
            write_reader(folder / "reader.onnx", reader, pairs_sample(model.tokenizer()))
        else:
            from agent.retrieval.towers import merged_tower

            for side in ("context", "candidate"):
                tower = merged_tower(model, side)
                write_tower(folder / f"{side}.onnx", tower, pairs_sample(model.tokenizer()))
                del tower


def main(role: str, source: str, target: str) -> None:
    """`source` is a trained model's folder, or an instruction model."""
    model = Trained(source) if Path(source, SETTINGS).exists() else Base.named(source)
    base, folder = model.base if isinstance(model, Trained) else model, Path(target)
    try:
        discard_damaged_weights(base)
        with_base(base, lambda: convert(role, model, folder))
    except ModelError as error:
        (folder / FAILURE).write_text(str(error), "utf-8")
        sys.exit(1)


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C ends it without a traceback.
    main(*sys.argv[1:])
