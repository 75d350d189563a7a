"""The known mistakes of Eltwise."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from conformance import Call, Outputs
from conformance.schema.blobs import Array
from conformance_numpy.mistakes import (
    Mistakes,
    diff_of,
    golden,
    golden_as,
    golden_with,
    layer_of,
    only_if,
    setting,
)
from conformance_numpy.mistakes.answers import only_backward, with_gradients
from conformance_numpy.mistakes.moves import variation

mistake = Mistakes("Eltwise", "eltwise")


def with_shares(call: Call, shares: Callable[[Array], Any]) -> Outputs:
    """MAX, in which `shares` turns the marks of the largest bottoms, stacked, into each one's share of the diff."""
    diff = diff_of(call)
    tied = np.array(call.bottoms) == golden(call.without_backward()).tops[0]
    return with_gradients(call, [np.asarray(share * diff, diff.dtype) for share in shares(tied)])


def halved_in_pairs(tied: Array) -> Array:
    """The shares that a chain of binary maxima gives, each of which halves the diff in a tie."""
    before, after = tied.cumsum(0) - tied, tied.sum(0) - tied.cumsum(0)
    return np.where(tied, 0.5 ** (after + np.minimum(before, 1)), 0)


@mistake("coeff", "it ignores coeff; Caffe multiplies each bottom by its own")
def ignores_coeff(call: Call) -> Outputs:
    return variation(call, setting("eltwise_param", coeff=None))


@mistake("coeff", "its gradients leave coeff out; Caffe multiplies each by its bottom's")
def no_coeff_in_backward(call: Call) -> Outputs:
    return only_backward(call, ignores_coeff)


@mistake("more-bottoms", "it combines only the first two bottoms; Caffe combines them all")
def two_bottoms_only(call: Call) -> Outputs:
    edit = setting("eltwise_param", coeff=call.layer.eltwise_param.coeff[:2])
    answer = golden_with(call, edit, bottoms=call.bottoms[:2])
    zeros = map(np.zeros_like, call.bottoms[2:])
    return replace(answer, bottom_diffs=answer.bottom_diffs and [*answer.bottom_diffs, *zeros])


@mistake("max-nan", "its maximum is NaN where any bottom is; in Caffe only the second bottom's NaN reaches the top")
def nan_wins(call: Call) -> Outputs:
    return Outputs([np.asarray(np.max(call.bottoms, axis=0))])


@mistake("max-nan", "its maximum passes over NaN; in Caffe the second bottom's NaN reaches the top")
def nan_loses(call: Call) -> Outputs:
    return Outputs([np.asarray(np.fmax.reduce(call.bottoms))])


@mistake("product", "it adds the bottoms; with PROD, Caffe multiplies them")
def sum_for_product(call: Call) -> Outputs:
    return variation(call, setting("eltwise_param", operation="SUM"))


@mistake("max", "it adds the bottoms; with MAX, Caffe takes the largest")
def sum_for_maximum(call: Call) -> Outputs:
    return variation(call, setting("eltwise_param", operation="SUM"))


@mistake("forward", "it multiplies the bottoms; Caffe's default operation is SUM")
def product_by_default(call: Call) -> Outputs:
    only_if(not call.layer.eltwise_param.HasField("operation"))
    return variation(call, setting("eltwise_param", operation="PROD"))


@mistake("forward", "it averages the bottoms; Caffe adds them")
def average_for_sum(call: Call) -> Outputs:
    coeffs = layer_of(call).coeffs
    return golden_as(call, coeffs=[coeff / len(coeffs) for coeff in coeffs])


@mistake("max-ties", "in a tie it gives the diff to the first bottom; Caffe prefers the second, and then the first")
def first_wins_a_tie(call: Call) -> Outputs:
    return golden_as(call, precedence=range(len(call.bottoms)))


@mistake("max-ties", "in a tie it gives the diff to the last bottom; Caffe prefers the second, and then the first")
def last_wins_a_tie(call: Call) -> Outputs:
    return golden_as(call, precedence=range(len(call.bottoms))[::-1])


@mistake("max-ties", "in a tie it divides the diff equally among the bottoms; Caffe gives it all to one")
def divides_a_tie(call: Call) -> Outputs:
    return with_shares(call, lambda tied: tied / tied.sum(0))


@mistake("max-ties", "it halves the diff at each tie between two values; Caffe gives it all to one bottom")
def halves_each_tie(call: Call) -> Outputs:
    return with_shares(call, halved_in_pairs)


@mistake("max-ties", "in a tie it gives the whole diff to each bottom; Caffe gives it to one")
def repeats_for_a_tie(call: Call) -> Outputs:
    return with_shares(call, lambda tied: tied)


@mistake("product-zero", "its gradient divides the top by the bottom; by default Caffe multiplies the other bottoms")
def always_divides(call: Call) -> Outputs:
    return variation(call, setting("eltwise_param", stable_prod_grad=False))


@mistake("unstable-gradient", "its gradient multiplies the other bottoms; without stable_prod_grad, Caffe divides")
def never_divides(call: Call) -> Outputs:
    return variation(call, setting("eltwise_param", stable_prod_grad=True))


@mistake("backward", "it divides the diff of a sum among the bottoms; Caffe gives each the whole diff")
def divides_the_diff(call: Call) -> Outputs:
    return only_backward(call, average_for_sum)
