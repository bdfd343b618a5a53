"""The retriever's towers and the checker's reader as graphs, for BERT and DeBERTa-v3 bases.

A batch comes packed, as one run of tokens with no padding. Only attention sees it in rows.
"""

from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor

from agent.consistency.checker import MAX_TOKENS
from agent.engine.build.graph import MICROSOFT, Graph, UnsupportedError


def write_tower(path: Path, tower: Any, sample: Tensor) -> None:
    transformer, pooling, *rest = tower.model
    if rest or pooling.pooling_mode != "mean":
        raise UnsupportedError("pooling other than the mean")
    graph = Graph(path)
    graph.calibrate(tower, sample, torch.ones_like(sample))
    stack = _Stack(graph, transformer.model)
    x = graph.op("Gather", stack.states(), stack.rows)
    vectors = graph.op(
        "Einsum", graph.op("LpNormalization", stack.mask, p=1), x, equation="bt,btd->bd"
    )
    if tower.unit_length:
        vectors = graph.op("LpNormalization", vectors, p=2)
    graph.op("Identity", vectors, outputs=[graph.output("vectors")])
    graph.save()


def write_reader(path: Path, reader: Any, sample: Tensor) -> None:
    model = reader.model
    graph = Graph(path)
    graph.calibrate(reader, sample, torch.ones_like(sample), 0 * sample, 0 * sample)
    stack = _Stack(graph, model.base_model)
    pair_types = graph.op("Gather", reader.pair_types.weight, graph.input("pairs", np.int64, ["n"]))
    first = stack.states(pair_types, first_only=True)
    pooler, squash = (model.pooler, "Gelu") if stack.relative else (model.bert.pooler, "Tanh")
    pooled = graph.op("Gemm", first, pooler.dense.weight, pooler.dense.bias, transB=1)
    graph.op(squash, pooled, outputs=[graph.output("vectors")])
    graph.save()


class _Stack:
    """Embeddings and layers. `rows` says where each padded place's token is in the packed run,
    and `places` where each packed token is among the padded places.
    """

    def __init__(self, graph: Graph, body: Any) -> None:
        self._body = body
        self.relative = _is_deberta_v3(body.config)
        if body.config.hidden_act != "gelu" or not (
            self.relative or body.config.model_type == "bert"
        ):
            raise UnsupportedError(body.config.model_type)
        self._heads = body.config.num_attention_heads
        self._graph = graph
        self._segments = graph.input("segments", np.int64, ["n"])
        self._places = graph.input("places", np.int64, ["n"])
        self.rows = graph.input("rows", np.int64, ["batch", "tokens"])
        self.mask = graph.input("mask", np.float32, ["batch", "tokens"])
        self._length = graph.op("Shape", self.mask, start=1)
        self._padding = graph.op("Unsqueeze", graph.op("Log", self.mask), [1, 2])
        if self.relative:
            self._near, self._offsets = self._distances()

    def states(self, extra: str | None = None, *, first_only: bool = False) -> str:
        """-> [tokens, size], or with `first_only` [batch, size]"""
        graph, layers = self._graph, self._body.encoder.layer
        x = self._embed(extra)
        for layer in layers:
            mixed = self._attend(x, layer.attention.self)
            if first_only and layer is layers[-1]:
                first = graph.op("Gather", self.rows, np.int64(0), axis=1)
                x, mixed = graph.op("Gather", x, first), graph.op("Gather", mixed, first)
            x = self._add_norm(x, mixed, layer.attention.output)
            wide = graph.op("Gelu", graph.linear(x, layer.intermediate.dense))
            x = self._add_norm(x, wide, layer.output)
        return x

    def _embed(self, extra: str | None) -> str:
        graph, tables = self._graph, self._body.embeddings
        parts = [graph.embedded(tables.word_embeddings.weight), *filter(None, [extra])]
        if not self.relative:
            positions = graph.op("Mod", self._places, self._length)
            parts.append(graph.op("Gather", tables.position_embeddings.weight, positions))
            parts.append(graph.op("Gather", tables.token_type_embeddings.weight, self._segments))
        return graph.layer_norm(graph.op("Sum", *parts), tables.LayerNorm)

    def _add_norm(self, x: str, update: str, output: Any) -> str:
        update = self._graph.linear(update, output.dense)
        return self._graph.layer_norm(self._graph.op("Add", x, update), output.LayerNorm)

    def _attend(self, x: str, own: Any) -> str:
        graph, size = self._graph, self._body.config.hidden_size
        suffix = "_proj" if self.relative else ""
        layers = [getattr(own, name + suffix) for name in ("query", "key", "value")]
        qkv = graph.op("Gather", graph.linear(x, *layers), self.rows)
        qkv = graph.op("Reshape", qkv, [0, 0, 3 * self._heads, -1])
        q, k, v = graph.split(graph.op("Transpose", qkv, perm=[0, 2, 1, 3]), 3, axis=1)
        terms = [self._dots(q, k)]
        if self.relative:
            by_key = graph.op("Transpose", self._by_distance(k, layers[0], 1), perm=[0, 1, 3, 2])
            terms += [self._by_distance(q, layers[1], -1), by_key]
        scale = np.float32((len(terms) * size / self._heads) ** -0.5)
        scores = graph.op("Add", graph.op("Mul", graph.op("Sum", *terms), scale), self._padding)
        mixed = graph.op("MatMul", graph.op("Softmax", scores), v)
        mixed = graph.op("Reshape", graph.op("Transpose", mixed, perm=[0, 2, 1, 3]), [-1, size])
        return graph.op("Gather", mixed, self._places)

    def _dots(self, a: str, b: str) -> str:
        return self._graph.op("FusedMatMul", a, b, transB=1, domain=MICROSOFT)

    def _distances(self) -> tuple[str, str]:
        """The distances that occur in the batch, as rows of a table of all; and for each pair of
        places, [batch, heads, tokens, tokens], which of those rows is theirs.
        """
        graph, one = self._graph, np.int64(1)
        length = graph.op("Squeeze", self._length)
        near = graph.op("Range", graph.op("Sub", one, length), length, one)
        places = graph.op("Range", np.int64(0), length, one)
        offsets = graph.op("Sub", places, graph.op("Unsqueeze", places, [1]))
        offsets = graph.op("Add", offsets, graph.op("Sub", length, one))
        shape = graph.op("Concat", graph.op("Shape", self.mask, end=1), [self._heads, 1, 1], axis=0)
        return graph.op("Add", near, np.int64(MAX_TOKENS)), graph.op("Expand", offsets, shape)

    def _by_distance(self, x: str, project: Any, sign: int) -> str:
        """Each token's score for its distance to each other token.

        torch projects all 512 distances in every call. They never change, so that is done here.
        """
        table: Tensor = project(self._distance_vectors(sign)).unflatten(1, (self._heads, -1))
        near = self._graph.op("Gather", table.transpose(0, 1), self._near, axis=1)
        return self._graph.op("GatherElements", self._dots(x, near), self._offsets, axis=3)

    def _distance_vectors(self, sign: int) -> Tensor:
        encoder = self._body.encoder
        buckets = encoder.get_rel_pos(torch.empty(MAX_TOKENS + 1, 1))[0]
        signed = sign * torch.cat([buckets[0, 1:].flip(0), buckets[:, 0]])
        vectors: Tensor = encoder.get_rel_embedding()[signed + encoder.position_buckets]
        return vectors


def _is_deberta_v3(config: Any) -> bool:
    shape = {
        "model_type": "deberta-v2",
        "relative_attention": True,
        "share_att_key": True,
        "position_biased_input": False,
        "position_buckets": 256,
        "type_vocab_size": 0,
        "pooler_hidden_act": "gelu",
    }
    return (
        all(getattr(config, key, None) == value for key, value in shape.items())
        and set(config.pos_att_type) == {"c2p", "p2c"}
        and not getattr(config, "conv_kernel_size", 0)
    )
