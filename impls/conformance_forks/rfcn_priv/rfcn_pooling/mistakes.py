"""The known mistakes of Pooling with `ceil_mode`, besides those of BVLC's Pooling."""

from conformance import Call, Outputs
from conformance_numpy.mistakes import Mistakes, setting
from conformance_numpy.mistakes.moves import variation

mistake = Mistakes("Pooling", "rfcn_pooling")


@mistake("floor", "it rounds the top's size up; with ceil_mode false, Caffe rounds it down")
def ignores_ceil_mode(call: Call) -> Outputs:
    return variation(call, setting("pooling_param", ceil_mode=True))
