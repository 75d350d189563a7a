"""The golden's answer with one part replaced: a bottom before it runs, or a top or some gradients afterwards."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from conformance import Call, Outputs
from conformance.schema.blobs import Array
from conformance_numpy.mistakes import diffs_of, golden, only_if


def golden_on(call: Call, bottom: Array, index: int = 0) -> Outputs:
    """The golden's answer with other values in one bottom, to which they are reshaped."""
    bottoms = list(call.bottoms)
    bottoms[index] = np.asarray(bottom, bottoms[index].dtype).reshape(bottoms[index].shape)
    return golden(replace(call, bottoms=bottoms))


def with_top(answer: Outputs, top: Array | float, index: int = 0) -> Outputs:
    """The answer with another top, which takes the type of the one that it replaces."""
    tops = list(answer.tops)
    tops[index] = np.asarray(top, tops[index].dtype)
    return replace(answer, tops=tops)


def with_bottom_diffs(answer: Outputs, change: Callable[[Array], Array]) -> Outputs:
    """The answer after `change` has been applied to each bottom's gradient, if there are any."""
    if answer.bottom_diffs is None:
        return answer
    diffs = [None if diff is None else np.asarray(change(diff), diff.dtype) for diff in answer.bottom_diffs]
    return replace(answer, bottom_diffs=diffs)


def scaled(answer: Outputs, factor: float) -> Outputs:
    """The first top and the bottoms' gradients times a factor."""
    return with_bottom_diffs(with_top(answer, answer.tops[0] * factor), lambda gradient: gradient * factor)


def gradients_of(call: Call, answer: Outputs) -> list[Array]:
    """The gradients in the flat order of `Definition.outputs`: those of the bottoms, and then those of the blobs."""
    diffs_of(call)
    return [diff for diff in [*(answer.bottom_diffs or ()), *(answer.blob_diffs or ())] if diff is not None]


def with_gradients(call: Call, gradients: Sequence[Array]) -> Outputs:
    """Caffe's forward pass with other gradients, in that flat order."""
    answer = golden(call.without_backward())
    return call.definition.outputs([*answer.tops, *(answer.blobs or ())], list(map(np.asarray, gradients)))


def only_backward(call: Call, wrong: Callable[[Call], Outputs]) -> Outputs:
    """Caffe's forward pass with the gradients of another mistake."""
    diffs_of(call)
    gradients = gradients_of(call, wrong(call))
    only_if(gradients)
    return with_gradients(call, gradients)


def with_blob_diffs(call: Call, change: Callable[..., Sequence[Array]]) -> Outputs:
    """Caffe's answer with what `change` makes of the blobs' gradients, which are its arguments."""
    diffs_of(call)
    answer = golden(call)
    return replace(answer, blob_diffs=change(*(answer.blob_diffs or ())))


def with_averaged_blob_diffs(call: Call, count: int) -> Outputs:
    """Caffe's answer with the blobs' gradients as means of `count` terms, where Caffe's are sums."""
    return with_blob_diffs(call, lambda *diffs: [diff / count for diff in diffs])


def without_second_gradient(answer: Outputs) -> Outputs:
    """The answer with zeros for the gradient of the second bottom, if there are any gradients."""
    if answer.bottom_diffs is None:
        return answer
    first, second, *others = answer.bottom_diffs
    return replace(answer, bottom_diffs=[first, np.zeros_like(second), *others])
