"""A Llama-shaped model as a graph that computes in key-value buffers which the caller owns."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import nn

from agent.engine.build.graph import MICROSOFT, Graph, UnsupportedError
from agent.engine.run.decoder import ACTIVATOR, CONTEXT, FREQUENCIES, GROUPS
from agent.models.activated import ActivatedAdapter
from agent.models.downloads import ProgressBar

SHAPES = ("llama", "mistral", "qwen2", "smollm3")
"""The values of `model_type` whose layers are all of the shape that is written here."""


def write_llama(
    path: Path,
    model: Any,
    sample: torch.Tensor,
    load: Callable[[nn.Module], None] | None = None,
    adapter: ActivatedAdapter | None = None,
) -> None:
    """Writes a graph that takes tokens' vectors and gives the logits after the `wanted` ones.

    The first `steps` tokens each go on a sequence of their own, and the rest on one more sequence.
    `model` is used up a layer at a time. If its weights are still on disk, `load` reads those of
    one module, so that no more than a layer is ever in memory.
    """
    config, body = model.config, model.base_model
    if not _is_supported(config):
        raise UnsupportedError(config.model_type)
    layers = ProgressBar(body.layers, "Converting", unit="layer") if load else body.layers
    load = load or (lambda _: None)
    load(body.embed_tokens)
    graph = Graph(path)
    x, states = graph.embedded(body.embed_tokens.weight), body.embed_tokens(sample)
    wanted = graph.input("wanted", np.int64, ["wanted"])
    adapted = graph.input("adapted", np.float32, ["n", 1]) if adapter else ""
    attend = _Attention(graph, model, x)
    angles = body.rotary_emb(states, torch.arange(sample.shape[1])[None])
    body.embed_tokens = None
    is_rotary = [bool(getattr(layer.self_attn, "use_rope", True)) for layer in body.layers]

    def linear(x: str, *linears: Any) -> str:
        y = graph.linear(x, *linears)
        if not (adapter and (factors := adapter.factors_of(linears))):
            return y
        down, up = factors
        low = graph.op("Mul", graph.op("Gemm", x, down, transB=1), adapted)
        return graph.op("Gemm", low, up.T, y)

    def normed_linear(x: str, norm: Any, *linears: Any) -> str:
        x = graph.op("SimplifiedLayerNormalization", x, norm.weight, epsilon=config.rms_norm_eps)
        return linear(x, *linears)

    for number, layer in enumerate(layers):
        load(layer)
        states = graph.calibrate(layer, states, position_embeddings=angles)
        own, mlp = layer.self_attn, layer.mlp
        qkv = normed_linear(x, layer.input_layernorm, own.q_proj, own.k_proj, own.v_proj)
        mixed = attend(qkv, number, rotary=is_rotary[number])
        if layer is body.layers[-1]:
            x, mixed = graph.op("Gather", x, wanted), graph.op("Gather", mixed, wanted)
            adapted = adapted and graph.op("Gather", adapted, wanted)
        x = graph.op("Add", x, linear(mixed, own.o_proj))
        both = normed_linear(x, layer.post_attention_layernorm, mlp.gate_proj, mlp.up_proj)
        gate, up = graph.split(both, 2, axis=1)
        silu = graph.op("QuickGelu", gate, alpha=1.0, domain=MICROSOFT)
        x = graph.op("Add", x, linear(graph.op("Mul", silu, up), mlp.down_proj))
        layer.to("meta")
    load(body.norm)
    load(model.lm_head)
    graph.calibrate(model.lm_head, body.norm(states))
    logits = normed_linear(x, body.norm, model.lm_head)
    graph.op("Identity", logits, outputs=[graph.output("logits")])
    graph.notes[FREQUENCIES] = [(body.rotary_emb.inv_freq * it).tolist() for it in is_rotary]
    graph.notes[ACTIVATOR] = adapter and adapter.token
    graph.save()


def _is_supported(config: Any) -> bool:
    return (
        config.model_type in SHAPES
        and config.hidden_act == "silu"
        and _head_size(config) % 16 == 0
        and (getattr(config, "sliding_window", None) or CONTEXT) >= CONTEXT
        and not getattr(config, "quantization_config", None)
    )


def _head_size(config: Any) -> int:
    size: int = getattr(config, "head_dim", 0) or config.hidden_size // config.num_attention_heads
    return size


class _Attention:
    """Adds attention in two groups: the operator takes many rows of one token, or one of many."""

    def __init__(self, graph: Graph, model: Any, embedded: str) -> None:
        self._graph, self._config = graph, model.config
        self._steps = graph.input("steps", np.int64, [1])
        self._last = {group: graph.input(f"last.{group}", np.int32, [group]) for group in GROUPS}
        self._longest = {
            group: graph.op("Add", graph.op("ReduceMax", last, keepdims=0), np.int32(1))
            for group, last in self._last.items()
        }
        # Attention can't take no rows. With no steps it gets one, whose result is dropped.
        self._rows = graph.op("Max", self._steps, [1])
        self._tokens = graph.op("Shape", embedded, end=1)
        angles = model.base_model.rotary_emb(torch.zeros(1), torch.arange(CONTEXT)[None])
        half = _head_size(self._config) // 2
        self._cos_and_sin = [graph.constant(table[0, :, :half]) for table in angles]

    def __call__(self, qkv: str, number: int, *, rotary: bool) -> str:
        graph = self._graph
        short = graph.op("Unsqueeze", graph.op("Slice", qkv, [0], self._rows), [1])
        long = graph.op("Unsqueeze", graph.op("Slice", qkv, self._steps, self._tokens), [0])
        short = self._attend("short", short, number, rotary)
        long = self._attend("long", long, number, rotary)
        return graph.op("Concat", graph.op("Slice", short, [0], self._steps), long, axis=0)

    def _attend(self, group: str, qkv: str, number: int, rotary: bool) -> str:
        graph, config = self._graph, self._config
        shape = [group, config.num_key_value_heads, CONTEXT, _head_size(config)]
        past = [graph.input(f"past.{group}.{number}.{part}", np.float32, shape) for part in "kv"]
        present = [graph.output(f"present.{group}.{number}.{part}") for part in "kv"]
        mixed = graph.op(
            "GroupQueryAttention",
            *(qkv, "", "", *past, self._last[group], self._longest[group], *self._cos_and_sin),
            outputs=[graph.name(), *present],
            domain=MICROSOFT,
            num_heads=config.num_attention_heads,
            kv_num_heads=config.num_key_value_heads,
            do_rotary=int(rotary),
        )
        return graph.op("Flatten", mixed, axis=2)
