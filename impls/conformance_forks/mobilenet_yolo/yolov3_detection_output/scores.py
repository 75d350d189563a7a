"""Both detectors take the same scores."""

from conformance_forks.mobilenet_yolo.detection.scores import score_sets

__all__ = ["score_sets"]
