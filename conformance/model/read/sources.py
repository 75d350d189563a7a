"""Turns a net's Input and data layers into inputs.

These layers read or write files and compute nothing. They have no `Definition`, so their types are named here.
"""

import math
from collections.abc import Mapping, Sequence

from conformance.errors import Rejected
from conformance.schema import LayerParameter, Message
from conformance.schema.blobs import Shape

TRANSFORMING = ("Data", "ImageData", "WindowData", "MemoryData")  # They apply their transform_param.
SOURCES = ("Input", "DummyData", "HDF5Data", *TRANSFORMING)
SINKS = ("HDF5Output",)
_WITH_SHAPES = ("Input", "DummyData", "MemoryData")  # Their fields give the shapes of their tops.
_MAX_CONSTANT = 1 << 26


def split_sources(
    layers: Sequence[Message], unreadable: Mapping[int, str]
) -> tuple[dict[str, Shape | None], list[Message]]:
    """The inputs with the shapes that the net declares, and the layers that compute. Raises `Rejected`.

    An unknown layer without bottoms is taken for a data layer, and one without tops for a layer that writes files.
    """
    sources, others = [], []
    for layer in layers:
        is_unknown = id(layer) in unreadable
        if is_unknown and layer.type in _WITH_SHAPES:
            raise Rejected(unreadable[id(layer)])
        if layer.type in SOURCES or (is_unknown and not layer.bottom):
            sources.append(layer)
        elif layer.type not in SINKS and (layer.top or not is_unknown):
            others.append(layer)
    constants = [layer for layer in sources if layer.type == "DummyData" and _is_constant(layer.dummy_data_param)]
    if len(constants) == len(sources):  # Without other inputs, they stand in for data.
        constants = []
    inputs: dict[str, Shape | None] = {}
    computing = []
    for layer in sources:
        for index, (name, shape) in enumerate(zip(layer.top, _declared_shapes(layer))):
            if name in inputs:
                raise Rejected(f"layer {layer.name!r} makes the input {name!r} a second time")
            if layer in constants and shape is not None:
                computing.append(_constant(layer, index, shape))
            else:
                inputs[name] = shape
    return inputs, computing + others


def _is_constant(param: Message) -> bool:
    return all(filler.type == "constant" for filler in param.data_filler)


def _declared_shapes(layer: Message) -> Sequence[Shape | None]:
    """The shape of each top of a source layer, or None where only the data would tell."""
    count = len(layer.top)
    if layer.type == "MemoryData":
        memory = layer.memory_data_param
        return [(memory.batch_size, memory.channels, memory.height, memory.width), *[None] * (count - 1)]
    shapes: list[Shape] = []
    if layer.type == "Input":
        shapes = [tuple(shape.dim) for shape in layer.input_param.shape]
    elif layer.type == "DummyData":
        shapes = _dummy_shapes(layer.dummy_data_param, count)
    if not shapes:
        return [None] * count
    if len(shapes) == 1:
        return shapes * count
    if len(shapes) != count:
        raise Rejected(f"layer {layer.name!r} has {len(shapes)} shapes for {count} tops")
    return shapes


def _dummy_shapes(param: Message, count: int) -> list[Shape]:
    """DummyData has `shape`, or else four older fields that each hold one size for all tops or one for each."""
    if param.shape:
        return [tuple(shape.dim) for shape in param.shape]
    axes = []
    for sizes in (param.num, param.channels, param.height, param.width):
        axes.append(list(sizes) * count if len(sizes) == 1 else list(sizes))
    return list(zip(*axes))


def _constant(layer: Message, index: int, shape: Shape) -> Message:
    """A Parameter layer that holds what a DummyData layer fills one top with."""
    if not 0 < math.prod(shape) <= _MAX_CONSTANT:
        raise Rejected(f"layer {layer.name!r}: a constant must have 1 to {_MAX_CONSTANT:,} values")
    fillers, top = layer.dummy_data_param.data_filler, layer.top[index]
    value = fillers[index % len(fillers)].value if fillers else 0.0
    constant = LayerParameter(name=f"{layer.name} ({top})", type="Parameter", top=[top])
    constant.parameter_param.shape.dim.extend(shape)
    constant.param.add(lr_mult=0)
    constant.blobs.add(shape=constant.parameter_param.shape, data=[value] * math.prod(shape))
    return constant
