"""A port of a whole model, such as a graph or a callable, and the choice among ways to feed it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from conformance.errors import CannotRun, Undefined
from conformance.model.convention import Convention
from conformance.model.locate.alignment import Alignment
from conformance.model.locate.faults import first_culprit
from conformance.model.locate.trace import Trace
from conformance.model.net import Net
from conformance.model.verify.detectors import Replace
from conformance.model.verify.feeds import Feeds, make_feeds
from conformance.model.verify.inputs import Inputs
from conformance.results import BackendInfo
from conformance.schema.blobs import Array


@dataclass(frozen=True)
class ModelPort:
    """A port of a whole model, set up for one way of feeding it."""

    info: BackendInfo
    net: Net
    inputs: Inputs
    # Runs it on the inputs by blob name. With False as the second argument the size is not the one asked for, and
    # `CannotRun` is raised unless all of the port runs.
    trace: Callable[[Mapping[str, Array], bool], Trace]
    other_nets: Iterable[Net] = ()  # The net at the other sizes to try.
    make_feeds: Callable[[Net, Inputs], Feeds] = make_feeds
    notes: Sequence[str] = ()  # How it differs from the net in form.
    channels_last: bool = False  # Whether its outputs may be laid out so.
    replace_tensors: Replace | None = None
    transforms: Mapping[str, Convention] = field(default_factory=dict)  # What Caffe's data layers do to the inputs.

    def run(self, values: Mapping[str, Array], is_declared: bool) -> Trace:
        """What `trace` gives, marked as possibly transposed if a convention says so."""
        trace = self.trace(values, is_declared)
        trace.may_be_transposed = any(convention.transposed for convention in self.inputs.conventions.values())
        return trace


def choose_port(ports: Sequence[ModelPort]) -> ModelPort:
    """Of several ways to feed one port, the one under which it gets furthest. A tie goes to the last."""

    def reach(port: ModelPort) -> float:
        values = next(iter(port.make_feeds(port.net, port.inputs).values()))
        try:
            with np.errstate(all="ignore"):
                trace = port.run(values, is_declared=True)
                alignment = Alignment(port.net, port.inputs.for_net(values), trace, port.channels_last)
                culprit = first_culprit(alignment)
        except (Undefined, CannotRun):
            return -1
        return alignment.net.positions[culprit.group[0]] if culprit else len(port.net.nodes)

    return ports[0] if len(ports) == 1 else max(reversed(ports), key=reach)
