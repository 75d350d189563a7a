"""The mistakes in reading `axis` that the layers which only move values share."""

from conformance import Call, Outputs
from conformance_numpy.mistakes import Mistakes, setting
from conformance_numpy.mistakes.moves import variation


def add_axis_mistakes(mistake: Mistakes, message: str, default: int = 1) -> None:
    """`message` names the layer's parameters."""

    @mistake("axis", f"it uses axis {default}; Caffe uses the layer's axis")
    def ignores_axis(call: Call) -> Outputs:
        return variation(call, setting(message, axis=None))

    @mistake("negative-axis", "it takes a negative axis for the one before; in Caffe -1 is the last axis")
    def negative_axis_off_by_one(call: Call) -> Outputs:
        return variation(call, setting(message, axis=getattr(call.layer, message).axis - 1))
