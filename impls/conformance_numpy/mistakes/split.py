"""The known mistakes of Split."""

import numpy as np

from conformance import Call, Outputs
from conformance_numpy.mistakes import Mistakes, diffs_of, only_if
from conformance_numpy.mistakes.answers import with_gradients

mistake = Mistakes("Split", "split")


@mistake("forward", "it cuts the channels into one piece for each top; Caffe gives every top the whole bottom")
def cuts_the_bottom(call: Call) -> Outputs:
    only_if(call.bottoms[0].ndim > 1)
    return Outputs(np.array_split(call.bottoms[0], call.top_count, axis=1))


@mistake("backward", "it averages the tops' diffs; Caffe sums them")
def averages_the_diffs(call: Call) -> Outputs:
    return with_gradients(call, [np.mean(diffs_of(call), axis=0)])


@mistake("backward", "its gradient is the first top's diff; Caffe sums those of all tops")
def first_diff_only(call: Call) -> Outputs:
    return with_gradients(call, diffs_of(call)[:1])


@mistake("backward", "its gradient is the last top's diff; Caffe sums those of all tops")
def last_diff_only(call: Call) -> Outputs:
    return with_gradients(call, diffs_of(call)[-1:])


@mistake("many-tops", "it sums only the first two tops' diffs; Caffe sums them all")
def two_diffs_only(call: Call) -> Outputs:
    return with_gradients(call, [np.sum(diffs_of(call)[:2], axis=0)])
