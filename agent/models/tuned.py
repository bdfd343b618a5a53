"""A tuned instruction model in torch: with its adapter for training, and merged for serving."""

from collections.abc import Mapping
from typing import Any

import torch
from peft import LoraConfig, get_peft_model
from safetensors.torch import load_file
from torch import nn
from transformers import AutoModelForCausalLM

from agent.generation.tuned.sequence import NOTES, ChatSequences
from agent.models.activated import ActivatedAdapter, Factors
from agent.models.causal import LazyModel
from agent.models.trained import Trained, device

PART = "generator"
_SCALE = 2
"""LoRA's alpha over its rank."""


class Tunable(nn.Module):
    """The base with an adapter on its upper layers.

    The markers' embeddings are fixed, so no gradient has to pass through the lower layers.
    """

    def __init__(self, trained: Trained, dtype: torch.dtype) -> None:
        super().__init__()
        base = trained.base.load(
            AutoModelForCausalLM, dtype=dtype, attn_implementation=_attention()
        )
        _embed_markers(base.get_input_embeddings(), ChatSequences.of(trained))
        self.adapted = get_peft_model(base, _lora(base, trained.settings, r"\w+"))

    @torch.no_grad()
    def start_from(self, start: Trained) -> None:
        """Takes the weights with which `start` is served, which are those at its strength."""
        start.restore(PART, self)
        for name, weight in self.named_parameters():
            if ".lora_B." in name:
                weight.mul_(start.settings["strength"])


class NoteTaker(nn.Module):
    """The tuned model as it is served, with the adapter for notes on top.

    That adapter changes only what a token looks for and what it adds, to keep its file small.
    """

    def __init__(self, trained: Trained, dtype: torch.dtype, *, activated: bool = False) -> None:
        super().__init__()
        model = _merged(trained, dtype)
        config = _lora(model, trained.settings[NOTES], "(q|o|down)")
        if activated:
            config.task_type = "CAUSAL_LM"
            config.alora_invocation_tokens = [ChatSequences.of(trained).note]
        else:
            model.set_attn_implementation(_attention() or "sdpa")
        self.adapted = get_peft_model(model, config)


class LazyTuned(LazyModel):
    """Merges what was learned into each module as it is loaded, at the model's `strength`."""

    def __init__(self, trained: Trained) -> None:
        super().__init__(trained.base)
        self._sequences = ChatSequences.of(trained)
        self._trained = trained
        self._strength = trained.settings["strength"]
        self._learned = load_file(trained.folder / f"{PART}.safetensors")

    @torch.no_grad()
    def load(self, module: nn.Module) -> None:
        super().load(module)
        if module is self.model.get_input_embeddings():
            _embed_markers(module, self._sequences)
        for name, part in module.named_modules(prefix=self._names[module]):
            if factors := _factors(self._learned, name):
                down, up = factors
                part.get_parameter("weight").addmm_(up, down, alpha=self._strength)

    def notes(self) -> ActivatedAdapter | None:
        if NOTES not in self._trained.settings:
            return None
        learned = load_file(self._trained.folder / f"{NOTES}.safetensors")
        found = {module: _factors(learned, name) for module, name in self._names.items()}
        return ActivatedAdapter(self._sequences.note, {at: it for at, it in found.items() if it})


def served_model(trained: Trained) -> Any:
    dtype = torch.float32 if device().type == "cpu" else torch.bfloat16
    if NOTES not in trained.settings:
        return _merged(trained, dtype)
    model = NoteTaker(trained, dtype, activated=True)
    trained.restore(NOTES, model)
    return model.adapted.eval()


def _merged(trained: Trained, dtype: torch.dtype) -> Any:
    lazy = LazyTuned(trained)
    body = lazy.model.base_model
    for module in (body.embed_tokens, *body.layers, body.norm, lazy.model.lm_head):
        lazy.load(module)
        module.to(dtype)
    return lazy.model


def _lora(model: Any, shape: Mapping[str, Any], projections: str) -> LoraConfig:
    """`shape` gives the `rank`, and how many top `layers` to adapt."""
    rank, layers = shape["rank"], model.config.num_hidden_layers
    upper = "|".join(map(str, range(max(0, layers - shape["layers"]), layers)))
    targets = rf".*\.({upper})\..*\.{projections}_proj"
    return LoraConfig(r=rank, lora_alpha=_SCALE * rank, target_modules=targets)


def _factors(learned: Mapping[str, torch.Tensor], layer: str) -> Factors | None:
    down, up = (f"adapted.base_model.model.{layer}.lora_{it}.default.weight" for it in "AB")
    return (learned[down].float(), _SCALE * learned[up].float()) if down in learned else None


def _attention() -> str | None:
    """On a CPU, the fused attention has no fast backward pass in bfloat16."""
    return "eager" if device().type == "cpu" else None


@torch.no_grad()
def _embed_markers(embeddings: nn.Module, sequences: ChatSequences) -> None:
    table = embeddings.get_parameter("weight")
    for marker, word in zip(sequences.markers, sequences.marker_words(), strict=True):
        table[marker] = table[word].mean(0)
