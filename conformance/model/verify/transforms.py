"""Feeds a port that includes a data layer's preprocessing, or one that leaves it to its caller."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import TypeVar

from conformance.errors import CannotRun, InputError
from conformance.model.convention import Convention
from conformance.model.read.model import Model
from conformance.model.read.preprocessing import Preprocessing
from conformance.model.verify.inputs import Inputs
from conformance.schema.blobs import Shape

Port = TypeVar("Port")


def transforms_of(model: Model) -> dict[str, Preprocessing]:
    """The preprocessing that changes an input, by the input's name."""
    return {name: each for name, each in model.preprocessing.items() if each.changes_values}


def ways_to_feed(model: Model, inputs: Inputs, port_shapes: Mapping[str, Shape]) -> list[Inputs]:
    """The inputs for each thing that a right port may do about `transform_param`. The last leaves it out.

    `port_shapes` are those that the port declares. A convention that the user has declared takes the place of it all.
    """
    transforms = transforms_of(model)
    if inputs.conventions or not transforms:
        return [inputs]
    if model.phase != "TEST":
        return [replace(inputs, notes=("transform_param is random in the phase TRAIN, and is not applied.",))]
    inputs = with_raw_shapes(model, inputs, port_shapes)
    ways = [omitting(model, inputs)]
    if missing := [each.param.mean_file for each in transforms.values() if each.lacks_mean_file]:
        note = f"The mean file {missing[0]} was not found, so only a port without transform_param can pass."
        return [replace(ways[0], notes=(*ways[0].notes, note))]
    if transforms.keys() <= inputs.shapes.keys():
        cropped = _prepared(inputs, {name: each.crop(inputs.shapes[name]) for name, each in transforms.items()})
        candidates = [inputs, cropped] if cropped.shapes != inputs.shapes else [inputs]
        with suppress(InputError):  # The mean image is of another size than the port's input.
            ways[:0] = [including(model, candidate) for candidate in candidates]
    return ways


def with_raw_shapes(model: Model, inputs: Inputs, port_shapes: Mapping[str, Shape]) -> Inputs:
    """The inputs with a shape for each preprocessed one, as far as the port or the data layer tells."""
    shapes = dict(inputs.shapes)
    for name, preprocessing in transforms_of(model).items():
        shape = shapes.get(name) or model.inputs[name] or port_shapes.get(name) or preprocessing.default_shape()
        if shape:
            shapes[name] = shape
    return replace(inputs, shapes=shapes)


def including(model: Model, inputs: Inputs) -> Inputs:
    """The inputs for a port that does the preprocessing itself."""
    if model.phase != "TEST":
        raise InputError(f"{model.path}: transform_param is random in the phase TRAIN, so it cannot be included")
    conventions, notes = {}, []
    for name, preprocessing in transforms_of(model).items():
        if name not in inputs.shapes:
            raise InputError(f"{model.path}: the input {name!r} has no shape; give it, such as --shape 1,3,224,224")
        conventions[name] = preprocessing.convention(inputs.shapes[name])
        steps = conventions[name].words() or "unchanged"
        notes.append(f"The port includes transform_param: it takes raw pixels, and computes on {name!r} {steps}.")
    return replace(inputs, conventions=conventions, notes=tuple(notes))


def omitting(model: Model, inputs: Inputs) -> Inputs:
    """The inputs for a port that leaves the preprocessing out. Images get it here, and arrays are only cropped."""
    steps, notes = {}, []
    for name, preprocessing in transforms_of(model).items():
        notes.append(f"The port omits transform_param, so its caller must preprocess {name!r}.")
        if name in inputs.shapes and model.phase == "TEST":
            is_raw = name in inputs.images and not preprocessing.lacks_mean_file
            steps[name] = (preprocessing.convention if is_raw else preprocessing.crop)(inputs.shapes[name])
    return replace(_prepared(inputs, steps), notes=tuple(notes))


def _prepared(inputs: Inputs, steps: Mapping[str, Convention]) -> Inputs:
    """The inputs after some steps that the port's caller takes."""
    shapes, given = dict(inputs.shapes), dict(inputs.given)
    for name, step in steps.items():
        shapes[name] = step.net_shape(shapes[name])
        if name in given:
            given[name] = [step.apply(values) for values in given[name]]
    return replace(inputs, shapes=shapes, given=given)


def set_up_each(ways: Sequence[Inputs], set_up: Callable[[Inputs], Port]) -> list[Port]:
    """The port for each way of feeding it that suits its shapes. If none does, the first way's error is raised."""
    ports, errors = [], []
    for way in ways:
        try:
            ports.append(set_up(way))
        except (InputError, CannotRun) as error:
            errors.append(error)
    if not ports:
        raise errors[0]
    return ports


def caffes_transforms(model: Model, inputs: Inputs) -> dict[str, Convention]:
    """What the data layers do to inputs of these shapes, as far as that is known."""
    transforms = {}
    for name, preprocessing in transforms_of(model).items():
        with suppress(InputError, KeyError):
            transforms[name] = preprocessing.convention(inputs.shapes[name])
    return transforms
