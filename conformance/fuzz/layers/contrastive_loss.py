from typing import Any

from conformance.fuzz.draw import EDGES, NON_FINITE, Draw
from conformance.fuzz.layers._losses import loss_case


def draw_case(draw: Draw) -> dict[str, Any]:
    def shape_like(*shape: int) -> tuple[int, ...]:
        """The shape with up to two unit axes after it, or rarely any other."""
        return draw.shape(0, 5, max_size=2) if draw.rarely() else shape + (1,) * draw.integer(0, 2)

    pairs, channels = draw.shape(2, 2, max_size=5)
    features = [draw.tensor(shape_like(pairs, channels), EDGES + NON_FINITE) for _ in range(2)]
    label_count = pairs + 1 if draw.chance(10) else pairs
    labels = draw.pick(shape_like(label_count), draw.choice([0, 0, 1], [0, 0.5, -0.875, -1, 2]))
    param = {"margin": draw.maybe(2, 4, 9, 0.3, 25, 0, -1), "legacy_version": draw.maybe(True, False)}
    return loss_case(draw, "ContrastiveLoss", [*features, labels], contrastive_loss_param=param)
