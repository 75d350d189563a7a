from collections.abc import Iterator

from conformance.layers.bvlc import pooling
from conformance.layers.definition import Call
from conformance.schema import Message
from conformance_forks.rfcn_priv import FORK


class Pooling(pooling.Pooling):
    """BVLC's Pooling, which rounds the number of windows down if `ceil_mode` is false."""

    fork = FORK
    based_on = pooling.Pooling

    def rounds_down(self, param: Message) -> bool:
        return not param.ceil_mode

    @classmethod
    def needs_master(cls, layer: Message) -> bool:
        return False

    def rules_in_play(self, call: Call) -> Iterator[str]:
        for rule in super().rules_in_play(call):
            yield "rfcn_pooling.floor" if rule == "round-mode" else rule
