"""The known mistakes of RefineDet's DetectionOutput."""

import numpy as np

from conformance import Call, Outputs
from conformance.schema.blobs import Array
from conformance_forks.ssd.detection_output.definition import leading
from conformance_numpy.mistakes import Mistakes, golden_as, golden_with, layer_of, only_if
from conformance_numpy.mistakes.answers import golden_on

mistake = Mistakes("DetectionOutput", "refinedet_detection_output")


def flat_offsets(call: Call, index: int) -> Array:
    layer = layer_of(call)
    only_if(layer.refines)
    return leading(call.bottoms[index], layer.images, 4 * layer.priors)


@mistake("objectness", "it keeps the priors whose objectness is below objectness_score; RefineDet rules them out")
def ignores_the_objectness(call: Call) -> Outputs:
    return golden_as(call, objectness_score=-np.inf)


@mistake("objectness", "it reads the objectness from the first of a prior's two scores; RefineDet reads the second")
def first_score_as_objectness(call: Call) -> Outputs:
    return golden_on(call, np.roll(call.bottoms[3], 1), index=3)


@mistake("on-the-objectness", "it rules out a prior whose objectness equals objectness_score; RefineDet keeps it")
def drops_the_threshold(call: Call) -> Outputs:
    above = np.nextafter(np.float32(layer_of(call).objectness_score), np.float32(np.inf))
    return golden_as(call, objectness_score=float(above))


@mistake("two-steps", "it decodes from the priors themselves; RefineDet first moves them by the fifth bottom")
def one_step(call: Call) -> Outputs:
    return golden_as(call, refines=False)


@mistake("two-steps", "it adds the two stages' offsets up; RefineDet decodes one after the other")
def adds_the_offsets(call: Call) -> Outputs:
    return golden_with(call, bottoms=[flat_offsets(call, 0) + flat_offsets(call, 4), *call.bottoms[1:4]])


@mistake("two-steps", "it applies the first bottom's offsets first; RefineDet starts with the fifth bottom's")
def swaps_the_steps(call: Call) -> Outputs:
    return golden_with(call, bottoms=[flat_offsets(call, 4), *call.bottoms[1:4], flat_offsets(call, 0)])
