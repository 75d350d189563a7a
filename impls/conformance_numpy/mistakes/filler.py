"""The known mistakes in a filler. A random one holds the port's values to another distribution than Caffe's."""

import math
from dataclasses import replace
from statistics import NormalDist

import numpy as np

from conformance import Call, Outputs
from conformance.layers.tally import TalliedOutputs
from conformance.schema.blobs import Array
from conformance_numpy.layers._distributions import Distribution, held_to, held_to_unitball, normal, uniform
from conformance_numpy.layers.filler import bilinear, distribution, fan
from conformance_numpy.mistakes import Mistakes, drawn_of, golden, golden_as, golden_with, layer_of, only_if, setting

mistake = Mistakes("Filler", "filler")


def drawn_values(call: Call) -> Array:
    return np.nan_to_num(drawn_of(call).tops[0])


def drawn_from(call: Call, other: Distribution, density: float | None = None) -> Outputs:
    layer = layer_of(call)
    if density is None and layer.filler.sparse >= 0:
        density = layer.filler.sparse / layer.shape[0]
    top, tallies = held_to(other, drawn_values(call), density)
    return TalliedOutputs([top], tallies=tallies)


def fan_of(call: Call) -> float:
    return fan(layer_of(call).filler, layer_of(call).shape)


def with_fan(call: Call, n: float) -> Outputs:
    if layer_of(call).filler.type == "xavier":
        return drawn_from(call, uniform(-math.sqrt(3 / n), math.sqrt(3 / n)))
    return drawn_from(call, normal(0, math.sqrt(2 / n)))


def with_norm(call: Call, norm: str) -> Outputs:
    return golden_with(call, setting("filler_param", variance_norm=norm))


def truncated(mean: float, std: float) -> Distribution:
    """A normal distribution whose values beyond two deviations are drawn again."""
    whole, tail = NormalDist(mean, std), NormalDist().cdf(-2)
    cut = replace(normal(mean, std), low=mean - 2 * std, high=mean + 2 * std)
    return replace(cut, quantile=lambda chance: whole.inv_cdf(tail + chance * (1 - 2 * tail)))


@mistake("forward", "it fills with 0; Caffe's constant filler takes its value")
def ignores_the_value(call: Call) -> Outputs:
    only_if(layer_of(call).filler.type == "constant")
    return Outputs([np.zeros(layer_of(call).shape, np.float32)])


@mistake("uniform", "it draws from min to min + max; Caffe draws from min to max")
def max_is_the_width(call: Call) -> Outputs:
    filler = layer_of(call).filler
    only_if(filler.max > 0)
    return drawn_from(call, uniform(filler.min, filler.min + filler.max))


@mistake("gaussian", "it draws again beyond two deviations; Caffe's gaussian is not truncated")
def truncated_gaussian(call: Call) -> Outputs:
    return drawn_from(call, truncated(layer_of(call).filler.mean, layer_of(call).filler.std))


@mistake("gaussian", "it takes std for the variance; in Caffe it is the deviation")
def std_is_the_variance(call: Call) -> Outputs:
    return drawn_from(call, normal(layer_of(call).filler.mean, math.sqrt(layer_of(call).filler.std)))


@mistake("gaussian", "its mean is 0; Caffe takes the filler's mean")
def ignores_the_mean(call: Call) -> Outputs:
    return drawn_from(call, normal(0, layer_of(call).filler.std))


@mistake("sparse", "it ignores sparse; Caffe keeps each value with the chance sparse / shape[0]")
def ignores_sparse(call: Call) -> Outputs:
    return golden_with(call, setting("filler_param", sparse=None))


@mistake("sparse", "it keeps about `sparse` values in each row; Caffe's chance is sparse / shape[0]")
def sparse_in_each_row(call: Call) -> Outputs:
    layer = layer_of(call)
    density = min(layer.filler.sparse / math.prod(layer.shape[1:]), 1)
    return drawn_from(call, distribution(layer.filler, layer.shape), density)


@mistake("xavier", "it averages the two fans, as xavier_uniform_ and Glorot do; Caffe's default is the fan-in alone")
def glorot(call: Call) -> Outputs:
    return with_norm(call, "AVERAGE")


@mistake("xavier", "it draws from a normal distribution; Caffe's xavier is uniform")
def normal_xavier(call: Call) -> Outputs:
    return drawn_from(call, normal(0, math.sqrt(1 / fan_of(call))))


@mistake("xavier", "its bound is sqrt(1 / n), as in PyTorch's own layers; Caffe's is sqrt(3 / n)")
def bound_of_torch_layers(call: Call) -> Outputs:
    return with_fan(call, 3 * fan_of(call))


@mistake("xavier", "its bound is sqrt(6 / n), as in kaiming_uniform_; Caffe's is sqrt(3 / n)")
def bound_of_kaiming(call: Call) -> Outputs:
    return with_fan(call, fan_of(call) / 2)


@mistake("msra", "it draws from a uniform distribution; Caffe's msra is normal")
def uniform_msra(call: Call) -> Outputs:
    return drawn_from(call, uniform(-math.sqrt(6 / fan_of(call)), math.sqrt(6 / fan_of(call))))


@mistake("msra", "it draws from a truncated normal distribution, as he_normal does; Caffe's msra is not truncated")
def truncated_msra(call: Call) -> Outputs:
    return drawn_from(call, truncated(0, math.sqrt(2 / fan_of(call)) / 0.8796257))  # Which restores the variance.


@mistake("msra", "its variance is 1 / n; Caffe's is 2 / n")
def msra_without_gain(call: Call) -> Outputs:
    return with_fan(call, 2 * fan_of(call))


@mistake("fan-in", "it divides by the fan-out; Caffe's default is the fan-in, count / shape[0]")
def fan_out_by_default(call: Call) -> Outputs:
    return with_norm(call, "FAN_OUT")


@mistake("fan-in", "its fan-in leaves out the kernel; Caffe's is count / shape[0]")
def fan_without_the_kernel(call: Call) -> Outputs:
    return with_fan(call, (*layer_of(call).shape, 1, 1)[1])


@mistake("fan-in", "it takes the last axis for the outputs, as Keras and JAX do; Caffe's fan-in is count / shape[0]")
def outputs_last(call: Call) -> Outputs:
    return with_fan(call, math.prod(layer_of(call).shape[:-1]))


@mistake("variance-norm", "it always divides by the fan-in; Caffe follows variance_norm")
def ignores_variance_norm(call: Call) -> Outputs:
    return with_norm(call, "FAN_IN")


@mistake("variance-norm", "its AVERAGE is the sum of the two fans; Caffe's is their mean")
def sums_the_fans(call: Call) -> Outputs:
    only_if(layer_of(call).filler.variance_norm == layer_of(call).filler.AVERAGE)
    return with_fan(call, 2 * fan_of(call))


@mistake("positive-unitball", "its rows have the Euclidean norm 1; in Caffe they sum to 1")
def euclidean_norm(call: Call) -> Outputs:
    top, tallies = held_to_unitball(drawn_values(call))
    norms = np.sqrt(np.square(top).sum(axis=tuple(range(1, top.ndim)), keepdims=True))
    return TalliedOutputs([top / norms], tallies=tallies)


@mistake("positive-unitball", "the whole blob sums to 1; in Caffe each item of the first axis does")
def one_sum(call: Call) -> Outputs:
    top, tallies = held_to_unitball(drawn_values(call)[None])
    return TalliedOutputs([top[0]], tallies=tallies)


@mistake("independent", "every item of the first axis gets the same values; Caffe draws each value on its own")
def one_draw_for_all_items(call: Call) -> Outputs:
    values = drawn_values(call)
    only_if(values.ndim > 1)
    top = np.broadcast_to(values[:1], values.shape)
    return Outputs([top])


@mistake("bilinear-centre", "its kernel is that of Caffe's other revision; only master's is centred at every size")
def other_revisions_kernel(call: Call) -> Outputs:
    return golden_as(call, revision="1.0" if call.revision == "master" else "master")


@mistake("bilinear", "it fills only the planes from a channel to itself; Caffe puts the kernel in every plane")
def only_the_diagonal(call: Call) -> Outputs:
    shape = layer_of(call).shape
    return Outputs([golden(call).tops[0] * np.eye(*shape[:2], dtype=np.float32)[:, :, None, None]])


@mistake("bilinear", "its kernel sums to 1; Caffe's is not normalized")
def normalized_kernel(call: Call) -> Outputs:
    return Outputs([golden(call).tops[0] / np.float32(bilinear(layer_of(call).shape[3], call.revision).sum())])
