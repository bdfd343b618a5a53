"""An instruction model with the markers, and with the adapter that [note] activates."""

from collections.abc import Mapping
from typing import Any

import torch
from peft import LoraConfig, get_peft_model
from safetensors.torch import load_file
from torch import nn
from transformers import AutoModelForCausalLM

from agent.generation.tuned.sequence import ChatSequences
from agent.models.activated import ActivatedAdapter, Factors
from agent.models.causal import LazyModel
from agent.models.trained import Trained, device

PART = "generator"
_SCALE = 2
"""LoRA's alpha over its rank."""


class Tuned(nn.Module):
    """The base with an adapter on its top `layers`, so that no gradient passes the lower ones.

    The adapter changes only what a token looks for and what it adds, to keep its file small.
    Unless it is `activated`, it acts on all tokens, and training switches it off for the talk.
    """

    def __init__(self, trained: Trained, dtype: torch.dtype, *, activated: bool = False) -> None:
        super().__init__()
        # On a CPU, the fused attention has no fast backward pass in bfloat16.
        attention = "eager" if device().type == "cpu" and not activated else None
        base = trained.base.load(AutoModelForCausalLM, dtype=dtype, attn_implementation=attention)
        sequences, rank = ChatSequences.of(trained), trained.settings["rank"]
        _embed_markers(base.get_input_embeddings(), sequences)
        layers = range(base.config.num_hidden_layers)[-trained.settings["layers"] :]
        targets = rf".*\.({'|'.join(map(str, layers))})\..*\.(q|o|down)_proj"
        config = LoraConfig(r=rank, lora_alpha=_SCALE * rank, target_modules=targets)
        if activated:
            config.task_type, config.alora_invocation_tokens = "CAUSAL_LM", [sequences.note]
        self.adapted = get_peft_model(base, config)


class LazyTuned(LazyModel):
    """The base and its adapter apart, for the engine."""

    def __init__(self, trained: Trained) -> None:
        super().__init__(trained.base)
        self._sequences = ChatSequences.of(trained)
        self._learned = load_file(trained.folder / f"{PART}.safetensors")

    def load(self, module: nn.Module) -> None:
        super().load(module)
        if module is self.model.get_input_embeddings():
            _embed_markers(module, self._sequences)

    def adapter(self) -> ActivatedAdapter:
        found = {module: _factors(self._learned, name) for module, name in self._names.items()}
        return ActivatedAdapter(self._sequences.note, {at: it for at, it in found.items() if it})


def served_model(trained: Trained) -> Any:
    dtype = torch.float32 if device().type == "cpu" else torch.bfloat16
    model = Tuned(trained, dtype, activated=True)
    trained.restore(PART, model)
    return model.adapted.eval()


def _factors(learned: Mapping[str, torch.Tensor], layer: str) -> Factors | None:
    down, up = (f"adapted.base_model.model.{layer}.lora_{it}.default.weight" for it in "AB")
    return (learned[down].float(), _SCALE * learned[up].float()) if down in learned else None


@torch.no_grad()
def _embed_markers(embeddings: nn.Module, sequences: ChatSequences) -> None:
    table = embeddings.get_parameter("weight")
    for marker, word in zip(sequences.markers, sequences.marker_words(), strict=True):
        table[marker] = table[word].mean(0)
