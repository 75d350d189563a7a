"""The other answers that Caffe could give where rounding or chance decides, as a port's tensors suggest them."""

from collections.abc import Collection, Iterator, Sequence
from itertools import islice

from conformance.check.chance import broken_properties
from conformance.check.expect import Expectation, nearest_tops, with_same_draw
from conformance.layers.definition import Outputs
from conformance.model.locate.trace import Trace

_MOST_TENSORS = 6
_SLACK = 1e-5  # The relative error in a detector's scores, which a port may compute within its own operator.


def other_answers(expected: Expectation, trace: Trace, explained: Collection[str], after: int) -> Iterator[Expectation]:
    """`after` is the position of the last tensor that the layer's bottoms are known to come from."""
    layer = expected.call.definition
    if not (layer.makes_choices or layer.is_random):
        return
    later = [name for name in islice(trace.tensors, after, None) if name not in explained]
    if layer.is_random:
        yield from _with_their_mask(expected, trace, later)
    else:
        yield from _with_their_rows(expected, trace, later)


def _with_their_mask(expected: Expectation, trace: Trace, names: Sequence[str]) -> Iterator[Expectation]:
    top = expected.answer.tops[0]
    for name in [name for name in names if trace.tensors[name].size == top.size][: 2 * _MOST_TENSORS]:
        drawn = with_same_draw(expected, Outputs([trace.tensors[name].astype("float32").reshape(top.shape)]))
        if not broken_properties(drawn.answer, precision=trace.precision):
            yield drawn


def _with_their_rows(expected: Expectation, trace: Trace, names: Sequence[str]) -> Iterator[Expectation]:
    layer, top = expected.call.definition, expected.answer.tops[0]
    rows = [name for name in names if trace.tensors[name].ndim > 1 and trace.tensors[name].shape[-1] == top.shape[-1]]
    shape = [-1 if axis == layer.rows_axis else size for axis, size in enumerate(top.shape)]
    returned = [name for name in rows if name in trace.outputs]
    likeliest_first = list(dict.fromkeys([*returned, *reversed(rows)]))
    for name in likeliest_first[:_MOST_TENSORS]:
        theirs = [trace.tensors[name].astype("float32").reshape(shape), *expected.answer.tops[1:]]
        if nearest := nearest_tops(expected.call, theirs, max(_SLACK, 4 * trace.precision.epsilon)):
            yield nearest
