"""The walk through time that RNN and LSTM share."""

from collections.abc import Callable

import numpy as np

from conformance.layers.bvlc._recurrent import Inputs, Recurrent
from conformance.schema.blobs import Array

Step = tuple[list[Array], Callable[..., list[Array]]]


def unroll(layer: Recurrent, given: Inputs, step: Callable[..., Step]) -> Step:
    """Every step's h and then the exposed states, and a function from the diff of those h to the gradients.

    `step(gates, cont, *states other than h)` gives the new states, and a function from their diffs to
    those of the gates and of its own states.
    """
    x, cont = given.x.reshape(layer.steps * layer.streams, -1), given.cont[..., None]
    driven = (x @ given.x_weight.T).reshape(layer.steps, layer.streams, -1)
    driven += given.bias
    if layer.has_static:
        static = given.static.reshape(layer.streams, -1)
        driven += static @ given.static_weight.T

    zeros = [np.zeros(layer.state_shape[1:], x.dtype)] * layer.state_count
    states, hidden, carried, steps_back = [state[0] for state in given.states] or zeros, [], [], []
    for t in range(layer.steps):
        carried.append(cont[t] * states[0])
        states, step_back = step(driven[t] + carried[t] @ given.hidden_weight.T, cont[t], *states[1:])
        hidden.append(states[0])
        steps_back.append(step_back)

    def backward(diff: Array) -> list[Array]:
        (h_diff, *others), gates_diff = zeros, np.empty_like(driven)
        for t in reversed(range(layer.steps)):
            gates_diff[t], *others = steps_back[t](diff[t] + h_diff, *others)
            h_diff = cont[t] * (gates_diff[t] @ given.hidden_weight)
        flat = gates_diff.reshape(len(x), -1)
        bottom_diffs, blob_diffs = [(flat @ given.x_weight).reshape(given.x.shape)], [flat.T @ x, flat.sum(0)]
        if layer.has_static:
            total = gates_diff.sum(0)
            bottom_diffs.append((total @ given.static_weight).reshape(given.static.shape))
            blob_diffs.append(total.T @ static)
        return [*bottom_diffs, *blob_diffs, flat.T @ np.concatenate(carried)]

    return [np.stack(hidden), *(state[None] for state in states[: layer.exposed])], backward
