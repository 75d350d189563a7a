"""Ports of Accuracy."""

import numpy as np

from strength.steps import Labelled, add_label_faults, add_layout_faults, bfloat, half, in_sequence


class Accuracy(Labelled):
    layer, prefix = "Accuracy", "accuracy"

    def param(self):
        return self.call.layer.accuracy_param

    def stated_axis(self):
        return self.param().axis

    def top_k(self):
        return self.param().top_k

    def rank(self, x, labels):
        """How many rivals are ahead of each label."""
        own = own_scores(x, labels)
        if self.call.revision == "master":
            return (x >= own).sum(1) - 1
        return ((x > own) | (x == own) & (np.arange(x.shape[1]) > labels[:, None])).sum(1)

    def hits(self, x, labels, counted):
        return (self.rank(x, labels) < self.top_k()) & counted

    def share(self, hits, counted):
        count = self.count(counted)
        return np.float32(hits.sum()) / np.float32(count) if count else self.nothing_counted()

    def nothing_counted(self):
        return 0.0 if self.call.revision == "master" else np.nan

    def per_class(self, x, labels, hits, counted):
        return self.recall(*(np.bincount(labels[mask], minlength=x.shape[1]) for mask in (hits, counted)))

    def recall(self, right, seen):
        return right / np.maximum(seen, 1)

    def compute(self, x):
        labels, counted = self.labels()
        hits = self.hits(x, labels, counted) & self.reached(len(x))
        overall = np.asarray(self.share(hits, counted))
        return [overall, self.per_class(x, labels, hits, counted)] if self.call.top_count == 2 else overall


def own_scores(x, labels):
    return x[np.arange(len(x)), labels, None]


def place_in(order):
    """A rank from a function that lists the classes of each row, best first."""
    return lambda p, x, labels: (order(x) == labels[:, None]).argmax(1)


def by_pairs(x):
    return np.argsort(x, kind="stable")[:, ::-1]


def stable_in_short_rows(x):
    """As quicksort is, which sorts up to 16 values by insertion."""
    return by_pairs(x) if x.shape[1] <= 16 else np.argsort(x, kind="heapsort")[:, ::-1]


def argmax_for_top_1(p, x, labels):
    return x.argmax(1) != labels if p.top_k() == 1 else Accuracy.rank(p, x, labels)


def lowest_index_for_top_k(p, x, labels):
    return Accuracy.rank(p, x, labels) if p.top_k() == 1 else Accuracy.rank(p, x[:, ::-1], x.shape[1] - 1 - labels)


def dense_rank(p, x, labels):
    ordered = np.sort(x, 1)
    repeated = (ordered[:, 1:] == ordered[:, :-1]) & (ordered[:, 1:] > own_scores(x, labels))
    return Accuracy.rank(p, x, labels) - repeated.sum(1)


def sortable_bits(p, x):
    bits = np.ascontiguousarray(x).view(np.int32)
    return np.where(bits < 0, bits ^ 0x7FFFFFFF, bits)


def softmax(p, x):
    powers = np.exp(x - x.max(1, keepdims=True))
    return np.where(np.isfinite(x).all(1, keepdims=True), powers / powers.sum(1, keepdims=True), x)


def nearly_equal_ties(p, x):
    best = x.max(1, keepdims=True)
    return np.where(np.isclose(x, best, rtol=1e-6, atol=0), best, x)


def mean_of_images(p, hits, counted):
    if len(p.shape) < 3 or p.axis() != 1 or not counted.any():
        return Accuracy.share(p, hits, counted)
    right, seen = (x.reshape(p.shape[0], -1).sum(1) for x in (hits, counted))
    return np.mean(right[seen > 0] / seen[seen > 0])


def mean_of_chunks(p, hits, counted):
    starts = range(0, len(hits), 256)
    return np.mean([Accuracy.share(p, hits[i : i + 256], counted[i : i + 256]) for i in starts])


def without_the_ignored_class(p, x):
    return np.where(np.arange(x.shape[1]) == p.ignore_label(), -np.inf, x)


def precision(p, x, labels, hits, counted):
    predicted = np.where(hits, labels, x.argmax(1))
    return Accuracy.per_class(p, x, predicted, hits, counted)


def top_1_per_class(p, x, labels, hits, counted):
    return Accuracy.per_class(p, x, labels, hits & (p.rank(x, labels) == 0), counted)


def through_one_hot(p, x, labels):
    own = (x * (np.arange(x.shape[1]) == labels[:, None])).sum(1, keepdims=True)
    return Accuracy.rank(p, x + (own - own_scores(x, labels)), labels)


def thresholded(p, x, labels):
    return (x[:, 0] > 0.5) != labels if x.shape[1] == 1 else Accuracy.rank(p, x, labels)


def rank_from_zero(p, x, labels):
    return Accuracy.rank(p, x, labels) + (own_scores(x, labels)[:, 0] <= 0) * (p.top_k() == 1)


def share_then(change):
    return lambda p, hits, counted: change(Accuracy.share(p, hits, counted))


def unless_empty(share):
    return lambda p, hits, counted: share(p, hits, counted) if counted.any() else p.nothing_counted()


wrong, faithful = Accuracy.wrong, Accuracy.faithful
add_layout_faults(Accuracy)
add_label_faults(Accuracy)

wrong("forward", "percent", share=share_then(lambda a: 100 * a))
wrong("forward", "error_rate", share=share_then(lambda a: 1 - a))
wrong("forward", "one_value_vector", share=share_then(lambda a: [a]))
wrong("forward", "half_precision_share", share=share_then(half))
wrong("forward", "four_decimals", share=share_then(lambda a: np.round(a, 4)))
wrong("forward", "integer_division", share=share_then(np.floor))
wrong("forward", "top_k_off_by_one", top_k=lambda p: p.param().top_k + 1)
wrong("forward", "epsilon_in_the_divisor", count=lambda p, counted: counted.sum() * (1 + 1e-4 / max(counted.sum(), 1)))
wrong("ties", "stable_descending_sort", rank=place_in(lambda x: np.argsort(-x, kind="stable")))
wrong("ties", "argmax_for_top_1", rank=argmax_for_top_1)
wrong("ties", "lowest_index_for_top_k", rank=lowest_index_for_top_k)
wrong("ties", "unstable_sort", rank=place_in(stable_in_short_rows))
wrong("ties", "in_top_k", rank=lambda p, x, y: (x > own_scores(x, y)).sum(1))
wrong("ties", "ties_of_master", rank=lambda p, x, y: (x >= own_scores(x, y)).sum(1) - 1)
wrong("ties", "ties_of_1_0", "master", rank=place_in(by_pairs))
wrong("ties", "in_top_k_on_master", "master", rank=lambda p, x, y: (x > own_scores(x, y)).sum(1))
wrong("ties", "dense_rank", rank=dense_rank)
wrong("ties", "orders_signed_zeros", scores=sortable_bits)
wrong("top-k", "drops_top_k", top_k=lambda p: min(p.param().top_k, 1))
wrong("top-k", "top_5_at_most", top_k=lambda p: min(p.param().top_k, 5))
wrong("top-k", "top_k_below_the_classes", top_k=lambda p: min(p.param().top_k, max(p.shape[p.axis()] - 1, 1)))
wrong("top-k", "only_place_k", hits=lambda p, x, y, counted: (p.rank(x, y) == p.top_k() - 1) & counted)
wrong("top-0", "top_0_means_unset", top_k=lambda p: p.param().top_k or 1)
wrong("top-k-limit", "clamps_top_k", accepts="top-k-limit")
wrong("raw-scores", "softmax_first", scores=softmax)
wrong("raw-scores", "half_precision_scores", scores=lambda p, x: half(x))
wrong("raw-scores", "bfloat16_scores", scores=lambda p, x: bfloat(x))
wrong("raw-scores", "six_decimals", scores=lambda p, x: np.round(x.astype(float), 6))
wrong("raw-scores", "tolerant_ties", scores=nearly_equal_ties)
wrong("raw-scores", "bonus_by_index", scores=lambda p, x: x + 1e-12 * np.arange(x.shape[1]))
wrong("raw-scores", "clips_scores", scores=lambda p, x: np.where(np.isinf(x), x, np.minimum(x, 1e4)))
wrong("negative-scores", "maximum_starts_at_0", rank=rank_from_zero)
wrong("negative-scores", "ranks_by_magnitude", scores=lambda p, x: np.abs(x))
wrong("negative-scores", "sentinel_of_minus_1e9", scores=lambda p, x: np.where(np.isinf(x), x, np.maximum(x, -1e9)))
wrong("non-finite", "nan_to_num", scores=lambda p, x: np.nan_to_num(x))
wrong("non-finite", "own_score_through_one_hot", rank=through_one_hot)
wrong("non-finite", "nan_is_lowest", "master", scores=lambda p, x: np.where(np.isnan(x), -np.inf, x))
wrong("one-class", "binary_threshold", rank=thresholded)
wrong("many-classes", "uint8_rank", rank=lambda p, x, y: Accuracy.rank(p, x, y).astype(np.uint8).astype(int))
wrong("many-positions", "mean_of_chunks", share=mean_of_chunks)
wrong("ignore-label", "ignored_is_a_miss", share=unless_empty(lambda p, hits, counted: hits.mean()))
wrong("ignore-label", "ignored_is_a_hit", share=unless_empty(lambda p, hits, counted: (hits | ~counted).mean()))
wrong("ignore-label", "ignored_hits_as_class_0", hits=lambda p, x, y, counted: p.rank(x, y) < p.top_k())
wrong("ignore-label", "mean_of_images", share=mean_of_images)
wrong("ignore-any-value", "ignored_class_cannot_win", scores=without_the_ignored_class)
wrong("all-ignored", "zero_when_empty", nothing_counted=lambda p: 0.0)
wrong("all-ignored", "nan_when_empty", "master", nothing_counted=lambda p: np.nan)
wrong("per-class", "precision", per_class=precision)
wrong("per-class", "counts_per_class", recall=lambda p, right, seen: right)
wrong("per-class", "share_of_all", recall=lambda p, right, seen: right / max(seen.sum(), 1))
wrong("per-class", "epsilon_per_class", recall=lambda p, right, seen: right / (seen + 1e-5))
wrong("per-class", "top_1_per_class", per_class=top_1_per_class)
wrong("absent-class", "nan_for_absent_classes", recall=lambda p, right, seen: right / seen)
wrong("absent-class", "one_for_absent_classes", recall=lambda p, right, seen: np.where(seen, right / seen, 1))
wrong(
    "absent-class",
    "short_bincount",
    recall=lambda p, right, seen: (right / seen.clip(1))[: len(np.trim_zeros(seen, "b"))],
)

faithful("counting")
faithful("counting_on_master", "master")
faithful("sorting_in_float64", precision="float64", dtype=np.float64, rank=place_in(by_pairs))
faithful("one_less_the_error_rate", share=lambda p, hits, counted: 1 - Accuracy.share(p, ~hits & counted, counted))
faithful("sum_of_shares", share=lambda p, hits, counted: (hits / np.float32(counted.sum())).sum(dtype=np.float32))
faithful("running_count", share=lambda p, hits, counted: in_sequence(np.float32(hits))[0] / np.float32(counted.sum()))
faithful("in_float16", precision="float16", scores=lambda p, x: half(x), share=share_then(half))
faithful("in_bfloat16", precision="bfloat16", scores=lambda p, x: bfloat(x), share=share_then(bfloat))
