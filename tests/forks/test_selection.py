"""The detectors' shared suppression, against the textbook loop, with every setting and with many ties."""

import numpy as np
import pytest

from conformance_forks.selection import Suppression
from conformance_forks.selection.golden import Leeway, match, suppress

pytestmark = [pytest.mark.parametrize("seed", range(40)), pytest.mark.filterwarnings("ignore::RuntimeWarning")]


def problem(seed):
    """Two groups of boxes, of which some are inverted, with their scores and some settings."""
    random = np.random.default_rng(seed)

    def one_of(*options):
        return options[random.integers(len(options))]

    count = one_of(1, 5, 40, 40, 300)
    centres, halves = 12 * random.random((2, count, 2)), 8 * random.random((2, count, 2)) - 0.5
    boxes = np.concatenate([centres - halves, centres + halves], axis=2).astype(np.float32)
    scores = (random.integers(0, 21, (2, count)) / 16).astype(np.float32)
    settings = Suppression(
        one_of(0.0, 0.25, 0.75, 0.75),
        inclusive=one_of(True, False),
        pixels=one_of(True, False),
        min_score=one_of(-np.inf, 0.5),
        top_k=one_of(None, None, 0, 3, 280),
        limit=one_of(None, None, 4, 100),
        eta=one_of(1.0, 0.9),
    )
    return boxes, scores, settings


def textbook(boxes, scores, settings):
    def area(low, high):
        return max(high[0] - low[0] + settings.pixels, 0) * max(high[1] - low[1] + settings.pixels, 0)

    def overlap(a, b):
        shared = area([max(a[0], b[0]), max(a[1], b[1])], [min(a[2], b[2]), min(a[3], b[3])])
        return shared and shared / (area(a[:2], a[2:]) + area(b[:2], b[2:]) - shared)

    boxes, kept, threshold = boxes.tolist(), [], settings.threshold
    passing = [i for i, score in enumerate(scores) if score > settings.min_score]
    for i in sorted(passing, key=lambda i: -scores[i])[: settings.top_k]:
        worst = max((overlap(boxes[i], boxes[k]) for k in kept), default=-1)
        if worst < threshold or (worst == threshold and not settings.inclusive):
            kept.append(i)
            threshold *= settings.eta if threshold > 0.5 else 1
    return kept[: settings.limit]


def expected(boxes, scores, settings):
    return [(group, i) for group in range(2) for i in suppress(boxes[group], scores[group], settings)]


def test_the_golden_is_the_textbook_loop(seed):
    boxes, scores, settings = problem(seed)
    assert suppress(boxes[0], scores[0], settings).tolist() == textbook(boxes[0], scores[0], settings)


def test_a_leeway_follows_other_ties(seed):
    (boxes, _), (scores, _), settings = problem(seed)
    order = np.random.default_rng(seed).permutation(len(scores))
    theirs = order[suppress(boxes[order], scores[order], settings)]
    errors = np.full(len(scores), 1e-5)
    leeway = Leeway(match(boxes, errors[:, None], boxes[theirs], scores), 0 * errors, errors)
    assert suppress(boxes, scores, settings, leeway).tolist() == theirs.tolist()


def test_torch_keeps_the_same_boxes(seed):
    torch = pytest.importorskip("torch")
    from conformance_forks.selection.torch import suppress

    boxes, scores, settings = problem(seed)
    groups, indices = suppress(torch.tensor(boxes), torch.tensor(scores), settings)
    assert list(zip(groups.tolist(), indices.tolist())) == expected(boxes, scores, settings)


def test_onnx_keeps_the_same_boxes(backend, seed):
    backend("onnx")
    from conformance_forks.selection.onnx import suppress
    from conformance_onnx.graph import Graph
    from conformance_onnx.session import run_model

    (boxes, scores, settings), g = problem(seed), Graph()
    kept = suppress(g, g.input("boxes", boxes.shape), g.input("scores", scores.shape), settings)
    for name, value in zip(("groups", "indices"), kept):
        g.output(name, value.cast(), ["rows"])
    found = run_model(g.model(), {"boxes": boxes, "scores": scores})
    assert list(zip(found["groups"], found["indices"])) == expected(boxes, scores, settings)
