"""How detectors choose their boxes, once for each backend. This package is no fork: several forks' layers use it."""

import math
from dataclasses import dataclass

# The numbers that people write for a confidence threshold.
USUAL_MIN_SCORES = (0.001, 0.005, 0.01, 0.02, 0.05, 0.1, 0.15, 0.2, 0.25, 0.3, 0.35, 0.4, 0.45, 0.5, 0.6, 0.7, 0.8, 0.9)


@dataclass(frozen=True)
class Suppression:
    """The settings of greedy non-maximum suppression.

    The `top_k` best candidates whose scores exceed `min_score` are visited by falling score. Each is kept unless its
    overlap, the intersection over the union, with one that is already kept exceeds `threshold`.
    """

    threshold: float
    inclusive: bool = False  # An overlap that equals the threshold suppresses too.
    pixels: bool = False  # A box covers both its end points, so that its width is xmax - xmin + 1.
    min_score: float = -math.inf
    top_k: int | None = None  # How many candidates are visited at the most.
    limit: int | None = None  # How many are kept at the most.
    eta: float = 1.0  # While the threshold is above 0.5, each box that is kept multiplies it by this.
