"""Turns a net's Input and data layers into inputs."""

import math
from collections.abc import Sequence

from conformance.errors import Rejected
from conformance.model.read.prototxt import SINKS, SOURCES
from conformance.schema import LayerParameter, Message
from conformance.schema.blobs import Shape

_MAX_CONSTANT = 1 << 26


def split_sources(layers: Sequence[Message]) -> tuple[dict[str, Shape | None], list[Message]]:
    """The inputs with the shapes that the net declares, and the layers that compute. Raises `Rejected`."""
    sources = [x for x in layers if x.type in SOURCES or (x.type == "Python" and not x.bottom)]
    constants = [x for x in sources if x.type == "DummyData" and _is_constant(x.dummy_data_param)]
    constants *= len(constants) < len(sources)  # Without other inputs, they stand in for data.
    inputs: dict[str, Shape | None] = {}
    computing = []
    for layer in sources:
        for index, (name, shape) in enumerate(zip(layer.top, _declared(layer))):
            if name in inputs:
                raise Rejected(f"layer {layer.name!r} makes the input {name!r} a second time")
            if layer in constants and shape is not None:
                computing.append(_constant(layer, index, shape))
            else:
                inputs[name] = shape
    return inputs, computing + [x for x in layers if x not in sources and x.type not in SINKS]


def _is_constant(param: Message) -> bool:
    return all(filler.type == "constant" for filler in param.data_filler)


def _declared(layer: Message) -> Sequence[Shape | None]:
    count, dummy, memory = len(layer.top), layer.dummy_data_param, layer.memory_data_param
    if layer.type == "MemoryData":
        return [(memory.batch_size, memory.channels, memory.height, memory.width), *[None] * (count - 1)]
    given = {"Input": layer.input_param.shape, "DummyData": dummy.shape}.get(layer.type, ())
    shapes: list[Shape | None] = [tuple(shape.dim) for shape in given]
    if layer.type == "DummyData" and not shapes:
        axes = (dummy.num, dummy.channels, dummy.height, dummy.width)
        shapes = list(zip(*(list(sizes) * count if len(sizes) == 1 else sizes for sizes in axes)))
    if len(shapes) not in (0, 1, count):
        raise Rejected(f"layer {layer.name!r} has {len(shapes)} shapes for {count} tops")
    return (shapes * count)[:count] or [None] * count


def _constant(layer: Message, index: int, shape: Shape) -> Message:
    """A Parameter layer that holds what a DummyData layer fills one top with."""
    if not 0 < math.prod(shape) <= _MAX_CONSTANT:
        raise Rejected(f"layer {layer.name!r}: a constant must have 1 to {_MAX_CONSTANT:,} values")
    fillers, top = layer.dummy_data_param.data_filler, layer.top[index]
    value = fillers[index % len(fillers)].value if fillers else 0.0
    constant = LayerParameter(name=f"{layer.name} ({top})", type="Parameter", top=[top])
    constant.parameter_param.shape.dim.extend(shape)
    constant.blobs.add(shape=constant.parameter_param.shape, data=[value] * math.prod(shape))
    return constant
