"""Writing an ONNX graph whose linear layers multiply 8-bit integers.

The runtime's own quantiser scales a whole batch by its largest value. Transformers have a few
huge activations, which then flatten all others, and one chat's text changes another's result.
Here each token has its own scale. Before rounding, the inputs are centred and evened out, and a
Hadamard rotation spreads what is still huge over its neighbours. The weights carry the inverse.
"""

import json
import math
import mmap
from collections.abc import Sequence
from contextlib import ExitStack
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
import xxhash
from numpy.typing import DTypeLike, NDArray
from onnx import helper, numpy_helper
from torch import Tensor, nn

from agent.engine.run import token_vectors

MICROSOFT = "com.microsoft"
"""The domain of the runtime's fused operators."""

_INLINE_BYTES = 2**15
_ROTATION = 64
_ROWS = 4096
"""Rows of a weight matrix that are worked on at a time, to bound the temporary copies."""
# Without VNNI, x86 adds two products in 16 bits. 2 x 255 x 64 fits; 2 x 255 x 127 would clip.
_WEIGHT_LEVELS = 64
_ACTIVATION_LEVELS = 127

Value = str | Tensor | NDArray[Any] | np.generic | list[int]
"""The name of a node's output, or a constant. An empty name leaves an optional input out."""


class UnsupportedError(Exception):
    """A base model of a shape for which no graph is written. It runs in torch instead."""


class Graph:
    def __init__(self, path: Path) -> None:
        """Large constants go to a file beside `path` as they are added, and take no memory."""
        self.notes: dict[str, Any] = {}
        """The graph's metadata."""
        self._path = path
        self._weights = path.with_suffix(".weights")
        self._weights.write_bytes(b"")
        self._seen: dict[nn.Module, Tensor] = {}
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[onnx.TensorProto] = []
        self._inputs: list[onnx.ValueInfoProto] = []
        self._outputs: list[onnx.ValueInfoProto] = []
        self._names = (f"v{number}" for number in count())

    def calibrate(self, module: nn.Module, *sample: Tensor, **options: Any) -> Any:
        """Returns `module(*sample)`, and notes how large the inputs of its linear layers are."""
        self._seen = {}

        def record(layer: nn.Module, inputs: tuple[Tensor, ...]) -> None:
            # The first call: DeBERTa goes on to put its distance vectors through the same layers.
            self._seen.setdefault(layer, inputs[0].flatten(end_dim=-2))

        with ExitStack() as hooks:
            for layer in module.modules():
                if isinstance(layer, nn.Linear):
                    hooks.enter_context(layer.register_forward_pre_hook(record))
            return module(*sample, **options)

    def input(self, name: str, dtype: DTypeLike, shape: Sequence[int | str]) -> str:
        kind = helper.np_dtype_to_tensor_dtype(np.dtype(dtype))
        self._inputs.append(helper.make_tensor_value_info(name, kind, shape))
        return name

    def output(self, name: str) -> str:
        self._outputs.append(helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, None))
        return name

    def constant(self, value: Value) -> str:
        if isinstance(value, str):
            return value
        if isinstance(value, Tensor):
            value = value.detach().numpy()
        name = self.name()
        self._constants.append(_stored(name, np.asarray(value, order="C"), self._weights))
        return name

    def op(self, kind: str, *inputs: Value, outputs: Sequence[str] = (), **settings: Any) -> str:
        """Adds a node, and gives the name of its first output."""
        outputs = outputs or [self.name()]
        names = [self.constant(value) for value in inputs]
        self._nodes.append(helper.make_node(kind, names, outputs, **settings))
        return outputs[0]

    def name(self) -> str:
        return next(self._names)

    def split(self, x: str, parts: int, axis: int) -> list[str]:
        names = [self.name() for _ in range(parts)]
        self.op("Split", x, outputs=names, axis=axis, num_outputs=parts)
        return names

    def embedded(self, table: Tensor) -> str:
        """Writes the table of token vectors beside the graph, and adds the input for its rows.

        Its file is named by what it holds, so that two graphs with one table share it.
        """
        stored = table.detach().numpy().astype(token_vectors.STORED)
        name = xxhash.xxh3_64_hexdigest(stored.data) + token_vectors.SUFFIX
        stored.tofile(self._path.with_name(name))
        self.notes[token_vectors.TABLE] = name
        return self.input(token_vectors.INPUT, np.float32, ["n", table.shape[1]])

    def layer_norm(self, x: str, norm: nn.LayerNorm) -> str:
        return self.op("LayerNormalization", x, norm.weight, norm.bias, epsilon=norm.eps)

    def linear(self, x: str, *layers: nn.Linear) -> str:
        """The outputs of `layers`, side by side, for `x` of [tokens, inputs]."""
        weight = torch.cat([layer.weight for layer in layers]) if layers[1:] else layers[0].weight
        centre, spread = _balance(self._seen[layers[0]], weight)
        bias = weight @ centre
        if layers[0].bias is not None:
            bias += torch.cat([layer.bias for layer in layers])

        inputs = weight.shape[1]
        rotation = _hadamard(math.gcd(inputs, _ROTATION))
        x = self.op("Mul", self.op("Sub", x, centre), 1 / spread)
        x = self.op("MatMul", self.op("Reshape", x, [-1, len(rotation)]), rotation)
        x = self.op("Reshape", x, [-1, inputs])
        peak = self.op("ReduceMax", self.op("Abs", x), [1])
        step, zero = np.float32(1 / _ACTIVATION_LEVELS), np.uint8(_ACTIVATION_LEVELS + 1)
        x = self.op("QuantizeLinear", self.op("Div", x, peak), step, zero)

        parts = [_quantised(rows * spread, rotation) for rows in weight.split(_ROWS)]
        levels = torch.cat([levels.T for levels, _ in parts], dim=1)
        steps = torch.cat([steps for _, steps in parts])
        y = self.op("MatMulIntegerToFloat", x, levels, step, steps, zero, domain=MICROSOFT)
        return self.op("Add", self.op("Mul", y, peak), bias)

    def save(self) -> None:
        graph = helper.make_graph(
            self._nodes, self._path.stem, self._inputs, self._outputs, self._constants
        )
        opsets = [helper.make_opsetid("", 21), helper.make_opsetid(MICROSOFT, 1)]
        model = helper.make_model(graph, opset_imports=opsets, ir_version=10)
        helper.set_model_props(model, {key: json.dumps(it) for key, it in self.notes.items()})
        onnx.save_model(model, self._path)


def _stored(name: str, array: NDArray[Any], path: Path) -> onnx.TensorProto:
    """A large array goes straight to `path`: inside the graph it would be copied three times."""
    if array.nbytes < _INLINE_BYTES:
        return numpy_helper.from_array(array, name)
    kind = helper.np_dtype_to_tensor_dtype(array.dtype)
    tensor = onnx.TensorProto(name=name, data_type=kind, dims=array.shape)
    tensor.data_location = onnx.TensorProto.EXTERNAL
    with path.open("ab") as file:
        file.write(bytes(-file.tell() % mmap.PAGESIZE))
        place = {"location": path.name, "offset": file.tell(), "length": file.write(array.data)}
    for key, value in place.items():
        tensor.external_data.add(key=key, value=str(value))
    return tensor


def _quantised(weight: Tensor, rotation: Tensor) -> tuple[Tensor, Tensor]:
    """Rotates and rounds rows of weights. Returns their 8-bit levels, and each row's step."""
    weight = (weight.reshape(-1, len(rotation)) @ rotation).reshape(weight.shape)
    steps = weight.abs().amax(1).clamp(min=1e-12) / _WEIGHT_LEVELS
    return (weight / steps[:, None]).round().to(torch.int8), steps


def _balance(seen: Tensor, weight: Tensor) -> tuple[Tensor, Tensor]:
    """What to subtract from each input and divide it by, for the least rounding error.

    That error grows with the product of the inputs' and the weights' norms, which is least
    when each input is as large as its column of weights.
    """
    centre = seen.median(0).values
    # Each token counts alike, since each has its own scale.
    power = nn.functional.normalize(seen - centre).square().mean(0)
    columns = sum(rows.square().sum(0) for rows in weight.split(_ROWS)) / torch.tensor(len(weight))
    # The floors are for inputs that the sample happened to leave silent.
    ratio = (power + 0.3 * power.mean()) / (columns + 0.01 * columns.mean() + 1e-20)
    return centre, (ratio + 1e-20) ** 0.25


def _hadamard(size: int) -> Tensor:
    """An orthogonal matrix whose entries are all equally large. `size` is a power of two."""
    matrix = torch.ones(1, 1)
    while len(matrix) < size:
        matrix = torch.kron(torch.tensor([[1.0, 1.0], [1.0, -1.0]]), matrix)
    return matrix / math.sqrt(size)
