"""What the user says of a model's inputs, and the ways in which a port may then be fed."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from conformance.backends.registry import load_entry_point
from conformance.cases.tensors import MAX_VALUES, open_npy
from conformance.errors import InputError
from conformance.files import read_bytes
from conformance.model.convention import Convention, read_convention
from conformance.model.net import Net
from conformance.model.read.model import Model
from conformance.schema.blobs import Array, Shape

Given = Mapping[str, Sequence[Array]]  # The user's values of some inputs.
_MAX_IMAGE_BYTES = 1 << 28


@dataclass(frozen=True)
class Inputs:
    """The shapes and values that the port gets, and the `conventions` by which they become the net's."""

    shapes: Mapping[str, Shape] = field(default_factory=dict)
    given: Given = field(default_factory=dict)
    conventions: Mapping[str, Convention] = field(default_factory=dict)
    images: frozenset[str] = frozenset()  # The inputs whose values are raw pixels from image files.
    notes: tuple[str, ...] = ()  # What a pass then means.

    def net_shapes(self, shapes: Mapping[str, Shape] | None = None) -> dict[str, Shape]:
        """The net's shapes for the port's, which are by default those that the user has given."""
        found = dict(self.shapes if shapes is None else shapes)
        for name in found.keys() & self.conventions.keys():
            self.conventions[name].check(name, found[name])
            found[name] = self.conventions[name].net_shape(found[name])
        return found

    def port_shape(self, name: str, shape: Shape) -> Shape:
        return self.conventions[name].port_shape(shape) if name in self.conventions else shape

    def for_net(self, values: Mapping[str, Array]) -> dict[str, Array]:
        return {name: self.conventions[name].apply(x) if name in self.conventions else x for name, x in values.items()}

    def may_vary(self, name: str, axis: int) -> bool:
        """Whether the conventions allow another size of one of the net's axes."""
        convention = self.conventions.get(name)
        return convention is None or axis == 0 or (axis > 1 and not convention.fixes_plane)

    def size_in_words(self, net: Net) -> str:
        """The shapes that the port gets, such as "[1, 3, 224, 224]"."""
        shapes = {top.name: list(self.port_shape(top.name, top.shape)) for top in net.inputs}
        if len(shapes) == 1:
            return str(*shapes.values())
        return " + ".join(f"{name} {shape}" for name, shape in shapes.items())


def read_inputs(
    model: Model,
    shapes: Mapping[str, Sequence[int]],
    values: Sequence[tuple[str, Any]],
    conventions: Sequence[str] | str = (),
) -> Inputs:
    """`values` pairs an input's name with an array, or with the path of a .npy file or an image."""
    model.check_inputs([*shapes, *(name for name, _ in values)])
    declared, given, images = read_convention(conventions), dict[str, list[Array]](), set()
    for name, source in values:
        if isinstance(source, str | Path) and Path(source).suffix.lower() != ".npy":
            images.add(name)
            array = _read_image(Path(source), model, name, shapes.get(name), declared)
        elif isinstance(source, str | Path):
            array = _as_input(open_npy(Path(source)), str(source))
        else:
            array = _as_input(source, f"inputs[{name!r}]")
        given.setdefault(name, []).append(array)
    found = _input_shapes(model, shapes, given)
    if declared is None:
        return Inputs(found, given, {}, frozenset(images))

    known = {**model.inputs, **found}
    names = [name for name, shape in known.items() if shape and len(shape) == 4] or list(known)[:1]
    for name in names:
        declared.check(name, known[name] or (1, max(len(declared.mean), len(declared.scale)), 1, 1))
    note = f"As declared, the net gets the port's input {declared.words()}."
    return Inputs(found, given, dict.fromkeys(names, declared), frozenset(images), (note,))


def _read_image(
    path: Path, model: Model, name: str, chosen: Sequence[int] | None, declared: Convention | None
) -> Array:
    """An image at the size that the user, the prototxt or the data layer asks for, or else at its own."""
    data = read_bytes(path, _MAX_IMAGE_BYTES)
    if data.startswith(b"\x93NUMPY"):
        return _as_input(open_npy(path), str(path))
    shape, preprocessing = chosen or model.inputs[name], model.preprocessing.get(name)
    if shape and (len(shape) != 4 or shape[1] not in (1, 3)):
        raise InputError(f"{path}: an image cannot fill the input {name!r} of shape {list(shape)}; give a .npy file")
    plane: Shape | None
    if shape:
        is_color, plane = shape[1] == 3, tuple(shape[2:])
        if chosen and declared and declared.transposed:
            plane = plane[::-1]
    elif preprocessing:
        is_color, plane = (preprocessing.default_shape() or (1, 3))[1] == 3, preprocessing.image_plane()
        is_color &= preprocessing.layer.image_data_param.is_color
    else:
        is_color, plane = True, None
    image: Array | None = load_entry_point("conformance.frameworks", "opencv").decode_image(data, is_color, plane)
    if image is None:
        raise InputError(f"{path}: it is neither a .npy file nor an image that OpenCV reads")
    if declared:  # The net is to see the image upright and in its own order of channels.
        image = Convention(declared.transposed, declared.reversed_channels).apply(image)
    return np.repeat(image, chosen[0] if chosen else 1, axis=0)


def _as_input(values: Any, place: str) -> Array:
    array = np.asarray(values)
    if array.dtype.kind not in "biuf" or array.size > MAX_VALUES:
        raise InputError(f"{place}: an input must hold at most {MAX_VALUES:,} real numbers, not {array.dtype}")
    return np.array(array, np.float32, order="C")


def _input_shapes(model: Model, shapes: Mapping[str, Sequence[int]], given: Given) -> dict[str, Shape]:
    """The shapes that the user has named or has given values of.

    Caffe would set many nets up for an image without its batch axis too, and compute something else from it.
    """
    found = {name: tuple(shape) for name, shape in shapes.items()}
    for name, arrays in given.items():
        for array in arrays:
            if found.setdefault(name, array.shape) != array.shape:
                raise InputError(f"the input {name!r} is given as {list(found[name])} and as {list(array.shape)}")
    for name, shape in found.items():
        declared = model.inputs[name]
        if declared is None or len(shape) != len(declared) - 1:
            continue
        only_drops_ones = shape[1:] == declared[1:-1] and declared[-1] == 1 and shape != declared[1:]
        if not only_drops_ones and (name not in shapes or shape == declared[1:]):
            sizes = f"{list(shape)}, and the net declares {list(declared)}"
            raise InputError(f"the input {name!r} is given as {sizes}; add the batch axis, as in {[1, *shape]}")
    return found
