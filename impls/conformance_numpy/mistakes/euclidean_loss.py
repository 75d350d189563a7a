"""The known mistakes in EuclideanLoss."""

from dataclasses import replace

from conformance import Call, Outputs
from conformance.schema import enum_name
from conformance_numpy.mistakes import Mistakes, golden, layer_of, only_if
from conformance_numpy.mistakes._losses import add_batch_mistakes, add_loss_mistakes, broadcast_pairs, on_rows
from conformance_numpy.mistakes.answers import gradients_of, scaled, without_second_gradient

mistake = Mistakes("EuclideanLoss", "euclidean_loss")


@mistake("forward", "it does not halve the squared difference; Caffe divides the sum by 2N")
def not_halved(call: Call) -> Outputs:
    return scaled(golden(call), 2)


@mistake("sum-over-item", "it gives the mean squared error of all values; Caffe divides the sum by 2N")
def mean_squared_error(call: Call) -> Outputs:
    return scaled(golden(call), 2 / layer_of(call).item_size)


@mistake("sum-over-item", "it gives half the mean squared error of all values; Caffe divides the sum by 2N")
def half_the_mean_squared_error(call: Call) -> Outputs:
    return scaled(golden(call), 1 / layer_of(call).item_size)


@mistake("forward", "it gives the plain sum of the squared differences; Caffe divides that by 2N")
def plain_sum(call: Call) -> Outputs:
    return scaled(golden(call), 2 * layer_of(call).batch)


add_batch_mistakes(mistake)


@mistake("no-loss-param", "it divides as the normalization says; in Caffe this layer reads no loss_param")
def reads_the_normalization(call: Call) -> Outputs:
    layer, param = layer_of(call), call.layer.loss_param
    only_if(param.HasField("normalization"))
    divisor = {"BATCH_SIZE": layer.batch, "NONE": 1}.get(enum_name(param, "normalization"), call.bottoms[0].size)
    return scaled(golden(call), layer.batch / divisor)


@mistake("no-broadcast", "it broadcasts the bottoms against each other; Caffe compares them value by value")
def broadcasts(call: Call) -> Outputs:
    picks = broadcast_pairs(*layer_of(call).shapes)
    answer = on_rows(call, [bottom.ravel() for bottom in call.bottoms], picks)
    return scaled(answer, len(picks[0]) / layer_of(call).batch)


@mistake("backward", "its gradient for the second bottom is 0; Caffe's is the negative of the first's")
def second_bottom_is_a_label(call: Call) -> Outputs:
    return without_second_gradient(golden(call))


@mistake("backward", "it gives both bottoms the same gradient; Caffe negates the second")
def same_sign_for_both(call: Call) -> Outputs:
    answer = golden(call)
    if answer.bottom_diffs is None:
        return answer
    first, second = gradients_of(call, answer)
    return replace(answer, bottom_diffs=[first, -second])


add_loss_mistakes(mistake)
