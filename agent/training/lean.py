"""Making the checker's training step cheaper on a CPU."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import torch
from torch import nn

from agent.models.trained import fast_bfloat16


def make_lean(model: nn.Module) -> None:
    """Changes `model` for training in one thread. Its learned parameters stay as they are."""
    for module in model.modules():
        if getattr(module, "position_buckets", 0) > 0 and hasattr(module, "pos_ebd_size"):
            module.register_forward_pre_hook(_only_distances_that_occur, with_kwargs=True)
        if fast_bfloat16() and isinstance(module, nn.Linear) and not module.weight.requires_grad:
            module.to(torch.bfloat16)  # Or autocast converts it again in every step.
        if hasattr(module, "cast_input_dtype_enabled"):
            module.cast_input_dtype_enabled = False  # type: ignore[assignment]


@contextmanager
def only_top(model: nn.Module, layers: int | None) -> Iterator[None]:
    """Holds still all that lies under the top `layers`, so that no gradient goes down there."""
    learning = [(name, p) for name, p in model.named_parameters() if p.requires_grad]
    depths = [re.search(r"\.layers?\.(\d+)\.", name) for name, _ in learning]
    lowest = max((int(it[1]) + 1 for it in depths if it), default=0) - (layers or 0)
    held = [
        parameter
        for (name, parameter), depth in zip(learning, depths, strict=True)
        if layers and lowest > 0 and (int(depth[1]) < lowest if depth else "pooler" not in name)
    ]
    for parameter in held:
        parameter.requires_grad_(False)
    try:
        yield
    finally:
        for parameter in held:
            parameter.requires_grad_(True)


def _only_distances_that_occur(
    attention: Any, args: tuple[Any, ...], kwargs: dict[str, Any]
) -> tuple[tuple[Any, ...], dict[str, Any]]:
    """DeBERTa scores each token against 512 distances, and a short pair has a tenth of them."""
    middle = attention.position_buckets
    span = attention.pos_ebd_size = min(args[0].shape[1], middle)
    near = kwargs["rel_embeddings"][middle - span : middle + span]
    return args, kwargs | {"rel_embeddings": near}
