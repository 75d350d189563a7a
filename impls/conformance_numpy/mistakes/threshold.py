"""The known mistakes in Threshold."""

import numpy as np

from conformance import Call, Outputs
from conformance_numpy.mistakes import Mistakes, golden, golden_as, layer_of, only_if
from conformance_numpy.mistakes.answers import with_top
from conformance_numpy.mistakes.fitting import usual

mistake = Mistakes("Threshold", "threshold")


@mistake("forward", "it gives the value itself above the threshold; Caffe gives 1")
def keeps_the_value(call: Call) -> Outputs:
    return Outputs([np.where(golden(call).tops[0] == 1, call.bottoms[0], 0)])


@mistake("strict", "it gives 1 for a value that equals the threshold; Caffe gives 0")
def equal_counts(call: Call) -> Outputs:
    return with_top(golden(call), call.bottoms[0] >= layer_of(call).threshold)


@mistake("threshold", "it compares with 0; Caffe compares with threshold_param.threshold")
def ignores_threshold(call: Call) -> Outputs:
    return golden_as(call, threshold=0)


@mistake("forward", "it takes {number:g} for an absent threshold; Caffe takes 0", fit=usual(0.5, 1))
def other_default_threshold(call: Call, threshold: float) -> Outputs:
    only_if(not call.layer.threshold_param.HasField("threshold"))
    return golden_as(call, threshold=threshold)


@mistake("non-finite", "it gives 1 for NaN; Caffe gives 0")
def nan_exceeds(call: Call) -> Outputs:
    return with_top(golden(call), ~(call.bottoms[0] <= layer_of(call).threshold))
