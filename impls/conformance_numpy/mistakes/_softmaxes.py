"""The variations and the mistakes of the layers that have a softmax inside."""

import math
from collections.abc import Callable

import numpy as np

from conformance import Call, Outputs
from conformance.layers.tolerance import PRECISIONS
from conformance.schema.blobs import Array
from conformance_numpy.layers._neuron import sigmoid
from conformance_numpy.layers.softmax import exponentials, softmax
from conformance_numpy.mistakes import Mistakes, layer_of
from conformance_numpy.mistakes._classifiers import counted_of, scores_of
from conformance_numpy.mistakes.answers import golden_on, with_bottom_diffs, with_top
from conformance_numpy.mistakes.fitting import usual

FromProbabilities = Callable[[Call, Array], Outputs]  # A layer's answer, given other probabilities.


def probabilities(call: Call) -> Array:
    """Caffe's probabilities, as (outer, classes, inner)."""
    return softmax(scores_of(call))


def log_probabilities(call: Call) -> Array:
    """The logarithms of the probabilities, computed so that none underflows."""
    scores = scores_of(call)
    _, sums = exponentials(scores)
    return scores - scores.max(axis=1, keepdims=True) - np.log(sums)


def shifted_softmax(call: Call, peak: Array | float) -> Array:
    """The probabilities if something else than each position's maximum is subtracted from the scores."""
    powers = np.exp(scores_of(call) - peak)
    return powers / powers.sum(axis=1, keepdims=True)


def with_costs(call: Call, answer: Outputs, costs: Array) -> Outputs:
    """A loss's answer with other costs of the positions, which are (outer, 1, inner)."""
    counted = counted_of(call)
    return with_top(answer, costs[counted].sum(dtype=np.float64) / layer_of(call).divisor(counted.sum()))


def with_errors(call: Call, answer: Outputs, errors: Array) -> Outputs:
    """A loss's answer with other gradients of the positions' costs, which in Caffe are p - one_hot(label)."""
    if call.top_diffs is None:
        return answer
    counted = counted_of(call)
    scale = call.top_diffs[0] / layer_of(call).divisor(counted.sum())
    return with_bottom_diffs(answer, lambda diff: (np.where(counted, errors, 0) * scale).reshape(diff.shape))


def add_overflow_mistake(mistake: Mistakes, answer_from: FromProbabilities) -> None:
    @mistake(
        "large-scores", "it takes exp of the raw scores, which overflows or underflows; Caffe subtracts the maximum"
    )
    def no_shift(call: Call) -> Outputs:
        return answer_from(call, shifted_softmax(call, 0))


def add_softmax_mistakes(mistake: Mistakes, answer_from: FromProbabilities) -> None:
    """The mistakes of Softmax that SoftmaxWithLoss can have too."""
    add_overflow_mistake(mistake, answer_from)

    @mistake("large-scores", "it takes exp of the raw scores in float64; Caffe subtracts the maximum first")
    def no_shift_in_float64(call: Call) -> Outputs:
        return answer_from(call, shifted_softmax(call, np.zeros(1, np.float64)))

    @mistake(
        "close-huge-scores",
        "it subtracts the scores' logsumexp, which rounds off; Caffe subtracts the maximum and divides",
    )
    def subtracts_logsumexp(call: Call) -> Outputs:
        scores = scores_of(call)
        logsumexp = scores.max(axis=1, keepdims=True) + np.log(exponentials(scores)[1])
        return answer_from(call, np.exp(scores - logsumexp))

    @mistake("max-per-position", "it subtracts one maximum for the whole blob; Caffe subtracts each position's own")
    def one_maximum(call: Call) -> Outputs:
        return answer_from(call, shifted_softmax(call, call.bottoms[0].max()))

    @mistake("max-per-position", "it subtracts one maximum for each image; Caffe subtracts each position's own")
    def maximum_per_image(call: Call) -> Outputs:
        return answer_from(call, shifted_softmax(call, scores_of(call).max(axis=(1, 2), keepdims=True)))

    @mistake("large-scores", "it gives NaN where all scores lie far below 0; Caffe subtracts a negative maximum too")
    def maximum_starts_at_zero(call: Call) -> Outputs:
        return answer_from(call, shifted_softmax(call, scores_of(call).max(axis=1, keepdims=True, initial=0)))

    @mistake("large-scores", "it caps the scores at {number:g}; Caffe takes them as they are", fit=usual(80, 88, 50))
    def caps_the_scores(call: Call, cap: float) -> Outputs:
        return golden_on(call, np.minimum(call.bottoms[0], cap))

    @mistake(
        "large-scores",
        "it limits the scores to a magnitude of {number:g}; Caffe takes them as they are",
        fit=usual(50, 80, 88, 100, 500, 1e4),
    )
    def clamps_the_scores(call: Call, limit: float) -> Outputs:
        return golden_on(call, np.clip(call.bottoms[0], -limit, limit))

    @mistake("forward", "it raises 2 to the scores; Caffe raises e")
    def base_2(call: Call) -> Outputs:
        return answer_from(call, softmax(scores_of(call) * math.log(2)))

    @mistake("forward", "it rounds the scores to float16; Caffe keeps them in float32")
    def scores_in_float16(call: Call) -> Outputs:
        return golden_on(call, call.bottoms[0].astype(np.float16))

    @mistake("forward", "it rounds the probabilities to float16; Caffe keeps them in float32")
    def probabilities_in_float16(call: Call) -> Outputs:
        return answer_from(call, PRECISIONS["float16"].round(probabilities(call)))

    @mistake("one-class", "it takes the sigmoid of a single score; in Caffe a single class has the probability 1")
    def sigmoid_of_one_class(call: Call) -> Outputs:
        return answer_from(call, sigmoid(scores_of(call)))

    @mistake("non-finite", "it replaces NaN and infinite scores by numbers; in Caffe they make their position NaN")
    def replaces_non_finite_scores(call: Call) -> Outputs:
        return golden_on(call, np.nan_to_num(call.bottoms[0]))

    @mistake("non-finite", "it replaces NaN probabilities by 0; Caffe keeps them")
    def replaces_nan_probabilities(call: Call) -> Outputs:
        return answer_from(call, np.nan_to_num(probabilities(call)))
