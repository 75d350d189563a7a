from collections.abc import Iterator

from conformance.layers.definition import MANY, Call
from conformance.schema.blobs import Shape
from conformance_forks.pspnet.interp import definition as pspnet
from conformance_forks.rfcn_priv import FORK


class Interp(pspnet.Interp):
    """PSPNet's Interp, which with `use_blob_size` resizes to the height and the width of a second bottom."""

    fork = FORK
    based_on = pspnet.Interp
    bottom_range = (1, MANY)

    def set_up(self) -> None:
        self.use_blob_size: bool = self.layer.interp_param.use_blob_size
        self.constant_bottoms = self.shape_bottoms = tuple(range(1, len(self.shapes)))
        super().set_up()

    def fixed_size(self) -> Shape | None:
        if not self.use_blob_size:
            return super().fixed_size()
        self.require(len(self.shapes) > 1, "rfcn_interp.missing-bottom", "use_blob_size needs a second bottom")
        return self.legacy_shape(self.shapes[1])[2:]

    def rules_in_play(self, call: Call) -> Iterator[str]:
        rules = super().rules_in_play(call)
        if self.use_blob_size:
            yield "rfcn_interp.blob-size"
            yield from (rule for rule in rules if rule != "precedence")
        else:
            yield from rules
        if len(self.shapes) > (2 if self.use_blob_size else 1):
            yield "rfcn_interp.unread-bottoms"
