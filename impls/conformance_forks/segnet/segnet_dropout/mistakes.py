"""The known mistakes of Dropout with `sample_weights_test`, besides those of BVLC's Dropout."""

from conformance import Call, Outputs
from conformance_numpy.mistakes import Mistakes, setting
from conformance_numpy.mistakes.moves import variation

mistake = Mistakes("Dropout", "segnet_dropout")


@mistake("sampling", "it passes the bottom unchanged in the phase TEST; with sample_weights_test, Caffe drops values")
def ignores_sample_weights_test(call: Call) -> Outputs:
    return variation(call, setting("dropout_param", sample_weights_test=False))
