"""The faults that only a port in 16 or 8 bits has: values that overflow or underflow, and ranges that cut them off."""

import math
from collections.abc import Collection

import numpy as np

from conformance.model.locate.alignment import Alignment
from conformance.model.locate.drift import least_drift
from conformance.model.locate.explain import Culprit, earliest_versions
from conformance.model.locate.quantized import MOST_CLIPPED, clipped_share, inherited_noise
from conformance.model.net import Top
from conformance.schema.blobs import Array

_LEAST_SNR = 3  # In decibels. The noise then has half the power of the signal.
_MANY_LOST = 0.1  # Of the values that are not 0.


def overflow(alignment: Alignment, blamed: Culprit | None) -> Culprit | None:
    """The layer at which the port's values first overflow, unless `blamed` comes before it.

    A runtime may compute in float32 between its casts, so that the outputs are right where a device's would not be.
    """
    net, trace, precision = alignment.net, alignment.trace, alignment.trace.precision
    if not precision.is_narrow:
        return None
    too_large = [top for node in net.nodes for top in node.tops if alignment.peaks[top] > precision.largest]
    sizes = {alignment.values[top].size for top in too_large}
    name = next((name for name, tensor in trace.tensors.items() if _has_overflowed(tensor, sizes)), None)
    if name is None:
        return None

    limit = f"{precision.name}, which ends at {precision.largest:g}"
    top = next((top for top in too_large if alignment.values[top].size == trace.tensors[name].size), None)
    if top:
        words = f"its top overflows {limit}: in Caffe it reaches {alignment.peaks[top]:.3g}"
    else:
        top = _first_top_after(alignment, name) or (blamed.top if blamed else net.outputs[0])
        words = f"a value within it overflows {limit}"
    node = net.maker(top)
    if blamed and blamed.chain and net.positions[net.maker(blamed.chain[-1])] < net.positions[node] and not too_large:
        return None
    if blamed and blamed.view and blamed.view.name != name and trace.follows(name, blamed.view.name):
        return None
    advice = "Keep this layer in float32, unless your inputs are never this large"
    wrong = blamed.wrong if blamed else frozenset([top])
    return Culprit((node,), top, wrong=wrong, cause=f"{words}. {advice}", tensor=name)


def _first_top_after(alignment: Alignment, name: str) -> Top | None:
    """The first matched top that the port computes from a tensor."""
    for top, match in alignment.matches.items():
        if top not in alignment.net.inputs and alignment.trace.follows(match.view.name, name):
            return top
    return None


def _has_overflowed(tensor: Array, sizes: Collection[int]) -> bool:
    """Padding with -inf is a usual way to pool, so that counts only in a tensor of one of these sizes."""
    return not (np.isfinite(tensor) if tensor.size in sizes else tensor < np.inf).all()


def underflow(alignment: Alignment, blamed: Culprit | None) -> Culprit | None:
    """The blamed layer with that as its cause, if the port's steps within it have values too small for its format."""
    trace, precision = alignment.trace, alignment.trace.precision
    if not (precision.is_narrow and blamed and blamed.chain):
        return None
    node = alignment.net.maker(blamed.chain[0])
    if len(node.bottoms) != 1 or node.bottoms[0] not in alignment.matches or node.definition.sums_products:
        return None
    bottom, source = alignment.values[node.bottoms[0]], alignment.matches[node.bottoms[0]].view.name
    least_normal = precision.smallest / precision.epsilon
    squares = np.square(bottom.ravel())
    lost = np.count_nonzero((squares > 0) & (squares < least_normal))
    if not lost or lost < _MANY_LOST * np.count_nonzero(bottom):
        return None
    for name, tensor in trace.tensors.items():
        if name in alignment.explained or tensor.size != bottom.size or not trace.follows(name, source):
            continue
        if np.allclose(tensor.ravel(), squares, 4 * precision.epsilon, precision.smallest):
            words = f"the squares of its bottom underflow {precision.name}, which loses digits below {least_normal:.2g}"
            advice = "Keep this layer in float32, unless your inputs are never this small"
            return Culprit((node,), node.tops[0], wrong=blamed.wrong, cause=f"{words}. {advice}", tensor=name)
    return None


def out_of_range(alignment: Alignment, culprit: Culprit) -> str | None:
    """A cause that lies in the range of the port's numbers, and not in its arithmetic."""
    trace = alignment.trace
    versions = earliest_versions(alignment, culprit.chain)
    sizes = {blob.size for top in culprit.chain for blob in alignment.net.maker(top).blobs}
    weights = [*trace.weights, *(each for _, view in versions for each in trace.constants_of(view.name))]
    if trace.precision.is_narrow and any(each.size in sizes and np.isposinf(each).any() for each in weights):
        return f"one of its weights overflows {trace.precision.name}, which ends at {trace.precision.largest:g}"
    inputs = [top for top in culprit.group[0].bottoms if top in alignment.net.inputs and top not in alignment.matches]
    versions += [(top, view) for top in inputs for view in alignment.unexplained(top)[:1]]
    for top, view in reversed(versions):
        if grid := trace.quantized.get(view.name):
            value = alignment.values[top]
            share, tolerance = clipped_share(value, grid), least_drift(alignment.peaks[top], trace.precision)
            if share > MOST_CLIPPED and alignment.measure(np.clip(value, grid.low, grid.high), view, tolerance)[1] <= 1:
                what = f"the range of {'its input' if top in inputs else 'its top'}, {grid.low:.3g} to {grid.high:.3g}"
                return f"{what}, cuts off {share:.0%} of the values; calibrate it on inputs like this one"
    return None


def not_finite_within(alignment: Alignment, culprit: Culprit) -> str | None:
    """The cause of a wrong top of an int8 graph, if one of the layer's own operators gives infinity or NaN.

    The next grid turns those into ordinary numbers, so they show only in how much the operator amplifies noise.
    """
    quantized = alignment.trace.quantized
    if culprit.view is None or culprit.view.name not in quantized:
        return None
    if not alignment.matches.keys() >= alignment.net.maker(culprit.top).value_bottoms:  # It may be an earlier layer's.
        return None
    if math.isfinite(inherited_noise(quantized, culprit.view.name, alignment.explained)):
        return None
    words = "a value within it is infinite or NaN, as when it divides by a number that int8 has rounded to 0"
    return f"{words}. Keep this layer in float32"


def drowned_in_noise(alignment: Alignment) -> list[str]:
    """What an int8 graph leaves unchecked where the grid of an input or a sum of products is too coarse for its values.

    The golden goes on from the graph's values, so it would agree with one that has rounded them all to 0.
    """
    net, matches = alignment.net, alignment.matches
    names = {top: top.name for top in net.inputs}
    for node in net.nodes:
        is_merged = node.definition.is_fusible and any(top in names and top not in matches for top in node.bottoms)
        if node.definition.sums_products or is_merged:
            names |= dict.fromkeys(node.tops, node.name)
    advice = "calibrate the graph on inputs like these"
    unchecked = []
    for top, name in names.items():
        snr = matches[top].snr if top in matches else None
        if snr is not None and snr < _LEAST_SNR:
            unchecked.append(f"{name}, whose signal-to-noise ratio of {snr:.1f} dB could hide any fault; {advice}")
    return unchecked
