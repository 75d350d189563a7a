from collections.abc import Iterator

from conformance.layers.bvlc import dropout
from conformance.layers.definition import Call
from conformance_forks.segnet import FORK


class Dropout(dropout.Dropout):
    """BVLC's Dropout, which with `sample_weights_test` drops values in the phase TEST too."""

    fork = FORK
    based_on = dropout.Dropout

    def set_up(self) -> None:
        self.legacy_shape(self.shapes[0])
        self.samples_in_test = self.phase == "TEST" and self.layer.dropout_param.sample_weights_test
        if self.samples_in_test:
            self.phase = "TRAIN"  # The field does just what the layer's own phase would.
        super().set_up()

    def rules_in_play(self, call: Call) -> Iterator[str]:
        if self.samples_in_test:
            yield "segnet_dropout.sampling"
        yield from super().rules_in_play(call)
