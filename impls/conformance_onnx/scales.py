"""Reads the scales of an int8 graph, in its QDQ form or its operator form, and gives its tensors as real numbers."""

import math
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace

import numpy as np
import onnx

from conformance import InputError
from conformance.layers.tolerance import largest
from conformance.model.locate.quantized import Quantized, root_mean_square
from conformance.schema.blobs import Array

_PRODUCTS = ("Conv", "ConvTranspose", "Gemm", "MatMul")
_SUMS = ("Add", "Sub", "Sum")
_BINARY = (*_PRODUCTS, "Add", "Mul")
_DYNAMIC = ("DynamicQuantizeLinear", "DynamicQuantizeMatMul", "ConvInteger", "MatMulInteger", "MatMulIntegerToFloat")
Grid = tuple[Array, Array]  # A scale and a zero point.


def is_quantized(nodes: Sequence[onnx.NodeProto]) -> bool:
    """Whether a graph computes in integers with fixed scales. One that finds its scales as it runs is bad input."""
    if dynamic := [node.op_type for node in nodes if node.op_type in _DYNAMIC]:
        cause = f"the graph is quantised dynamically ({dynamic[0]}), so it has no scales to hold it to"
        raise InputError(f"{cause}; quantise it statically, or verify the float graph that it was made from")
    return any(node.op_type == "DequantizeLinear" or _is_integer_operator(node) for node in nodes)


def _is_integer_operator(node: onnx.NodeProto) -> bool:
    return bool(node.op_type.startswith("QLinear") or node.op_type == "QGemm")


def _plain_operator(node: onnx.NodeProto) -> str:
    return "Gemm" if node.op_type == "QGemm" else str(node.op_type.removeprefix("QLinear"))


def _quantized_inputs(node: onnx.NodeProto) -> Sequence[int]:
    """The positions of the inputs that hold integers. By the specifications, a scale and a zero point follow each."""
    if node.op_type == "DequantizeLinear":
        return [0]
    if node.op_type == "QLinearConcat":  # The result's scale and zero point come first.
        return range(2, len(node.input), 3)
    if node.op_type == "QLinearWhere":  # The condition comes first.
        return [1, 4]
    return [0, 3] if _plain_operator(node) in _BINARY else [0]


class Scales:
    """`constant` gives a stored tensor by its name, or None. `computed` names those that follow from the inputs."""

    def __init__(
        self, nodes: Sequence[onnx.NodeProto], constant: Callable[[str], Array | None], computed: Collection[str]
    ) -> None:
        self._constant, self._computed = constant, computed
        self._makers = {name: node for node in nodes for name in node.output}
        self._grids: dict[str, Grid] = {}  # For the tensors of integers, as their readers take them.
        readers: dict[str, set[str]] = {}
        for node in reversed(nodes):
            self._read_grids(node)
            for name in node.input:
                readers.setdefault(name, set()).add(node.op_type)
        # The layers that follow read the rounded values, so those are the port's version of a top.
        self._hidden = {name for name, kinds in readers.items() if kinds == {"QuantizeLinear"}}

    def _read_grids(self, node: onnx.NodeProto) -> None:
        """A scale follows its tensor among the reader's inputs. An operator such as MaxPool passes its grid back."""
        names = [*node.input, "", ""]
        if node.op_type == "DequantizeLinear" or _is_integer_operator(node):
            for index in _quantized_inputs(node):
                name, scale, zero = names[index], self._constant(names[index + 1]), self._constant(names[index + 2])
                if name and scale is not None and scale.dtype.kind == "f":
                    self._grids.setdefault(name, (scale.astype(np.float32), np.zeros(()) if zero is None else zero))
        elif node.op_type != "QuantizeLinear" and node.output[0] in self._grids:
            for name in node.input:
                if name in self._computed:
                    self._grids.setdefault(name, self._grids[node.output[0]])

    def read(
        self, tensors: Mapping[str, Array], outputs: Collection[str]
    ) -> tuple[dict[str, Array], dict[str, Quantized]]:
        """A run's tensors as real numbers, and what is known of the rounding in each."""
        real, ranges = self._dequantize(tensors)
        known: dict[str, Quantized] = {}
        for name in tensors:
            node = self._makers.get(name)
            if node is None:
                known[name] = ranges.get(name, Quantized())
            elif node.op_type == "DequantizeLinear" and node.input[0] in known:
                known[name] = known[node.input[0]]
            elif node.op_type == "QuantizeLinear" and node.input[0] in known:
                before, grid = known[node.input[0]], ranges.get(name, Quantized())
                noise = math.hypot(before.noise, before.step / math.sqrt(12))
                known[name] = replace(
                    grid, noise=noise, worst_noise=before.worst_noise + before.step / 6, gains=before.gains
                )
            else:
                known[name] = self._with_noise(node, real, ranges.get(name, Quantized()), name)
        shown = [name for name in tensors if name not in self._hidden or name in outputs]
        return {name: real[name] for name in shown}, {name: known[name] for name in shown}

    def _dequantize(self, tensors: Mapping[str, Array]) -> tuple[dict[str, Array], dict[str, Quantized]]:
        """The tensors with real numbers in place of integers, and the step and the range of each of those."""
        real, ranges = dict(tensors), dict[str, Quantized]()
        for name, values in tensors.items():
            scale, zero = self._grids.get(name, (np.zeros(0), np.zeros(0)))
            if values.dtype.kind in "iu" and values.itemsize <= 2 and scale.size == 1:
                step, limits = float(scale.item()), np.iinfo(values.dtype)
                real[name] = (values.astype(np.float32) - np.float32(zero.item())) * np.float32(step)
                ranges[name] = Quantized(step, (limits.min - zero.item()) * step, (limits.max - zero.item()) * step)
        return real, ranges

    def _with_noise(self, node: onnx.NodeProto, real: Mapping[str, Array], grid: Quantized, name: str) -> Quantized:
        """Add the error from the operator's rounded weights, and how much it amplifies the errors that it is given."""
        sources = [source for source in node.input if source in real and real[source].dtype.kind == "f"]
        if not sources:
            return grid
        operator, first, result = _plain_operator(node), real[sources[0]], real[name]
        gain = 1.0 if operator in _SUMS else root_mean_square(result) / (root_mean_square(first) or 1)
        noise = worst = 0.0
        for steps, count in filter(None, map(self._weight_steps, node.input)):
            terms, usual, most = 1.0, root_mean_square(first), largest(first)
            if operator in _PRODUCTS and result.ndim > 1:
                terms = count / result.shape[1 if "Conv" in operator else -1]
            elif operator in _SUMS:
                usual = most = 1.0
            noise = math.hypot(noise, root_mean_square(steps) * math.sqrt(terms / 12) * usual)
            worst += largest(steps) * math.sqrt(terms / 12) * most
        gains = tuple((source, max(gain, 1e-3)) for source in sources)
        return replace(grid, noise=noise, worst_noise=worst, gains=gains)

    def _weight_steps(self, name: str) -> tuple[Array, int] | None:
        """The scales and the number of values, if this is a weight in 8 or 16 bits or is made from one."""
        maker = self._makers.get(name)
        if maker is not None and maker.op_type == "DequantizeLinear":
            name = maker.input[0]
        if name in self._computed or name not in self._grids:
            return None
        stored, maker = self._constant(name), self._makers.get(name)
        if stored is None and maker is not None and maker.op_type == "QuantizeLinear":
            stored = self._constant(maker.input[0])
        elif stored is not None and stored.itemsize > 2:  # A bias in 32 bits is as good as exact.
            return None
        return None if stored is None else (self._grids[name][0], stored.size)
