"""The mistakes that Scale and Bias share. Their operands are all the tensors after the first bottom."""

import numpy as np

from conformance import Call, Outputs, Unsupported
from conformance.schema.blobs import Array, Shape
from conformance_numpy.mistakes import Mistakes, golden, layer_of, only_if, setting
from conformance_numpy.mistakes.answers import gradients_of, with_gradients
from conformance_numpy.mistakes.moves import read_as, variation


def aligned_as(call: Call, message: str, aligned: Shape) -> Outputs:
    """The layer with its operands in another shape, which broadcasts against the first bottom as in NumPy."""
    try:
        shape = np.broadcast_shapes(aligned, call.bottoms[0].shape)
    except ValueError as error:
        raise Unsupported("the operand does not broadcast") from error

    def spread(operand: Array) -> Array:
        return np.broadcast_to(operand.reshape(aligned), shape)

    bottoms = {0: lambda x: np.broadcast_to(x, shape), 1: spread}
    return variation(call, setting(message, axis=0, num_axes=-1), bottoms=bottoms, blobs={0: spread, 1: spread})


def with_operand_diffs_over(call: Call, divisor: int) -> Outputs:
    bottom_diff, *operand_diffs = gradients_of(call, golden(call))
    return with_gradients(call, [bottom_diff, *(diff / divisor for diff in operand_diffs)])


def add_operand_mistakes(mistake: Mistakes, message: str, operand: str) -> None:
    """`message` names the layer's parameters, and `operand` is "factor" or "bias"."""

    @mistake("alignment", f"it lines the {operand} up with the bottom's last axes; Caffe lines it up from axis on")
    def lines_up_the_last_axes(call: Call) -> Outputs:
        return aligned_as(call, message, layer_of(call).operand)

    @mistake("axis", f"it lines the {operand} up from axis 1 on; Caffe starts at the layer's axis")
    def ignores_axis(call: Call) -> Outputs:
        shape = layer_of(call).operand
        only_if(len(shape) < call.bottoms[0].ndim)
        return aligned_as(call, message, shape + (1,) * (call.bottoms[0].ndim - 1 - len(shape)))

    @mistake("num-axes", f"it reads the {operand} with its first axis last; Caffe's has its axes in the bottom's order")
    def reads_channels_last(call: Call) -> Outputs:
        rank = len(layer_of(call).operand)
        only_if(rank > 1)
        return variation(call, blobs=dict.fromkeys((0, 1), lambda blob: read_as(blob, [*range(1, rank), 0])))

    @mistake("second-bottom", "it gives the second bottom no gradient; Caffe gives it one")
    def constant_second_bottom(call: Call) -> Outputs:
        bottom_diff, second_diff, *blob_diffs = gradients_of(call, golden(call))
        return with_gradients(call, [bottom_diff, np.zeros_like(second_diff), *blob_diffs])

    @mistake("summed-gradient", f"it averages the {operand}'s gradient over the batch; Caffe sums it")
    def averages_over_the_batch(call: Call) -> Outputs:
        only_if(0 in layer_of(call).other_axes)
        return with_operand_diffs_over(call, len(call.bottoms[0]))

    @mistake("summed-gradient", f"it averages the {operand}'s gradient over all the axes that it lacks; Caffe sums it")
    def averages_over_the_repeats(call: Call) -> Outputs:
        before, _, after = layer_of(call).folded
        return with_operand_diffs_over(call, before * after)
