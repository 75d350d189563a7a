"""The mistakes that LSTM, LSTMUnit and RNN share."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import count

import numpy as np

from conformance import Call, Outputs
from conformance.schema.blobs import Array
from conformance_numpy.layers._recurrent import Step, unroll
from conformance_numpy.mistakes import Mistakes, diffs_of, golden, golden_with, layer_of
from conformance_numpy.mistakes.answers import gradients_of, with_averaged_blob_diffs, with_gradients
from conformance_numpy.mistakes.moves import Move, channels_last, interleaved, read_as, variation

CAFFE_GATES = "input, forget, output, candidate"


def with_cont(call: Call, change: Callable[[Array], Array]) -> Outputs:
    bottoms, (index,) = list(call.bottoms), call.definition.label_bottoms
    bottoms[index] = change(bottoms[index]).astype(np.float32)
    return golden_with(call, bottoms=bottoms)


def unrolled(call: Call, step: Callable[..., Step]) -> Step:
    """The golden's loop over time with this step."""
    layer = layer_of(call)
    return unroll(layer, layer.named(*call.bottoms, *call.blobs), step)


def add_cont_mistakes(mistake: Mistakes) -> None:
    @mistake("reset", "it carries the state on where cont is 0; Caffe starts a new sequence there")
    def never_resets(call: Call) -> Outputs:
        return with_cont(call, lambda cont: np.where(cont == 0, 1, cont))

    @mistake("reset", "it starts a new sequence where cont is 1; Caffe does so where it is 0")
    def inverts_cont(call: Call) -> Outputs:
        return with_cont(call, lambda cont: 1 - cont)

    @mistake("cont-multiplies", "it takes any cont other than 0 for 1; Caffe multiplies by its value")
    def cont_as_a_flag(call: Call) -> Outputs:
        return with_cont(call, lambda cont: cont != 0)


def add_gate_mistakes(mistake: Mistakes, with_gates: Callable[[Call, Move], Outputs], blocks_rule: str) -> None:
    """`with_gates` answers a call after a move of the gates, which that move finds on the first axis."""

    def in_order(call: Call, order: str) -> Outputs:
        return with_gates(call, lambda gates: np.concatenate([np.split(gates, 4)[order.index(g)] for g in "ifog"]))

    @mistake("forward", f"it reads the gates as input, forget, candidate, output; Caffe's are {CAFFE_GATES}")
    def gates_as_in_pytorch(call: Call) -> Outputs:
        return in_order(call, "ifgo")

    @mistake("forward", f"it reads the gates as input, output, forget, candidate; Caffe's are {CAFFE_GATES}")
    def gates_as_in_onnx(call: Call) -> Outputs:
        return in_order(call, "iofg")

    @mistake("forward", f"it reads the gates as input, candidate, forget, output; Caffe's are {CAFFE_GATES}")
    def gates_as_in_tensorflow(call: Call) -> Outputs:
        return in_order(call, "igfo")

    @mistake(blocks_rule, "it reads four gates for each unit in turn; Caffe has one block for each gate")
    def interleaves_the_gates(call: Call) -> Outputs:
        return with_gates(call, lambda gates: interleaved(gates, 0, 4))


def add_sequence_mistakes(mistake: Mistakes, step: Callable[..., Step]) -> None:
    """The mistakes of a layer that runs `step` over time: LSTM and RNN."""

    @mistake("recurrence", "it reads the hidden weights transposed; Caffe's have a column for each value of h")
    def transposes_the_hidden_weights(call: Call) -> Outputs:
        index = 3 if layer_of(call).has_static else 2
        return variation(call, blobs={index: lambda weights: read_as(weights, [1, 0])})

    @mistake("forward", "it reads the input weights transposed; Caffe's have a column for each value of x")
    def transposes_the_input_weights(call: Call) -> Outputs:
        return variation(call, blobs={0: lambda weights: read_as(weights, [1, 0])})

    @mistake("recurrence", "it takes axis 1 for time; Caffe takes axis 0 for time and axis 1 for the streams")
    def batch_first(call: Call) -> Outputs:
        swapped = partial(np.swapaxes, axis1=0, axis2=1)
        return variation(call, bottoms={0: swapped, 1: swapped}, tops={0: swapped})

    @mistake("recurrence", "it starts every step from a zero state; Caffe carries the state on unless cont is 0")
    def forgets_the_state(call: Call) -> Outputs:
        return with_cont(call, np.zeros_like)

    @mistake("forward", "it adds no bias before the recurrent activation; Caffe adds the second blob")
    def no_bias(call: Call) -> Outputs:
        return variation(call, blobs={1: np.zeros_like})

    @mistake("forward", "it adds the bias twice, as with one for x and one for h; Caffe adds it once")
    def bias_twice(call: Call) -> Outputs:
        answer = golden_with(call, blobs=[call.blobs[0], 2 * call.blobs[1], *call.blobs[2:]])
        if call.top_diffs is None:
            return answer
        weights, bias, *others = gradients_of(call, answer)[-len(call.blobs) :]
        return replace(answer, blob_diffs=[weights, 2 * bias, *others])

    @mistake("flattened", "it flattens x with the channels last; Caffe keeps the values in their order")
    def flattens_channels_last(call: Call) -> Outputs:
        return variation(call, bottoms={0: lambda x: channels_last(x, 2)})

    @mistake("static-input", "it leaves the static input out; Caffe adds it at every step, through the third blob")
    def no_static_input(call: Call) -> Outputs:
        return variation(call, blobs={2: np.zeros_like})

    @mistake("exposed-state", "it starts from a zero state; with expose_hidden, Caffe starts from the last bottoms")
    def ignores_the_first_state(call: Call) -> Outputs:
        return variation(call, bottoms=dict.fromkeys(call.definition.constant_bottoms, np.zeros_like))

    @mistake("state-gradient", "its gradients include the diffs of the final state; Caffe does not read those")
    def reads_the_final_diffs(call: Call) -> Outputs:
        diff, *final_diffs = diffs_of(call)
        steps = count(1)

        def step_with_final_diffs(*inputs: Array) -> Step:
            states, backward = step(*inputs)
            if next(steps) < len(diff):
                return states, backward
            return states, lambda *unused: backward(*(final[0] for final in final_diffs))

        extras = unrolled(call, step_with_final_diffs)[1](np.zeros_like(diff))
        gradients = gradients_of(call, golden(call))
        return with_gradients(call, [*map(np.add, gradients, extras), *gradients[len(extras) :]])

    @mistake("backward", "it averages the blobs' gradients over the streams; Caffe sums them")
    def averages_over_the_streams(call: Call) -> Outputs:
        return with_averaged_blob_diffs(call, layer_of(call).streams)

    @mistake("backward", "it averages the blobs' gradients over the time steps; Caffe sums them")
    def averages_over_time(call: Call) -> Outputs:
        return with_averaged_blob_diffs(call, layer_of(call).steps)
