"""The known mistakes in Accuracy."""

import numpy as np

from conformance import Call, Outputs
from conformance.layers.tolerance import PRECISIONS
from conformance.schema.blobs import Array
from conformance_numpy.layers.accuracy import ranks
from conformance_numpy.layers.softmax import softmax
from conformance_numpy.mistakes import Mistakes, golden, golden_as, golden_with, layer_of, only_if, setting
from conformance_numpy.mistakes._classifiers import (
    add_ignore_mistakes,
    add_label_value_mistakes,
    add_layout_mistakes,
    add_rounding_mistakes,
    at_labels,
    counted_of,
    labels_of,
    one_hot,
    scores_of,
)
from conformance_numpy.mistakes._losses import broadcast_pairs
from conformance_numpy.mistakes.answers import golden_on, scaled, with_top
from conformance_numpy.mistakes.fitting import usual

mistake = Mistakes("Accuracy", "accuracy")

TIES = "Caffe 1.0 ranks the higher index first, and master counts a tie against the label"


def _hits(call: Call) -> Array:
    """The mask of the positions that count and are hits, as (outer, 1, inner)."""
    layer = layer_of(call)
    return (ranks(layer, scores_of(call), labels_of(call)) < layer.top_k) & counted_of(call)


def _by_class(call: Call, mask: Array) -> Array:
    """How many positions of a mask each class has."""
    return np.bincount(labels_of(call)[mask], minlength=layer_of(call).classes)


def _with_second_top(call: Call, top: Array) -> Outputs:
    return with_top(golden(call), top, index=1)


@mistake("ties", f"among equal scores it ranks the lower index first; {TIES}")
def lower_index_first(call: Call) -> Outputs:
    best_first = np.argsort(-scores_of(call), axis=1, kind="stable")
    return golden_on(call, -np.argsort(best_first, axis=1))


@mistake("ties", f"it ranks the label ahead of all equal scores; {TIES}")
def ties_favour_the_label(call: Call) -> Outputs:
    scores = scores_of(call)
    return golden_on(call, np.where(scores > at_labels(call, scores), 2, one_hot(call)))


@mistake("ties", "it counts a tie against the label, as master does; Caffe 1.0 ranks the higher index first")
def ties_of_master(call: Call) -> Outputs:
    return golden_with(call, revision="master")


@mistake(
    "ties", "among equal scores it ranks the higher index first, as 1.0 does; master counts a tie against the label"
)
def ties_of_1_0(call: Call) -> Outputs:
    return golden_with(call, revision="1.0")


@mistake("top-k", "it counts only the best class as a hit; Caffe counts the top_k best")
def ignores_top_k(call: Call) -> Outputs:
    return golden_as(call, top_k=1)


@mistake("forward", "it counts one more place than top_k as a hit; Caffe counts the top_k best")
def top_k_off_by_one(call: Call) -> Outputs:
    return golden_as(call, top_k=layer_of(call).top_k + 1)


@mistake("top-k", "it counts a hit only in the place top_k itself; Caffe counts all places up to it")
def only_place_k(call: Call) -> Outputs:
    better = golden_as(call, top_k=layer_of(call).top_k - 1)
    return Outputs([top - fewer for top, fewer in zip(golden(call).tops, better.tops)])


@mistake("top-0", "it takes 1 for a top_k of 0; in Caffe nothing is then a hit")
def top_0_means_unset(call: Call) -> Outputs:
    return golden_as(call, top_k=1)


@mistake("forward", "it gives a percentage; Caffe gives a share from 0 to 1")
def percent(call: Call) -> Outputs:
    return scaled(golden(call), 100)


@mistake("forward", "it gives the number of hits; Caffe divides that by the number of positions")
def counts_the_hits(call: Call) -> Outputs:
    return with_top(golden(call), _hits(call).sum())


@mistake("forward", "it gives the share of misses; Caffe gives the share of hits")
def error_rate(call: Call) -> Outputs:
    answer = golden(call)
    return with_top(answer, 1 - answer.tops[0])


@mistake(
    "forward", "it rounds the accuracy down to a whole number, as an integer division does; Caffe gives a fraction"
)
def integer_division(call: Call) -> Outputs:
    answer = golden(call)
    return with_top(answer, np.floor(answer.tops[0]))


@mistake("forward", "it rounds the accuracy to {number:g} decimals; Caffe does not round it", fit=usual(4, 3, 2))
def rounds_the_accuracy(call: Call, decimals: float) -> Outputs:
    answer = golden(call)
    return with_top(answer, np.round(answer.tops[0], int(decimals)))


@mistake("forward", "it adds {number:g} to the number of positions; Caffe adds no epsilon", fit=usual(1e-4, 1e-5, 1e-3))
def epsilon_in_the_divisor(call: Call, eps: float) -> Outputs:
    return with_top(golden(call), _hits(call).sum() / (counted_of(call).sum() + eps))


@mistake("forward", "its accuracy has the shape (1); Caffe's has no axes")
def accuracy_is_a_vector(call: Call) -> Outputs:
    answer = golden(call)
    return with_top(answer, answer.tops[0].reshape(1))


@mistake("ignore-label", "it counts ignored positions as misses; Caffe leaves them out of the divisor")
def ignored_is_a_miss(call: Call) -> Outputs:
    return with_top(golden(call), _hits(call).mean())


@mistake("ignore-label", "it counts ignored positions as hits; Caffe leaves them out")
def ignored_is_a_hit(call: Call) -> Outputs:
    return with_top(golden(call), (_hits(call) | ~counted_of(call)).mean())


@mistake(
    "ignore-label", "it averages the accuracies of the images; Caffe divides once, by the labels of the whole batch"
)
def mean_of_images(call: Call) -> Outputs:
    hits, seen = _hits(call).sum(axis=2), counted_of(call).sum(axis=2)
    only_if(seen.any())
    return with_top(golden(call), np.mean(hits[seen > 0] / seen[seen > 0]))


@mistake("ignore-label", "an ignored position is a hit for it if class 0 would be; Caffe leaves that position out")
def ignored_hits_as_class_0(call: Call) -> Outputs:
    layer = layer_of(call)
    hits = ranks(layer, scores_of(call), labels_of(call)) < layer.top_k
    return with_top(golden(call), hits.sum() / counted_of(call).sum())


@mistake("all-ignored", "it gives 0 when every label is ignored, as master does; Caffe 1.0 gives NaN")
def zero_when_all_are_ignored(call: Call) -> Outputs:
    return with_top(golden(call), 0)


@mistake("all-ignored", "it gives NaN when every label is ignored, as 1.0 does; master gives 0")
def nan_when_all_are_ignored(call: Call) -> Outputs:
    return with_top(golden(call), np.nan)


add_layout_mistakes(mistake)
add_ignore_mistakes(mistake)
add_label_value_mistakes(mistake)
add_rounding_mistakes(mistake)


@mistake("label-shape", "it broadcasts the labels against the positions; Caffe pairs them one to one")
def broadcasts_the_labels(call: Call) -> Outputs:
    layer, (scores, labels) = layer_of(call), call.bottoms
    only_if(layer.top_count == 1)
    rows = np.moveaxis(scores, layer.axis, -1)
    positions, picks = broadcast_pairs(rows.shape[:-1], labels.shape)
    bottoms = [rows.reshape(-1, layer.classes)[positions], labels.ravel()[picks]]
    return golden_with(call, setting("accuracy_param", axis=None), bottoms=bottoms)


@mistake("per-class", "its second top is each class's precision; Caffe's is the recall")
def precision_per_class(call: Call) -> Outputs:
    predicted = np.where(_hits(call), labels_of(call), scores_of(call).argmax(axis=1, keepdims=True))
    predictions = np.bincount(predicted[counted_of(call)], minlength=layer_of(call).classes)
    return _with_second_top(call, _by_class(call, _hits(call)) / np.maximum(predictions, 1))


@mistake("per-class", "its second top counts each class's hits; Caffe divides them by the positions of that class")
def counts_per_class(call: Call) -> Outputs:
    return _with_second_top(call, _by_class(call, _hits(call)))


@mistake("per-class", "it divides each class's hits by all positions; Caffe divides by the positions of that class")
def share_of_all_per_class(call: Call) -> Outputs:
    return _with_second_top(call, _by_class(call, _hits(call)) / max(counted_of(call).sum(), 1))


@mistake("per-class", "its second top counts only the best class as a hit; Caffe applies top_k to both tops")
def top_1_per_class(call: Call) -> Outputs:
    return _with_second_top(call, golden_as(call, top_k=1).tops[1])


@mistake("per-class", "it adds {number:g} to each class's divisor; Caffe adds no epsilon", fit=usual(1e-5, 1e-4, 1e-3))
def epsilon_per_class(call: Call, eps: float) -> Outputs:
    return _with_second_top(call, _by_class(call, _hits(call)) / (_by_class(call, counted_of(call)) + eps))


@mistake("absent-class", "it gives {number:g} for a class without positions; Caffe gives 0", fit=usual(np.nan, 1, -1))
def other_value_for_absent_classes(call: Call, value: float) -> Outputs:
    return _with_second_top(call, np.where(_by_class(call, counted_of(call)), golden(call).tops[1], value))


@mistake("absent-class", "its second top ends at the highest label; Caffe's has a value for every class")
def short_second_top(call: Call) -> Outputs:
    length = len(np.bincount(labels_of(call)[counted_of(call)]))
    return _with_second_top(call, golden(call).tops[1][:length])


@mistake("raw-scores", "it ranks the softmax of the scores, in which some become equal; Caffe ranks the raw scores")
def softmax_first(call: Call) -> Outputs:
    return golden_on(call, softmax(scores_of(call)))


@mistake("raw-scores", "it rounds the scores to float16, in which some become equal; Caffe compares them in float32")
def scores_in_float16(call: Call) -> Outputs:
    return golden_on(call, call.bottoms[0].astype(np.float16))


@mistake("raw-scores", "it rounds the scores to bfloat16, in which some become equal; Caffe compares them in float32")
def scores_in_bfloat16(call: Call) -> Outputs:
    return golden_on(call, PRECISIONS["bfloat16"].round(call.bottoms[0]))


@mistake("negative-scores", "it finds no hit where the best score is 0 or less; Caffe ranks such scores like any other")
def maximum_starts_at_zero(call: Call) -> Outputs:
    scores = scores_of(call)
    only_if(layer_of(call).top_k == 1)
    return golden_on(call, np.where(one_hot(call) & (scores <= 0), -np.inf, scores))


@mistake("forward", "it ranks the scores by their magnitude; Caffe ranks the signed scores")
def ranks_by_magnitude(call: Call) -> Outputs:
    return golden_on(call, np.abs(call.bottoms[0]))


@mistake("many-positions", "it keeps only 8 bits of the number of positions; Caffe counts them all")
def count_in_8_bits(call: Call) -> Outputs:
    return with_top(golden(call), _hits(call).sum() / (counted_of(call).sum() % 256))


@mistake("one-class", "it compares a single score with a threshold; in Caffe that is one class, which always wins")
def binary_threshold(call: Call) -> Outputs:
    predicts_zero = scores_of(call) <= 0.5
    return with_top(golden(call), (predicts_zero & counted_of(call)).sum() / counted_of(call).sum())


@mistake("non-finite", "it replaces NaN and infinite scores by numbers; Caffe compares them as they are")
def replaces_non_finite_scores(call: Call) -> Outputs:
    return golden_on(call, np.nan_to_num(call.bottoms[0]))


@mistake("non-finite", "it ranks NaN last; on master a label whose score is NaN is a hit")
def nan_is_lowest(call: Call) -> Outputs:
    return golden_on(call, np.where(np.isnan(call.bottoms[0]), -np.inf, call.bottoms[0]))
