"""Filler: a filler gives a blob its first values. All but two draw each value on its own:

    constant           value
    uniform            uniform from min to max
    gaussian           normal with mean and std; with sparse >= 0, zero except with the chance sparse / shape[0]
    xavier             uniform within sqrt(3 / n) of 0
    msra               normal with the mean 0 and the deviation sqrt(2 / n)
    positive_unitball  uniform from 0 to 1, and then each item of the first axis is divided by its sum
    bilinear           the kernel of a bilinear upsampling, in every plane

n is count / shape[0] for FAN_IN, count / shape[1] for FAN_OUT, or the mean of the two. That holds whatever the axes
mean: in a Deconvolution, an Embed or a transposed InnerProduct, shape[0] is the inputs.
"""

import math
from collections.abc import Sequence

import numpy as np

from conformance import Call, Outputs
from conformance.layers.bvlc.filler import Filler
from conformance.layers.tally import Tally
from conformance.schema import Message, enum_name
from conformance.schema.blobs import Array, Shape
from conformance_numpy.layers import Pass
from conformance_numpy.layers._distributions import Distribution, held_to, held_to_unitball, normal, uniform


def fan(filler: Message, shape: Shape) -> float:
    first, second = (*shape, 1, 1)[:2]
    fan_in, fan_out = math.prod(shape) / first, math.prod(shape) / second
    return {"FAN_IN": fan_in, "FAN_OUT": fan_out, "AVERAGE": (fan_in + fan_out) / 2}[enum_name(filler, "variance_norm")]


def bilinear(size: int, revision: str) -> Array:
    """One plane. In 1.0 its peak is off the centre unless size % 4 is 0 or 1."""
    f = math.ceil(size / 2)
    centre = (size - 1) / 2 if revision == "master" else (2 * f - 1 - f % 2) / 2
    line = 1 - np.abs(np.arange(size) - centre) / f
    return np.outer(line, line)


def fill(filler: Message, shape: Shape, generator: np.random.Generator, revision: str = "1.0") -> Array:
    """A new float32 blob, from a filler that Caffe accepts for this shape."""
    values: Array
    match filler.type:
        case "uniform":
            values = generator.uniform(filler.min, filler.max, shape)
        case "gaussian":
            values = generator.normal(filler.mean, filler.std, shape)
            if filler.sparse >= 0:
                values = values * (generator.random(shape) < filler.sparse / shape[0])
        case "xavier":
            values = generator.uniform(-1, 1, shape) * math.sqrt(3 / fan(filler, shape))
        case "msra":
            values = generator.normal(0, math.sqrt(2 / fan(filler, shape)), shape)
        case "positive_unitball":
            values = generator.random(shape)
            values = values / values.sum(axis=tuple(range(1, len(shape))), keepdims=True)
        case "bilinear":
            values = np.broadcast_to(bilinear(shape[3], revision), shape)
        case _:
            values = np.full(shape, filler.value)
    return np.array(values, np.float32, order="C")


def run(layer: Filler, blob: Array) -> Pass:
    return list(draw(layer, np.random.default_rng(), blob).tops), None


def draw(layer: Filler, generator: np.random.Generator, blob: Array) -> Outputs:
    return Outputs([fill(layer.filler, layer.shape, generator, layer.revision)])


def distribution(filler: Message, shape: Shape) -> Distribution:
    """That of each value of a uniform, gaussian, xavier or msra filler, before any is set to zero."""
    match filler.type:
        case "uniform":
            return uniform(filler.min, filler.max)
        case "xavier":
            return uniform(-math.sqrt(3 / fan(filler, shape)), math.sqrt(3 / fan(filler, shape)))
        case "gaussian":
            return normal(filler.mean, filler.std)
    return normal(0, math.sqrt(2 / fan(filler, shape)))


def run_drawn(layer: Filler, call: Call, drawn: Outputs) -> tuple[Pass, Sequence[Tally]]:
    values, filler = np.nan_to_num(drawn.tops[0]), layer.filler
    if filler.type == "positive_unitball":
        top, tallies = held_to_unitball(values)
    else:
        density = filler.sparse / layer.shape[0] if filler.sparse >= 0 else None
        top, tallies = held_to(distribution(filler, layer.shape), values, density)
    return ([top], None), tallies
