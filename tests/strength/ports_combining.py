"""Wrong and faithful ports of Eltwise and Reduction."""

from dataclasses import replace

import numpy as np

from conformance.backends.registry import golden
from conformance_numpy.mistakes import golden_with
from strength import faithful, wrong
from strength.steps import half, in_sequence


@wrong("Eltwise", "eltwise.coeff")
def ignores_coeff(call, *bottoms):
    return golden_with(call, lambda layer: layer.eltwise_param.ClearField("coeff"))


@wrong("Eltwise", "eltwise.more-bottoms")
def reads_two_bottoms(call, *bottoms):
    def edit(layer):
        del layer.eltwise_param.coeff[2:]

    return golden_with(call, edit, bottoms=bottoms[:2], top_diffs=None)


@wrong("Eltwise", "eltwise.max-ties")
def first_wins_a_tie(call, *bottoms):
    if call.definition.operation != "MAX" or np.isnan(bottoms).any():
        return golden(call)
    winners = np.argmax(bottoms, 0)
    return replace(
        golden(call), bottom_diffs=[np.where(winners == i, call.top_diffs[0], 0) for i in range(len(bottoms))]
    )


@wrong("Eltwise", "eltwise.max-nan")
def propagates_every_nan(call, *bottoms):
    return np.max(bottoms, 0) if call.definition.operation == "MAX" else golden(call).tops


@wrong("Eltwise", "eltwise.product-zero")
def always_divides(call, *bottoms):
    return golden_with(call, lambda layer: setattr(layer.eltwise_param, "stable_prod_grad", False))


@faithful("Eltwise")
@np.errstate(all="ignore")
def folds_from_the_last_bottom(call, *bottoms):
    layer = call.definition
    if layer.operation == "SUM":
        return np.asarray(sum(coeff * bottom for coeff, bottom in zip(layer.coeffs[::-1], bottoms[::-1])))
    return np.asarray(np.prod(bottoms[::-1], 0)) if layer.operation == "PROD" else golden(call).tops


@np.errstate(all="ignore")
def reduced(call, total, dtype=np.float32):
    """`total` sums the terms, which come as one row per value of the top."""
    layer = call.definition
    rows = call.bottoms[0].reshape(-1, layer.count).astype(dtype)
    terms = {"ASUM": np.abs, "SUMSQ": np.square}.get(layer.operation, np.positive)(rows)
    return total(terms * layer.factor).reshape(layer.top_shapes[0])


@faithful("Reduction")
def scales_then_sums_in_sequence(call, x):
    return reduced(call, in_sequence)


@faithful("Reduction", precision="float64")
def in_float64(call, x):
    return reduced(call, in_sequence, np.float64)


@wrong("Reduction", "reduction.many-values")
def half_precision_for_long_rows(call, x):
    return reduced(call, lambda terms: in_sequence(half(terms).astype(np.float16) if x.size > 256 else terms))


@wrong("Reduction", "reduction.later-axes")
def reduces_one_axis(call, x):
    moved = np.moveaxis(x, call.definition.axis, -1)
    return golden_with(call, lambda layer: setattr(layer.reduction_param, "axis", -1), bottoms=[moved], top_diffs=None)


@wrong("Reduction", "reduction.sumsq")
def halves_the_squares(call, x):
    return np.asarray(golden(call).tops[0] / (2 if call.definition.operation == "SUMSQ" else 1))


@wrong("Reduction", "reduction.coeff")
def drops_the_coeff(call, x):
    return golden_with(call, lambda layer: layer.reduction_param.ClearField("coeff"))


@wrong("Reduction", "reduction.asum-at-zero")
def zero_is_positive(call, x):
    return golden_with(call, bottoms=[np.where(x == 0, np.float32(1e-30), x)])
