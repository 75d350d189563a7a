"""Dropout is the identity in the phase TEST. In TRAIN it drops each value on its own, with the chance `dropout_ratio`.

    y  = x  * mask / (1 - ratio)
    dx = dy * mask / (1 - ratio)

A ratio of 0 gives the identity, and a ratio of 1 gives 0 times infinity, which is NaN, everywhere.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from conformance import Call, Outputs
from conformance.layers.bvlc.dropout import Dropout
from conformance.layers.tally import Tally
from conformance.layers.tolerance import FLT_MIN
from conformance.schema.blobs import Array
from conformance_numpy.layers import Pass
from conformance_numpy.layers._chance import neighbour_tallies, tally
from conformance_numpy.layers._neuron import times


def run(layer: Dropout, x: Array, mask: Array | None = None) -> Pass:
    def masked(values: Array) -> Array:
        return times(layer.factor, values if mask is None else values * mask)

    return [masked(x)], lambda diff: [masked(diff)]


def draw(layer: Dropout, generator: np.random.Generator, x: Array) -> Outputs:
    mask = np.asarray(generator.random(x.shape) >= layer.ratio, np.float32)
    return Outputs([mask], [mask])


def shows_mask(values: Array) -> Array:
    """Where a product with the mask tells what the mask was."""
    return np.asarray(np.abs(values) >= FLT_MIN)


def is_kept(product: Array) -> Array:
    """A dropped infinity is NaN."""
    return np.asarray(np.abs(product) > 0)


def read_mask(call: Call, drawn: Outputs) -> Array:
    """The mask behind an answer. Where the bottom is 0 or NaN, only the gradient shows it."""
    diffs = drawn.bottom_diffs or [None]
    if diffs[0] is None or diffs[0].shape != drawn.tops[0].shape:
        return is_kept(drawn.tops[0])
    return np.where(shows_mask(call.bottoms[0]), is_kept(drawn.tops[0]), is_kept(diffs[0]))


def mask_tallies(ratio: float, x: Array, mask: Array) -> Iterator[Tally]:
    known, dropped = shows_mask(x), ~mask
    yield tally("{} of the values are dropped", dropped[known], ratio)
    yield tally("{} of the negative values are dropped", dropped[known & (x < 0)], ratio)
    if known.any():
        is_large = np.abs(x) > np.median(np.abs(x[known]))
        yield tally("{} of the larger half of the values are dropped", dropped[known & is_large], ratio)
    yield from neighbour_tallies("are dropped or kept together", dropped, known, ratio)


def run_drawn(layer: Dropout, call: Call, drawn: Outputs) -> tuple[Pass, Sequence[Tally]]:
    [x], mask = call.bottoms, read_mask(call, drawn)
    tallies = list(mask_tallies(layer.ratio, x, mask))
    if call.top_diffs is not None and drawn.bottom_diffs:
        hidden = ~mask[~shows_mask(x) & shows_mask(call.top_diffs[0])]
        tallies.append(tally("where the bottom is 0, {} of the diffs are dropped", hidden, layer.ratio, 1, "backward"))
    return run(layer, x, mask), tallies
