"""The sizes that show whether a net's images can have any height and width."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from conformance.errors import InputError
from conformance.model.net import Net
from conformance.model.read.model import Model
from conformance.model.verify.inputs import Inputs
from conformance.model.verify.sizes import shapes_with
from conformance.model.verify.transforms import transforms_of

# A dense layer behind a few poolings takes some neighbouring sizes too, so only a long step shows that a size is free.
_LONG_STEP = 256


@dataclass
class FreePlanes:
    """The inputs whose height and width can change, and the net at a far greater size of each of those axes."""

    names: list[str] = field(default_factory=list)
    nets: list[Net] = field(default_factory=list)
    obstacle: str = ""  # Why the first image cannot change.


def free_planes(model: Model, net: Net, inputs: Inputs) -> FreePlanes:
    """Images of one size change together. Those of another size than the first stay as they are if they must."""
    images = [top for top in net.inputs if len(top.shape) == 4]
    if not images:
        return FreePlanes(obstacle="--dynamic needs an input of the shape (N, C, H, W)")
    found = FreePlanes()
    planes = [top.shape[2:] for top in images if top.shape[2:] != (1, 1)] or [(1, 1)]
    for plane in dict.fromkeys(planes):
        names = [top.name for top in images if top.shape[2:] == plane]
        try:
            _refuse_fixed_transforms(model, inputs, names)
            found.nets += [_grown(model, net, names, axis, size) for axis, size in enumerate(plane, 2)]
        except InputError as error:
            if not found.names:
                return FreePlanes(obstacle=str(error))
        else:
            found.names += names
    return found


def _refuse_fixed_transforms(model: Model, inputs: Inputs, names: list[str]) -> None:
    for name in names:
        if not inputs.may_vary(name, 2):
            what = "crop_size" if inputs.conventions[name].crop else "mean image"
            layer = transforms_of(model)[name].layer.name
            raise InputError(f"the {what} of layer {layer!r} prevents --dynamic; give --transform omit")


def _greater_sizes(size: int) -> Iterator[int]:
    """Some nets take only multiples of a stride, some one more than those, and some only multiples of their size."""
    yield size + _LONG_STEP
    yield size * (2 + _LONG_STEP // size)
    yield (size - 1) * (2 + _LONG_STEP // size) + 1 if size > 1 else 2 * _LONG_STEP


def _grown(model: Model, net: Net, names: list[str], axis: int, size: int) -> Net:
    reasons = []
    for greater in _greater_sizes(size):
        shapes = shapes_with(net, names, axis, greater)
        try:
            return model.net(shapes)
        except InputError as error:
            reasons.append(_refusal(str(error), shapes[names[0]]))
    raise InputError(f"{reasons[0]}; end the net earlier with --output, or export one size with --shape")


def _refusal(error: str, shape: list[int]) -> str:
    """Why the net cannot be set up for an input, in one line that starts with the layer."""
    if named := re.search(r"(layer '.*?'): (.*)", error):
        return f"{named[1]} prevents --dynamic: Caffe itself refuses an input of {shape} ({named[2]})"
    return f"--dynamic cannot be verified at an input of {shape} ({error})"
