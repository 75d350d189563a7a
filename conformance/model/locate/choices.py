"""The other answers that Caffe could give where rounding or chance decides, as a port's tensors suggest them."""

from collections.abc import Collection, Iterator
from itertools import islice

from conformance.check.expect import Expectation, nearest_tops
from conformance.model.locate.trace import Trace

_MOST_TENSORS = 6
_SLACK = 1e-5  # The relative error in a detector's scores, which a port may compute within its own operator.


def other_answers(expected: Expectation, trace: Trace, explained: Collection[str], after: int) -> Iterator[Expectation]:
    """`after` is the position of the last tensor that the layer's bottoms are known to come from."""
    layer, top = expected.call.definition, expected.answer.tops[0]
    if not layer.makes_choices:
        return
    later = [name for name in islice(trace.tensors, after, None) if name not in explained]
    rows = [name for name in later if trace.tensors[name].ndim > 1 and trace.tensors[name].shape[-1] == top.shape[-1]]
    for name in [*(name for name in rows if name in trace.outputs), *reversed(rows)][:_MOST_TENSORS]:
        shape = [-1 if axis == layer.rows_axis else size for axis, size in enumerate(top.shape)]
        theirs = [trace.tensors[name].astype("float32").reshape(shape), *expected.answer.tops[1:]]
        if nearest := nearest_tops(expected.call, theirs, max(_SLACK, 4 * trace.precision.epsilon)):
            yield nearest
