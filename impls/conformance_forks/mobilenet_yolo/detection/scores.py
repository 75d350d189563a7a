"""The logits under which each setting of the two detectors decides a row."""

from collections.abc import Iterator

import numpy as np

from conformance.schema.blobs import Array
from conformance_forks.mobilenet_yolo.detection.definition import Detector
from conformance_forks.mobilenet_yolo.detection.golden import decode
from conformance_forks.selection import scores as selection

_CERTAIN = 18  # The sigmoid of this logit is 1 in float32.


def score_sets(layer: Detector, *bottoms: Array) -> Iterator[tuple[str, dict[int, Array]]]:
    """The boxes are those of the example. Each is certain of one class, so that its objectness is its score."""
    examples = [np.asarray(layer.example_bottom(index, ())) for index in range(len(layer.heads))]
    for name, scores in selection.score_sets(decode(layer, examples)[0], layer.suppression):
        scores = np.where(scores > 0, scores, np.linspace(1e-9, 1e-8, len(scores)))
        objectness, changed = np.log(scores / (1 - scores)), [example.copy() for example in examples]
        for index, bottom in enumerate(changed):
            logits = layer.logits(index, bottom)
            own, objectness = np.split(objectness, [logits[..., 4].size])
            logits[..., 4] = own.reshape(logits.shape[:4])
            is_best = logits[..., 5:].argmax(axis=4)[..., None] == np.arange(layer.classes)
            logits[..., 5:] = np.where(is_best, _CERTAIN, -_CERTAIN)
        yield name, dict(enumerate(changed))
