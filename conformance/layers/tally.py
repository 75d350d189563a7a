"""What is random has no one answer, but the counts of events in it have known distributions."""

from collections.abc import Sequence
from dataclasses import dataclass

from conformance.layers.definition import Outputs


@dataclass(frozen=True)
class Tally:
    """In `count` of `trials` independent trials something happened, which in Caffe has the chance `chance`."""

    words: str  # The trials and the event, with a place for the share: "{} of the values are dropped".
    count: int
    trials: int
    chance: float
    sensitivity: float = 1.0  # The most by which the chance moves, per relative error in the values.
    check: str = "forward"


@dataclass(frozen=True)
class TalliedOutputs(Outputs):
    """The golden's answer to a random call, with the tallies of the draw that it rests on."""

    tallies: Sequence[Tally] = ()
