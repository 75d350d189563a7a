"""What RNN and LSTM share."""

import math
from collections.abc import Iterator, Sequence
from typing import Any, ClassVar, NamedTuple

import numpy as np

from conformance.errors import Undefined
from conformance.layers.definition import Call, Definition, Outputs
from conformance.layers.fillers import check_filler
from conformance.layers.tolerance import CEILING, FLT_EPSILON, Rounding, all_finite, largest, sum_rounding
from conformance.schema.blobs import Array, Shape


class RecurrentOperands(NamedTuple):
    """The bottoms and blobs by name, in any backend's tensors. What the layer lacks is None or empty."""

    x: Any
    cont: Any
    static: Any
    states: Sequence[Any]
    x_weight: Any
    bias: Any
    static_weight: Any
    hidden_weight: Any
    output_blobs: Sequence[Any]


def is_binary(cont: Array) -> bool:
    """Whether every value is 0 or 1."""
    return bool(((cont == 0) | (cont == 1)).all())


def _gain(weight: Array) -> float:
    """By how much a product with this matrix typically multiplies an error."""
    return math.sqrt(float(np.square(np.nan_to_num(weight, posinf=0, neginf=0), dtype=np.float64).sum(1).mean()))


def _output_gain(given: RecurrentOperands) -> float:
    """The gain of RNN's output weights, and at least 1."""
    return max(1, _gain(given.output_blobs[0])) if given.output_blobs else 1


def _state_size(given: RecurrentOperands) -> float:
    """A bound on the state that a step is given."""
    return max(1, largest(given.cont)) * max([1, *map(largest, given.states)])


class Recurrent(Definition):
    """A layer that steps along the first axis of x, (time steps, streams, ...), and carries a state."""

    bottom_range = (2, 5)
    top_range = (1, 3)
    label_bottoms = (1,)
    stopped_diff = "gradient"
    shares_top_diff = True
    always_computes_blob_diffs = True

    state_count: ClassVar[int]  # The first state is h.
    gate_count: ClassVar[int]
    slope: ClassVar[float]  # The most that h moves with one gate's input.

    def set_up(self) -> None:
        param, (x, cont, *rest) = self.layer.recurrent_param, self.shapes
        self.exposed = self.state_count if param.expose_hidden else 0  # How many states are bottoms and tops.
        self.has_static = len(rest) > self.exposed
        fits = len(rest) - self.exposed in (0, 1) and self.top_count == 1 + self.exposed
        self.require(fits, "layer.blob-counts", f"it takes {self.exposed} states, as last bottoms and as last tops")
        self.require(len(x) >= 3, "input-shapes", "x needs three or more axes: time steps, streams and features")
        self.require(cont == x[:2], "input-shapes", f"cont must have the shape {x[:2]}")
        self.require(param.num_output, "num-output", "num_output must be positive")

        self.steps, self.streams = cont
        self.hidden: int = param.num_output
        self.width = self.gate_count * self.hidden
        self.state_shape: Shape = (1, self.streams, self.hidden)
        self.blob_shapes = [(self.width, math.prod(x[2:])), (self.width,), (self.width, self.hidden)]
        if self.has_static:
            static = rest.pop(0)
            fits = len(static) >= 2 and static[0] == self.streams
            self.require(fits, "input-shapes", "the static input needs two or more axes: streams and features")
            self.blob_shapes.insert(2, (self.width, math.prod(static[1:])))
        for shape in self.blob_shapes:
            check_filler(self, param.weight_filler if len(shape) == 2 else param.bias_filler, shape)
        fits = all(shape == self.state_shape for shape in rest)
        self.require(fits, "input-shapes", f"a state must have the shape {self.state_shape}")
        self.constant_bottoms = tuple(range(len(self.shapes) - self.exposed, len(self.shapes)))
        self.top_shapes = [(*cont, self.hidden)] + [self.state_shape] * self.exposed

    @property
    def gradient_tops(self) -> list[int]:
        return [0]

    def continues_last_call(self, bottoms: Sequence[Array]) -> bool:
        return not self.exposed and bool(bottoms[1][0].any())

    def named(self, *tensors: Any) -> RecurrentOperands:
        """Name the bottoms and the blobs that follow them."""
        (x, cont, *states), (x_weight, bias, *blobs) = tensors[: len(self.shapes)], tensors[len(self.shapes) :]
        static, static_weight = (states.pop(0), blobs.pop(0)) if self.has_static else (None, None)
        return RecurrentOperands(x, cont, static, states, x_weight, bias, static_weight, blobs[0], blobs[1:])

    def _has_entered(self, given: RecurrentOperands, test: Any) -> Array:
        """For each step and stream, whether `test` holds of any value that has entered it by then."""
        marks = test(given.x).reshape(self.steps, self.streams, -1).any(2) | test(given.cont)
        if self.has_static:
            marks |= test(given.static).reshape(self.streams, -1).any(1)
        return np.logical_or.accumulate(marks)

    def _may_be_nan(self, call: Call) -> Array:
        """For each step and stream, whether its state may be NaN."""
        given = self.named(*call.bottoms, *call.blobs)
        marks = self._has_entered(given, lambda values: ~np.isfinite(values))
        for state in given.states:
            marks |= ~np.isfinite(state).all(2)
        return marks | (not all_finite(*call.blobs))

    def check_values(self, call: Call) -> None:
        given = self.named(*call.bottoms, *call.blobs)
        resets = given.cont == 0
        doubtful = resets[1:]  # The resets that meet an h which may be NaN.
        if doubtful.any():
            doubtful = doubtful & self._may_be_nan(call)[:-1]
        if self.state_count > 1 and doubtful.any():  # Once all cells are NaN they stay so, whatever h is.
            all_nan = self._has_entered(given, np.isnan)
            if self.exposed:
                all_nan |= np.isnan(given.states[1]).all(2)
            doubtful &= ~all_nan[:-1]
        if doubtful.any() or (self.exposed and not np.isfinite(given.states[0][0, resets[0]]).all()):
            raise Undefined("whether a cont of 0 clears an h that is not finite depends on the BLAS")

    def gradient_is_defined(self, call: Call) -> bool:
        resets = call.bottoms[1][1:] == 0  # The same doubt, about the diff of h.
        if call.top_diffs and not np.isfinite(call.top_diffs[0]).all():
            return not resets.any()
        return not (resets.any() and (resets & self._may_be_nan(call)[-1]).any())

    def rules_in_play(self, call: Call) -> Iterator[str]:
        cont = call.bottoms[1]
        if self.steps > 1:
            yield "recurrence"
        if (cont[1:] == 0).any() or (self.exposed and (cont[0] == 0).any()):
            yield "reset"
        if not self.exposed and cont[0].any():
            yield "zero-start"
        if not is_binary(cont):
            yield "cont-multiplies"
        if len(self.shapes[0]) > 3:
            yield "flattened"
        if self.has_static:
            yield "static-input"
        if self.exposed:
            yield from ("exposed-state", "state-gradient")
        if self._may_be_nan(call).any():
            yield "non-finite"

    def rounding(self, call: Call, answer: Outputs, output: str, index: int) -> Rounding:
        """An estimate, since the true bound grows exponentially with time and would pass anything.

        A step's error follows the size of the sums that enter its gates, and each later step multiplies
        it by about the gain of the hidden weights. A sigmoid or tanh also errs by a few steps of 1.
        Weights so large that the recurrence is chaotic exceed it, on every backend and between builds of Caffe.
        """
        given = self.named(*call.bottoms, *call.blobs)
        terms = max(shape[-1] for shape in self.blob_shapes)
        if output != "tops":
            terms += self.steps * self.streams
        steps = (16 + 2 * math.sqrt(terms)) * max(1, self._gate_size(given) / 3)
        steps = min(steps * self._growth(given) * _output_gain(given), CEILING / FLT_EPSILON)
        reach = self._reach(given, call.top_diffs[0], output, index) if call.top_diffs and output != "tops" else 1.0
        return Rounding(16, largest(getattr(answer, output)[index]) + reach * min(1 / 8, 16 / steps), steps)

    def _gate_size(self, given: RecurrentOperands) -> float:
        """The size of the sums that enter a gate."""
        size = sum_rounding(given.x_weight.shape[1], given.x, given.x_weight).size
        if self.has_static:
            size += sum_rounding(given.static_weight.shape[1], given.static, given.static_weight).size
        return size + largest(given.bias) + _state_size(given) * _gain(given.hidden_weight)

    def _growth(self, given: RecurrentOperands) -> float:
        """How many times larger the errors of all steps are at the end than the error of one step."""
        through_cell = 0.5 if self.state_count > 1 else 0.0
        factor = largest(given.cont[1:]) * max(_gain(given.hidden_weight) * self.slope, through_cell)
        return math.sqrt(np.minimum(np.float64(factor) ** (2 * np.arange(self.steps)), 1e6).sum())

    def _reach(self, given: RecurrentOperands, diff: Array, output: str, index: int) -> float:
        """What an error of 1 in a gate does to one of the gradients."""
        reach = largest(diff) * _state_size(given) * _output_gain(given)
        if (output, index) == ("bottom_diffs", 0):
            return reach * _gain(given.x_weight.T)
        if output == "bottom_diffs":  # The static input's gradient is a sum over the steps.
            return reach * (_gain(given.static_weight.T) * math.sqrt(self.steps))
        # The size of what each blob multiplies, in the order Wx, b, Ws, Wh, Wo and bo.
        inputs = [largest(given.x), 1, _state_size(given), 1, 1]
        if self.has_static:
            inputs.insert(2, largest(given.static))
        return reach * (inputs[index] * math.sqrt(self.steps * self.streams))
