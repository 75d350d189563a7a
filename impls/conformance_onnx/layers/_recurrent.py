"""The loop over time that RNN and LSTM share. It is unrolled, as ONNX's own operators cannot reset a state."""

from collections.abc import Callable

from conformance.layers.bvlc._recurrent import Recurrent, RecurrentOperands
from conformance_onnx.graph import Graph, Value

StepPass = tuple[list[Value], Callable[..., list[Value]]]  # A `Pass` that always has a backward function.


def weight_gradient(g: Graph, diff: Value, inputs: Value) -> Value:
    """For a weight that maps the last axis of `inputs` to that of `diff`."""
    return g.Gemm(g.Flatten(diff, axis=-1), g.Flatten(inputs, axis=-1), transA=1)


def unroll(g: Graph, layer: Recurrent, given: RecurrentOperands, step: Callable[..., StepPass]) -> StepPass:
    """Every step's h and then the exposed states, and a function from the diff of those h to the gradients.

    `step(g, gates, cont, *states other than h)` gives the new states, and a function from their diffs to
    those of the gates and of its own states.
    """

    def each_step(values: Value) -> list[Value]:
        # The axis is ONNX's default, but OpenCV 5 takes 1 unless it is stated.
        return g.nodes("Split", layer.steps, values, axis=0, num_outputs=layer.steps)

    x = given.x.reshape((0, 0, -1))
    cont = each_step(g.Unsqueeze(given.cont, [2]))
    gate_inputs = x @ g.Transpose(given.x_weight) + given.bias
    if layer.has_static:
        static = g.Flatten(given.static)
        gate_inputs += g.Gemm(static, given.static_weight, transB=1)

    zeros = [g.Expand(0.0, layer.state_shape)] * layer.state_count
    states = list(given.states) or zeros
    hidden, carried, steps_back = [], [], []  # For each step: its h, the h that it was given, and its backward.
    transposed = g.Transpose(given.hidden_weight)
    for t, gates in enumerate(each_step(gate_inputs)):
        carried.append(cont[t] * states[0])
        states, step_back = step(g, gates + carried[t] @ transposed, cont[t], *states[1:])
        hidden.append(states[0])
        steps_back.append(step_back)

    def backward(diff: Value) -> list[Value]:
        h_diff, *other_state_diffs = zeros
        diffs = each_step(diff)  # From the last step back, each diff of h is replaced by that of the gates.
        for t in reversed(range(layer.steps)):
            diffs[t], *other_state_diffs = steps_back[t](diffs[t] + h_diff, *other_state_diffs)
            h_diff = cont[t] * (diffs[t] @ given.hidden_weight)
        gates_diff = g.Concat(*diffs, axis=0)
        bottom_diffs = [(gates_diff @ given.x_weight).reshape(layer.shapes[0])]
        blob_diffs = [weight_gradient(g, gates_diff, x), gates_diff.sum([0, 1])]
        if layer.has_static:
            total = gates_diff.sum([0])
            bottom_diffs.append((total @ given.static_weight).reshape(layer.shapes[2]))
            blob_diffs.append(weight_gradient(g, total, static))
        return [*bottom_diffs, *blob_diffs, weight_gradient(g, gates_diff, g.Concat(*carried, axis=0))]

    return [g.Concat(*hidden, axis=0), *states[: layer.exposed]], backward
