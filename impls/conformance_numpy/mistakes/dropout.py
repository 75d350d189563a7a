"""The known mistakes in Dropout, on the calls whose answer is not random."""

from conformance import Call, Outputs
from conformance_numpy.mistakes import Mistakes, golden_as, golden_with, layer_of, only_if
from conformance_numpy.mistakes._neurons import with_slope

mistake = Mistakes("Dropout", "dropout")


@mistake("forward", "it multiplies by 1 - dropout_ratio in the phase TEST; Caffe passes the bottom unchanged")
def scales_down_when_testing(call: Call) -> Outputs:
    layer = layer_of(call)
    only_if(layer.phase == "TEST")
    return golden_as(call, factor=1 - layer.ratio)


@mistake("forward", "it divides by 1 - dropout_ratio in the phase TEST; Caffe passes the bottom unchanged")
def scales_up_when_testing(call: Call) -> Outputs:
    layer = layer_of(call)
    only_if(layer.phase == "TEST" and layer.ratio != 1)
    return golden_as(call, factor=1 / (1 - layer.ratio))


@mistake("backward", "it divides the diff by 1 - dropout_ratio in the phase TEST; Caffe passes it unchanged")
def scales_the_diff_when_testing(call: Call) -> Outputs:
    layer = layer_of(call)
    only_if(layer.phase == "TEST" and layer.ratio != 1)
    return with_slope(call, 1 / (1 - layer.ratio))


@mistake("own-phase", "it follows the net's phase; Caffe lets the layer's own phase override that")
def ignores_the_own_phase(call: Call) -> Outputs:
    return golden_with(call, lambda layer: layer.ClearField("phase"))


@mistake("keep-all", "it drops everything at a dropout_ratio of 0; in Caffe the ratio is the chance of dropping")
def ratio_is_the_chance_of_keeping(call: Call) -> Outputs:
    return golden_as(call, factor=0)


@mistake("drop-all", "it gives 0 at a dropout_ratio of 1; Caffe multiplies 0 by an infinite scale, which gives NaN")
def zeros_when_all_are_dropped(call: Call) -> Outputs:
    return golden_as(call, factor=0)


@mistake("drop-all", "it passes the bottom unchanged in the phase TRAIN; at a dropout_ratio of 1 Caffe gives NaN")
def always_the_identity(call: Call) -> Outputs:
    return golden_as(call, factor=1)
