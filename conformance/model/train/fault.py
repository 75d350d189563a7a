"""One way in which a port's gradients or updates differ from Caffe's."""

from collections.abc import Sequence
from dataclasses import dataclass

from conformance.check.expect import GOLDEN
from conformance.results import Mismatch, Result


@dataclass(eq=False)
class TrainingFault(Exception):
    """It is raised if it leaves nothing more to compare, and otherwise collected."""

    topic: str  # What differs, such as "updates" or a layer's name. It is the case of its result.
    seen: Sequence[str]  # Lines that say how.
    causes: Sequence[str] = ()  # The mistakes that together reproduce the port's values.
    layer_type: str = "Solver"
    mismatch: Mismatch | None = None

    def __str__(self) -> str:
        return "\n".join([*self.seen, *(f"Cause: {cause}." for cause in self.causes)])

    def result(self, port: str) -> Result:
        return Result(
            self.topic,
            port,
            "backward",
            "fail",
            self.layer_type,
            origin=GOLDEN,
            message="\n".join(self.seen),
            mismatches=(self.mismatch,) if self.mismatch else (),
            cause=". And ".join(self.causes) or None,
            note=str(self),
        )
