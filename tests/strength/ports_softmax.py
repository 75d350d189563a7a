"""Ports of Softmax and SoftmaxWithLoss."""

import numpy as np

from conformance import Outputs
from conformance.layers.tolerance import FLT_MIN
from strength.steps import Labelled, Steps, add_label_faults, add_layout_faults, bfloat, half, in_blocks, in_sequence

VALID, FULL, BATCH_SIZE, NONE = 1, 0, 2, 3


def total(x):
    return x.sum(1, keepdims=True)


class Softmax(Steps):
    layer, prefix = "Softmax", "softmax"

    def stated_axis(self):
        return self.call.layer.softmax_param.axis

    def shifted(self, x):
        return x - x.max(1, keepdims=True)

    def sum(self, x):
        return total(x)

    def probabilities(self, x):
        powers = np.exp(self.shifted(x))
        return powers / self.sum(powers)

    def gradient(self, prob, diff):
        return prob * (diff - self.sum(prob * diff))

    def stored(self, gradient):
        return gradient

    def compute(self, x):
        prob = self.probabilities(x) * self.reached(len(x))[:, None]
        gradient = self.stored(self.gradient(prob, self.rows(self.call.top_diffs[0])))
        return Outputs([self.unrows(prob)], [self.unrows(gradient)])


class Loss(Labelled, Softmax):
    layer, prefix = "SoftmaxWithLoss", "softmax_with_loss"

    def param(self):
        return self.call.layer.loss_param

    def mode(self):
        param = self.param()
        if param.HasField("normalize") and not param.HasField("normalization"):
            return VALID if param.normalize else BATCH_SIZE
        return param.normalization

    def divisors(self, counted):
        outer = np.prod(self.shape[: self.axis()])
        return {VALID: self.count(counted), FULL: len(counted), BATCH_SIZE: outer, NONE: 1}

    def divisor(self, counted):
        return self.dtype(max(self.divisors(counted)[self.mode()], 1))

    def losses(self, x, prob, one_hot):
        return -np.log(np.maximum(prob[one_hot], FLT_MIN))

    def masked(self, values, counted):
        return np.where(counted, values, 0)

    def loss(self, losses, counted):
        return self.sum(losses[None])[0, 0] / self.divisor(counted)

    def errors(self, prob, one_hot):
        return prob - one_hot

    def masked_errors(self, errors, counted):
        return self.masked(errors, counted[:, None])

    def weight(self):
        return self.call.top_diffs[0]

    def scale(self, counted):
        return self.weight() / self.divisor(counted)

    def compute(self, x):
        labels, counted = self.labels()
        prob, one_hot = self.probabilities(x), np.arange(x.shape[1]) == labels[:, None]
        loss = self.loss(self.masked(self.losses(x, prob, one_hot), counted) * self.reached(len(x)), counted)
        gradient = self.masked_errors(self.errors(prob, one_hot), counted) * self.scale(counted)
        return Outputs([np.asarray(loss)], [self.unrows(self.stored(gradient)), None])


def log_sum_exp(x):
    peak = x.max(1, keepdims=True)
    return peak + np.log(total(np.exp(x - peak)))


def through_log_sum_exp(p, x):
    return np.exp(x - log_sum_exp(x))


def times_reciprocal(p, x):
    powers = np.exp2(p.shifted(x) * np.float32(np.log2(np.e)))
    return powers * (1 / total(powers))


def flushed(x, below):
    return np.where(np.abs(x) < below, 0, x)


def then(change):
    return lambda p, x: change(Softmax.probabilities(p, x))


def shifted_by_image(p, x):
    finite = np.where(np.isfinite(x), x, -np.inf)
    if p.axis() != 1 or not np.isfinite(x).all():
        return Softmax.shifted(p, x)
    return x - np.repeat(finite.reshape(p.shape[0], -1).max(1), len(x) // p.shape[0])[:, None]


def sigmoid_of_one_class(p, x):
    return 1 / (1 + np.exp(-x)) if x.shape[1] == 1 else Softmax.probabilities(p, x)


def unless_normalised(p, x):
    return x if (x >= 0).all() and np.allclose(total(x), 1) else Softmax.probabilities(p, x)


def finite_only(change):
    return lambda p, x: np.where(np.isfinite(x), change(x), x)


for port in (Softmax, Loss):
    wrong, faithful = port.wrong, port.faithful
    add_layout_faults(port)
    wrong("forward", "base_2", shifted=lambda p, x: Softmax.shifted(p, x) * np.log(2))
    wrong("forward", "temperature", shifted=lambda p, x: Softmax.shifted(p, x) * 1.001)
    wrong("forward", "half_precision_probabilities", probabilities=then(half))
    wrong("forward", "half_precision_scores", scores=finite_only(lambda x: np.where(abs(x) < 6e4, half(x), x)))
    wrong("forward", "skips_the_softmax_of_probabilities", probabilities=unless_normalised)
    wrong("large-scores", "no_shift", shifted=lambda p, x: x)
    wrong("large-scores", "no_shift_in_float64", dtype=np.float64, shifted=lambda p, x: x)
    wrong("large-scores", "maximum_starts_at_0", shifted=lambda p, x: x - x.max(1, keepdims=True, initial=0))
    wrong("large-scores", "maximum_starts_at_minus_1e9", shifted=lambda p, x: x - x.max(1, keepdims=True, initial=-1e9))
    wrong("large-scores", "maximum_of_one_block", shifted=lambda p, x: x - x[:, :256].max(1, keepdims=True))
    wrong("large-scores", "clips_at_80", scores=finite_only(lambda x: np.minimum(x, 80)))
    wrong("large-scores", "clips_at_1e4", scores=finite_only(lambda x: np.clip(x, -1e4, 1e4)))
    wrong("max-per-position", "one_maximum", shifted=lambda p, x: x - x[np.isfinite(x)].max(initial=-np.inf))
    wrong("max-per-position", "one_maximum_in_float64", dtype=np.float64, shifted=lambda p, x: x - np.nanmax(x))
    wrong("max-per-position", "maximum_per_image", dtype=np.float64, shifted=shifted_by_image)
    wrong("one-class", "sigmoid_of_one_class", probabilities=sigmoid_of_one_class)
    wrong("non-finite", "nan_to_num_of_scores", scores=lambda p, x: np.nan_to_num(x))
    wrong("non-finite", "nan_to_num_of_probabilities", probabilities=then(np.nan_to_num))
    wrong("backward", "half_precision_gradient", stored=lambda p, g: half(g))
    wrong("backward", "gradient_of_the_wrong_sign", stored=lambda p, g: -g)
    wrong("backward", "gradient_off_by_a_thousandth", stored=lambda p, g: g * 1.001)

    faithful("in_float64", precision="float64", dtype=np.float64)
    faithful("in_undeclared_float64", dtype=np.float64)
    faithful("sums_in_sequence", sum=lambda p, x: in_sequence(x))
    faithful("sums_backwards", sum=lambda p, x: in_sequence(x[:, ::-1]))
    faithful("through_log_sum_exp", profile="training", probabilities=through_log_sum_exp)
    wrong("close-huge-scores", "through_log_sum_exp_under_strict", probabilities=through_log_sum_exp)
    faithful("exp2_times_reciprocal", probabilities=times_reciprocal)
    faithful("flushes_denormals", probabilities=then(lambda prob: flushed(prob, FLT_MIN)))

wrong, faithful = Softmax.wrong, Softmax.faithful
wrong("forward", "log_softmax", probabilities=then(np.log))
wrong("forward", "epsilon_in_the_sum", probabilities=lambda p, x: (e := np.exp(p.shifted(x))) / (total(e) + 1e-5))
wrong("backward", "diagonal_jacobian", gradient=lambda p, prob, diff: diff * prob * (1 - prob))
wrong("backward", "passes_the_diff_through", gradient=lambda p, prob, diff: diff)
wrong("backward", "gradient_of_log_softmax", gradient=lambda p, prob, diff: diff - prob * total(diff))
wrong("backward", "one_dot_for_the_batch", gradient=lambda p, prob, diff: prob * (diff - np.nansum(prob * diff)))
wrong("backward", "gradient_over_the_batch", stored=lambda p, g: g / len(g))
wrong("small-probabilities", "clamps_at_1e_7", probabilities=then(lambda prob: np.maximum(prob, 1e-7)))
wrong("small-probabilities", "clamps_at_1e_30", probabilities=then(lambda prob: np.maximum(prob, 1e-30)))
wrong("small-probabilities", "adds_1e_12", probabilities=then(lambda prob: prob + 1e-12))
wrong("small-probabilities", "flushes_below_1e_20", probabilities=then(lambda prob: flushed(prob, 1e-20)))
wrong("small-probabilities", "cuts_the_exponent_at_64", shifted=lambda p, x: np.maximum(Softmax.shifted(p, x), -64))
wrong("many-classes", "sums_whole_blocks", sum=lambda p, x: total(x * in_blocks(256)(x.shape[1])))
wrong("many-classes", "sums_4096_classes", sum=lambda p, x: total(x[:, :4096]))
wrong("diff-scale", "clips_the_gradient", stored=lambda p, g: np.clip(g, -10, 10))
faithful("whole_jacobian", gradient=lambda p, prob, diff: prob * diff - prob * total(prob * diff))
faithful("in_float16", precision="float16", probabilities=then(half), stored=lambda p, g: half(g))
faithful("in_bfloat16", precision="bfloat16", probabilities=then(bfloat), stored=lambda p, g: bfloat(g))


def floored_at(floor):
    return lambda p, x, prob, one_hot: -np.log(np.maximum(prob[one_hot].astype(float), floor))


def uncapped(p, x, prob, one_hot):
    shifted = p.shifted(x)
    return np.log(total(np.exp(shifted)))[:, 0] - shifted[one_hot]


def capped_at(cap):
    return lambda p, x, prob, one_hot: np.minimum(uncapped(p, x, prob, one_hot), cap)


def floored_before_dividing(p, x, prob, one_hot):
    shifted = p.shifted(x)
    return np.log(total(np.exp(shifted)))[:, 0] - np.maximum(shifted[one_hot], np.log(FLT_MIN))


def loss_then(change):
    return lambda p, losses, counted: change(p, Loss.loss(p, losses, counted))


def dividing(mode, divisor):
    return lambda p, counted: Loss.divisors(p, counted) | {mode: divisor(p, counted)}


def mean_of_images(p, losses, counted):
    if p.mode() != VALID or len(p.shape) < 3 or p.axis() != 1:
        return Loss.loss(p, losses, counted)
    sums, counts = (x.reshape(p.shape[0], -1).sum(1) for x in (losses, counted))
    return np.mean(sums / counts.clip(1))


def by_default(mode):
    return lambda p: Loss.mode(p) if p.param().HasField("normalization") or p.param().HasField("normalize") else mode


def older_field(choose):
    return lambda p: choose(p.param()) if p.param().HasField("normalize") else Loss.mode(p)


def alone(true, false):
    return older_field(lambda q: q.normalization if q.HasField("normalization") else true if q.normalize else false)


def without_the_ignored_class(p, x):
    return np.where(np.arange(x.shape[1]) == p.ignore_label(), -np.inf, x)


def layer_weight(p):
    return [*p.call.layer.loss_weight, 1][0]


CAP = -np.log(np.float32(FLT_MIN))
wrong, faithful = Loss.wrong, Loss.faithful
add_label_faults(Loss)
wrong("forward", "log_base_2", loss=loss_then(lambda p, loss: loss / np.log(2)))
wrong("forward", "one_value_vector", loss=loss_then(lambda p, loss: [loss]))
wrong("forward", "half_precision_loss", loss=loss_then(lambda p, loss: half(loss)))
wrong("forward", "mean_over_the_classes_too", loss=loss_then(lambda p, loss: loss / p.shape[p.axis()]))
wrong("forward", "epsilon_in_the_divisor", divisor=lambda p, counted: Loss.divisor(p, counted) + 1e-4)
wrong("forward", "softmax_twice", probabilities=lambda p, x: Softmax.probabilities(p, Softmax.probabilities(p, x)))
wrong("forward", "sums_by_default", mode=by_default(NONE))
wrong("valid", "batch_size_by_default", mode=by_default(BATCH_SIZE))
wrong("backward", "undivided_gradient", scale=lambda p, counted: p.weight())
wrong("backward", "gradient_divided_twice", scale=lambda p, counted: Loss.scale(p, counted) / p.divisor(counted))
wrong("backward", "gradient_at_the_label_only", errors=lambda p, prob, one_hot: (prob - 1) * one_hot)
wrong("backward", "smoothed_gradient", errors=lambda p, prob, one_hot: prob - one_hot * 0.999 - 0.001 / len(prob.T))
wrong("floor", "no_floor", losses=uncapped)
wrong("floor", "log_of_zero", losses=floored_at(0))
for floor in (1e-7, 1e-12, 1e-20, 1e-37, 1e-38, 1e-45):
    wrong("floor", f"floor_of_{floor}", losses=floored_at(floor))
wrong("floor", "adds_1e_10", losses=lambda p, x, prob, one_hot: -np.log(prob[one_hot] + 1e-10))
wrong("floor", "cap_of_87", losses=capped_at(87))
wrong("floor", "cap_of_100", losses=capped_at(100))
wrong("floor", "caps_the_mean", losses=uncapped, loss=loss_then(lambda p, loss: np.minimum(loss, CAP)))
wrong("floor", "floors_before_dividing", losses=floored_before_dividing)
wrong("gradient-past-floor", "autograd_through_the_floor", errors=lambda p, q, y: (q - y) * ~(q[y, None] < FLT_MIN))
wrong("gradient-past-floor", "divides_by_the_probability", errors=lambda p, q, y: (q - y) * (q / q)[y, None])
wrong("small-gradients", "clamped_probabilities", errors=lambda p, prob, one_hot: prob.clip(1e-20) - one_hot)
wrong("small-gradients", "skips_easy_positions", errors=lambda p, q, y: (q - y) * (q[y, None] != 1))
wrong("non-finite", "floor_hides_nan", losses=lambda p, x, prob, one_hot: -np.log(np.fmax(prob[one_hot], FLT_MIN)))
wrong("non-finite", "one_hot_product", losses=lambda p, x, q, y: Loss.losses(p, x, q, y) + total(x * 0)[:, 0])
wrong("ignored-non-finite", "multiplies_by_the_mask", masked=lambda p, values, counted: values * counted)
wrong("ignored-non-finite", "multiplies_the_gradient_by_the_mask", masked_errors=lambda p, e, on: e * on[:, None])
wrong("ignore-label", "ignored_positions_get_a_gradient", masked_errors=lambda p, errors, counted: errors)
wrong("ignore-any-value", "drops_the_ignored_class", scores=without_the_ignored_class)
wrong("all-ignored", "divides_by_zero", divisor=lambda p, counted: np.float32(p.divisors(counted)[p.mode()]))
wrong("valid", "valid_counts_ignored", divisors=dividing(VALID, lambda p, counted: len(counted)))
wrong("valid", "valid_is_the_batch", divisors=dividing(VALID, lambda p, counted: p.shape[0]))
wrong("valid", "full_by_default", mode=by_default(FULL))
wrong("valid", "mean_of_images", loss=mean_of_images)
wrong("valid", "gradient_counts_ignored", scale=lambda p, counted: Loss.scale(p, counted | True))
wrong("full", "full_is_valid", divisors=dividing(FULL, lambda p, counted: counted.sum()))
wrong("full", "full_counts_scores", divisors=dividing(FULL, lambda p, counted: np.prod(p.shape)))
wrong("full", "full_means_unset", mode=lambda p: Loss.mode(p) or VALID)
wrong("batch-size", "batch_size_is_full", divisors=dividing(BATCH_SIZE, lambda p, counted: len(counted)))
wrong("batch-is-outer", "batch_is_the_first_axis", divisors=dividing(BATCH_SIZE, lambda p, counted: p.shape[0]))
wrong("none", "none_divides_by_the_batch", divisors=dividing(NONE, lambda p, counted: p.shape[0]))
wrong("normalize", "drops_normalize", mode=lambda p: p.param().normalization)
wrong("normalize", "false_means_none", mode=alone(VALID, NONE))
wrong("normalize", "true_means_full", mode=alone(FULL, BATCH_SIZE))
wrong("normalization-wins", "normalize_wins", mode=older_field(lambda q: VALID if q.normalize else BATCH_SIZE))
wrong(
    "normalization-wins",
    "valid_means_unset",
    mode=older_field(lambda q: BATCH_SIZE if q.normalization == VALID and not q.normalize else q.normalization),
)
wrong("loss-weight", "drops_the_weight", weight=lambda p: 1)
wrong("loss-weight", "weights_the_top", loss=loss_then(lambda p, loss: loss * layer_weight(p)))
wrong("loss-weight", "weights_twice", weight=lambda p: Loss.weight(p) * layer_weight(p))
wrong("loss-weight", "reads_the_weight_not_the_diff", weight=layer_weight)
wrong("loss-weight", "weight_0_means_unset", weight=lambda p: Loss.weight(p) or 1)
wrong("label-batch", "takes_flat_labels", accepts="label-batch")
wrong("second-top", "returns_the_probabilities", accepts="second-top")
faithful("capped_log_softmax", losses=capped_at(CAP))
faithful(
    "log_sum_exp_less_the_score",
    profile="training",
    losses=lambda p, x, q, y: np.minimum(log_sum_exp(x)[:, 0] - x[y], CAP),
)
faithful("divides_each_position", loss=lambda p, losses, counted: in_sequence(losses / p.divisor(counted))[0])
faithful("in_float16", precision="float16", loss=loss_then(lambda p, x: half(x)), stored=lambda p, g: half(g))
faithful("in_bfloat16", precision="bfloat16", loss=loss_then(lambda p, x: bfloat(x)), stored=lambda p, g: bfloat(g))
