"""What a backend is given and what it returns."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

from numpy.typing import NDArray

if TYPE_CHECKING:
    from conformance.definition import Definition
    from conformance.schema import Message

Array = NDArray[Any]
Shape = tuple[int, ...]

REVISIONS = ("1.0", "master")
PHASES = ("TEST", "TRAIN")
OUTPUTS = ("tops", "blobs", "bottom_diffs", "blob_diffs")
CHECKED = {"forward": OUTPUTS[:2], "backward": OUTPUTS[2:]}  # The outputs that each check compares.


@dataclass(frozen=True)
class Call:
    """One forward pass of one layer, and a backward pass unless `top_diffs` is None."""

    layer: Message
    bottoms: Sequence[Array]
    blobs: Sequence[Array] = ()
    top_count: int = 1
    top_diffs: Sequence[Array] | None = None
    phase: str = "TEST"
    revision: str = "1.0"

    @cached_property
    def definition(self) -> Definition:
        """The layer's resolved parameters and shapes. Raises `Rejected` or `Undefined` where Caffe does."""
        from conformance.layers import define

        shapes = [bottom.shape for bottom in self.bottoms]
        definition = define(self.layer, shapes, self.top_count, self.phase, self.revision)
        definition.check_blob_shapes([blob.shape for blob in self.blobs])
        definition.check_values(self)
        return definition

    def adopt(self, definition: Definition) -> None:
        """Take a definition that is already set up and checked for this call, so that neither is done again."""
        vars(self)["definition"] = definition  # Where the cached property keeps it.


@dataclass(frozen=True)
class Outputs:
    """A backend's answer. `blobs` are the weights after the forward pass, where that changes them."""

    tops: Sequence[Array]
    bottom_diffs: Sequence[Array | None] | None = None
    blob_diffs: Sequence[Array | None] | None = None
    blobs: Sequence[Array] | None = None


class Backend:
    """An implementation of Caffe's layers. Define `run`; the rest is optional.

    `__init__` may raise `Unavailable` to say why the backend cannot run on this machine.
    """

    name: str = "Backend"
    precision: str = "float32"  # float16, bfloat16, float32 or float64
    device: str = "cpu"
    versions: Mapping[str, str] = {}

    def __init_subclass__(cls) -> None:
        if "name" not in vars(cls):
            cls.name = cls.__name__

    def run(self, call: Call) -> Outputs:
        """Compute the call. Raise `Unsupported` for what is not ported, anything else to reject it."""
        raise NotImplementedError(f"{type(self).__name__} does not define run(call)")

    def close(self) -> None:
        """Release whatever the backend holds. Called once, after its last call."""
