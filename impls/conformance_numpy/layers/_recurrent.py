"""The loop over time steps that RNN and LSTM share.

    gates[t] = Wx @ x[t] + b + Ws @ static + Wh @ (cont[t] * h[t - 1])

A layer's own `step` turns the gates into the new states, of which the first is h.
"""

from collections.abc import Callable

import numpy as np

from conformance.layers.bvlc._recurrent import Recurrent, RecurrentOperands
from conformance.schema.blobs import Array

Step = tuple[list[Array], Callable[..., list[Array]]]  # Some results, and the function from their diffs to gradients.


def unroll(layer: Recurrent, given: RecurrentOperands, step: Callable[..., Step]) -> Step:
    """The h of all steps followed by any exposed states, and a function from the diff of those h to the gradients.

    `step(gates, cont, *other_states)` takes the states other than h, and returns all the new states. Its function takes
    their diffs, and returns the diffs of the gates and of `other_states`.
    """
    x = given.x.reshape(layer.steps * layer.streams, -1)
    cont = given.cont[..., None]
    from_inputs = (x @ given.x_weight.T + given.bias).reshape(layer.steps, layer.streams, -1)
    if layer.has_static:
        static = given.static.reshape(layer.streams, -1)
        from_inputs += static @ given.static_weight.T

    zeros = [np.zeros((layer.streams, layer.hidden), x.dtype) for _ in range(layer.state_count)]
    h, *other_states = [state[0] for state in given.states] if layer.exposed else zeros
    all_h, carried_h, step_backwards = [], [], []
    for t in range(layer.steps):
        carried_h.append(cont[t] * h)
        gates = from_inputs[t] + carried_h[t] @ given.hidden_weight.T
        (h, *other_states), step_backward = step(gates, cont[t], *other_states)
        all_h.append(h)
        step_backwards.append(step_backward)

    def backward(diff: Array) -> list[Array]:
        h_diff, *other_diffs = zeros
        gates_diff = np.empty_like(from_inputs)
        for t in reversed(range(layer.steps)):
            gates_diff[t], *other_diffs = step_backwards[t](diff[t] + h_diff, *other_diffs)
            h_diff = cont[t] * (gates_diff[t] @ given.hidden_weight)

        rows = gates_diff.reshape(len(x), -1)  # One for each step and stream, as in x.
        bottom_diffs = [(rows @ given.x_weight).reshape(given.x.shape)]
        blob_diffs = [rows.T @ x, rows.sum(axis=0)]
        if layer.has_static:
            over_time = gates_diff.sum(axis=0)
            bottom_diffs.append((over_time @ given.static_weight).reshape(given.static.shape))
            blob_diffs.append(over_time.T @ static)
        blob_diffs.append(rows.T @ np.concatenate(carried_h))
        return bottom_diffs + blob_diffs

    final_states = [state[None] for state in (h, *other_states)] if layer.exposed else []
    return [np.stack(all_h), *final_states], backward
