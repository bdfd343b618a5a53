"""The causal model in torch: for training, for conversion and for GPUs."""

from collections.abc import Sequence
from threading import Lock
from typing import Any

import torch
from accelerate import init_empty_weights
from safetensors import safe_open
from torch import nn
from torch.nn.functional import cross_entropy
from transformers import AutoConfig, AutoModelForCausalLM

from agent import deadline
from agent.generation.completion import TOP_P, Completion
from agent.generation.markers.sequence import IGNORED, MARKERS, Example
from agent.models.adapters import merged, with_adapter
from agent.models.base import Base
from agent.models.batches import padded
from agent.models.downloads import weight_files
from agent.models.trained import Trained, device


def marker_model(trained: Trained) -> Any:
    """The base with rows for the markers and an untrained adapter."""
    model: Any = trained.base.load(AutoModelForCausalLM, dtype=torch.float32)
    first = trained.settings["first_marker"]
    rows = list(range(first, first + len(MARKERS)))
    model.resize_token_embeddings(rows[-1] + 1, mean_resizing=False)
    inputs, outputs = model.get_input_embeddings().weight, model.get_output_embeddings().weight
    with torch.no_grad():
        # Near the end-of-text token, which is also a boundary, yet apart from each other.
        noise = torch.randn(len(rows), inputs.shape[1], generator=torch.Generator().manual_seed(0))
        for table in (outputs, inputs):
            table[first:] = table[trained.settings["eos"]] / 2 + noise * table[:first].std() / 2
    return with_adapter(model, trained.settings["rank"], token_rows=rows)


def merged_model(trained: Trained) -> Any:
    model = marker_model(trained)
    trained.restore("generator", model)
    return merged(model).eval()


def whole_model(base: Base) -> Any:
    dtype = torch.float32 if device().type == "cpu" else torch.bfloat16
    return base.load(AutoModelForCausalLM, dtype=dtype).eval()


class LazyModel:
    """A causal model whose weights stay on disk until `load` is called for one of its modules."""

    def __init__(self, base: Base) -> None:
        with init_empty_weights():
            self.model: Any = AutoModelForCausalLM.from_config(base.load(AutoConfig)).eval()
        self._names = {module: name for name, module in self.model.named_modules()}
        if self.model.config.tie_word_embeddings:
            inputs, outputs = self.model.get_input_embeddings(), self.model.get_output_embeddings()
            self._names[outputs] = self._names[inputs]
        self._base = base

    def load(self, module: nn.Module) -> None:
        prefix, wanted, tensors = f"{self._names[module]}.", module.state_dict(), {}
        for path in weight_files(self._base):
            # Opened anew each time, or all the pages that were ever read would stay resident.
            with safe_open(path, "pt") as file:
                for name in set(file.keys()) & {prefix + name for name in wanted}:
                    tensors[name.removeprefix(prefix)] = file.get_tensor(name).float()
        module.load_state_dict(tensors, assign=True)


def losses(model: Any, examples: Sequence[Example]) -> torch.Tensor:
    """The cross-entropy of each labelled token, in order."""
    ids = padded([example.ids for example in examples]).to(model.device)
    labels = padded([example.labels for example in examples], IGNORED).to(model.device)[:, 1:]
    # Padding is on the right, where a causal model can't see it, so there is no mask.
    # Most positions have no label: projecting only the others onto the vocabulary saves memory.
    states = model.get_decoder()(input_ids=ids, use_cache=False).last_hidden_state[:, :-1]
    logits = model.get_output_embeddings()(states[labels != IGNORED])
    return cross_entropy(logits.float(), labels[labels != IGNORED], reduction="none")


class TorchCompleter:
    def __init__(self, model: Any) -> None:
        self.model = model.to(device(), torch.bfloat16 if device().type == "cuda" else None)
        self._lock = Lock()

    def complete(self, request: Completion) -> list[list[int]]:
        sampling = request.sampling
        if sampling.beams:
            search: dict[str, Any] = {"num_beams": sampling.count, "do_sample": False}
        elif sampling.temperature:
            search = {"do_sample": True, "temperature": sampling.temperature, "top_p": TOP_P}
        else:
            search = {"do_sample": False}
        rows = sampling.count if sampling.beams or sampling.temperature else 1
        ids = torch.tensor([request.ids], device=self.model.device)
        with self._lock:  # `generate` draws from torch's one global generator.
            deadline.check()
            torch.manual_seed(sampling.seed)
            output = self.model.generate(
                ids,
                attention_mask=torch.ones_like(ids),
                max_new_tokens=request.limit,
                eos_token_id=sorted(request.stop),
                pad_token_id=min(request.stop),
                num_return_sequences=rows,
                suppress_tokens=list(request.barred) or None,
                max_time=deadline.remaining(),
                **search,
            )
        deadline.check()
        continuations = [_until(row, request.stop) for row in output[:, ids.shape[1] :].tolist()]
        return continuations * (sampling.count // rows)

    @torch.inference_mode()
    def logits(
        self, ids: Sequence[int], tokens: Sequence[int], lasting: int | None = None
    ) -> list[float]:
        prompt = torch.tensor([ids], device=self.model.device)
        with self._lock:
            deadline.check()
            output = self.model(input_ids=prompt, logits_to_keep=1, use_cache=False)
        return list(output.logits[0, -1, list(tokens)].float().tolist())

    def read_ahead(self, openings: Sequence[Sequence[int]]) -> None:
        """Does nothing: here every prompt is read from its start."""

    @torch.inference_mode()
    def losses(self, examples: Sequence[Example]) -> torch.Tensor:
        return losses(self.model, examples)


def _until(ids: list[int], stop: frozenset[int]) -> list[int]:
    return ids[: next((i + 1 for i, id_ in enumerate(ids) if id_ in stop), None)]
