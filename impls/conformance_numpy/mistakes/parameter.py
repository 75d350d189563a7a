"""The known mistakes of Parameter."""

from conformance import Call, Outputs
from conformance_numpy.mistakes import Mistakes
from conformance_numpy.mistakes.moves import reshaped

mistake = Mistakes("Parameter", "parameter")


@mistake("scalar", "its top has one axis; for a shape without dims, Caffe's has none")
def at_least_one_axis(call: Call) -> Outputs:
    return reshaped(call, [1])


@mistake("forward", "it puts a batch axis of size 1 before the blob's axes; Caffe's top has the blob's shape")
def adds_a_batch_axis(call: Call) -> Outputs:
    return reshaped(call, [1, *call.blobs[0].shape])
