import math
from collections.abc import Iterator

from conformance.errors import Undefined
from conformance.layers.definition import Call, Definition, Outputs
from conformance.layers.fillers import check_filler
from conformance.layers.tolerance import Rounding


class Filler(Definition):
    """One of Caffe's fillers, which give a blob its first values. It is no layer, but is given to a backend as one.

    The parameters are in `filler_param`. The bottom gives only a shape, and the top is a filled blob of that shape.
    """

    is_layer = False
    has_backward = False
    may_be_random = True
    differs_on_master = True

    def set_up(self) -> None:
        self.phase, self.shape, self.filler = "TRAIN", self.shapes[0], self.layer.filler_param
        filler = self.filler
        check_filler(self, filler, self.shape)
        read = {"uniform": (filler.min, filler.max), "gaussian": (filler.mean, filler.std)}.get(filler.type, ())
        if not all(abs(number) < 1e37 for number in read):
            raise Undefined(f"the {filler.type} filler has no distribution with such a range")
        is_one_value = filler.type == "uniform" and filler.min == filler.max
        self.is_random = filler.type not in ("constant", "bilinear") and not is_one_value

    def rules_in_play(self, call: Call) -> Iterator[str]:
        filler = self.filler
        if filler.type != "constant":
            yield filler.type.replace("_", "-")
        if self.is_random:
            yield "independent"
        if filler.sparse >= 0:
            yield "sparse"
        if filler.type in ("xavier", "msra"):
            yield "variance-norm" if filler.variance_norm else "fan-in"
        if filler.type == "bilinear" and self.shape[3] % 4 > 1:
            yield "bilinear-centre"

    def rounding(self, call: Call, answer: Outputs, output: str, index: int) -> Rounding:
        match self.filler.type:
            case "bilinear":
                return Rounding(size=1.0, size_steps=4)
            case "uniform":
                return Rounding(size=max(abs(self.filler.min), abs(self.filler.max)), size_steps=4)
            case "positive_unitball":
                return Rounding(16 + math.prod(self.shape[1:]) / 4)
        return Rounding()
