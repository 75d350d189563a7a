"""Finds the definition of a layer: BVLC's, or that of the fork which its type, fields and bottoms point to."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from google.protobuf.message import DecodeError

from conformance.errors import Unsupported, suggestion
from conformance.layer_modules import layer_module, module_names, squash
from conformance.layers.fork import Fork, installed_forks, load_fork, load_forks
from conformance.schema import BVLC, Message, fork_name, layer_type
from conformance.schema.blobs import Shape
from conformance.schema.convert import FieldError, to_layer, to_outline

if TYPE_CHECKING:
    from conformance.layers.definition import Kind

_PACKAGE = "conformance.layers.bvlc"
EXTRAS = ("Filler", "Solver")  # They have definitions and cases, but are not layers.
Source = str | bytes | Mapping[str, Any]  # A layer as prototxt, serialized, or as a mapping.


class AmbiguousLayer(Unsupported):
    """Several forks have a layer of this type, and nothing tells which is meant."""


@cache
def _lookup(name: str) -> Kind | None:
    module = layer_module(_PACKAGE, name)
    members = vars(module).items() if module else ()
    return next((value for key, value in members if squash(key) == squash(name) and isinstance(value, type)), None)


def bvlc_class(name: str) -> Kind | None:
    """BVLC's definition of the layer type with exactly this name, if there is one."""
    found = _lookup(name)
    return found if found and found.__name__ == name else None


def layer_types() -> list[str]:
    """Every layer type of BVLC Caffe."""
    return [found.__name__ for name in module_names(_PACKAGE) if (found := _lookup(name)) and found.is_layer]


def case_types() -> list[str]:
    """The same, and then what else has cases."""
    return [*layer_types(), *EXTRAS]


def readings(name: str, forks: Sequence[Fork] = ()) -> list[Kind]:
    """Every definition of a layer type: BVLC's, those of `forks`, and those of the installed forks."""
    owners = [fork for fork in dict.fromkeys([*forks, *installed_forks()]) if name in fork.layers]
    bvlc = bvlc_class(name)
    found = [bvlc] if bvlc else []
    found += [fork.definition_class(name) for fork in owners]
    if not found:
        known = [*case_types(), *(each for fork in (*forks, *installed_forks()) for each in fork.layers)]
        alike = [each for each in known if squash(each) == squash(name)]
        hint = f"; did you mean {alike[0]!r}?" if alike else suggestion(name, known)
        raise Unsupported(f"unknown layer type {name!r}{hint}")
    return found


def _choose(kinds: Sequence[Kind], forks: Sequence[Fork]) -> Kind:
    """That of the first fork which the user has named. Otherwise a layer goes before those that are based on it."""
    for fork in forks:
        for kind in kinds:
            if kind.fork is fork:
                return kind
    originals = [kind for kind in kinds if not any(kind is not other and issubclass(kind, other) for other in kinds)]
    if len(originals) > 1:
        names = [kind.fork.name for kind in originals if kind.fork]
        cause = f"the forks {' and '.join(names)} each have a layer type {kinds[0].type_name()} of their own"
        raise AmbiguousLayer(f"{cause}; choose one, as in --fork {names[0]}")
    return originals[0]


def _unchanged_class(name: str, forks: Sequence[Fork]) -> Kind | None:
    """BVLC's definition if no named fork changes it. Most layers end here, without a look at the installed forks."""
    return None if any(name in fork.layers for fork in forks) else bvlc_class(name)


def definition_class(name: str, forks: Sequence[Fork] = ()) -> Kind:
    """The definition that a layer type alone stands for. Raises `Unsupported`."""
    return _unchanged_class(name, forks) or _choose(readings(name, forks), forks)


def kind_in(fork: str | None, name: str) -> Kind:
    """The definition of a layer type in the fork of this name, or in BVLC Caffe for None."""
    kind = load_fork(fork).definition_class(name) if fork else bvlc_class(name)
    if kind is None:
        raise Unsupported(f"BVLC Caffe has no layer type {name!r}{suggestion(name, layer_types())}")
    return kind


def kind_of(layer: Message) -> Kind:
    """The definition of a layer that `read_layer` has read."""
    return kind_in(fork_name(layer), layer_type(layer))


def read_layer(source: Source | Message, forks: Sequence[Fork] = (), bottom_count: int | None = None) -> Message:
    """A layer in the schema of the Caffe that it is written for. Raises `FieldError` or `Unsupported`.

    The candidates are the definitions of its type that have all of its fields and take its number of bottoms.
    """
    if not isinstance(source, str | bytes | Mapping):
        if fork_name(source) or _unchanged_class(source.type, forks):
            return source
        source = source.SerializeToString()
    layer = _read_as(source, None)
    if not isinstance(layer, FieldError) and _unchanged_class(layer.type, forks):
        return layer

    try:
        outline = to_outline(source)
    except FieldError as error:
        raise layer if isinstance(layer, FieldError) else error from None
    if not outline.type:
        raise layer if isinstance(layer, FieldError) else FieldError("the layer has no type", source, "type")
    layers = {kind: _read_as(source, kind.fork) for kind in readings(layer_type(outline), forks)}
    fitting = [kind for kind, read in layers.items() if not isinstance(read, FieldError)]
    if not fitting:  # The complaint of the reading that got furthest is the most likely to be the right one.
        raise max(layers.values(), key=lambda error: (error.line, "LayerParameter has no" not in str(error)))
    count = len(outline.bottom) if bottom_count is None else bottom_count
    taking = [kind for kind in fitting if kind.bottom_range[0] <= count <= kind.bottom_range[1]]
    return layers[_choose(taking or fitting, forks)]


def _read_as(source: Source, fork: Fork | None) -> Message | FieldError:
    """The layer in a fork's schema, or in BVLC's for None. If it does not fit, the error is returned."""
    try:
        layer = to_layer(source, fork.schema if fork else BVLC)
    except FieldError as error:
        return error
    except DecodeError:
        return FieldError("its fields are not those of any Caffe that is known here")
    if isinstance(source, bytes):
        size = layer.ByteSize()
        layer.DiscardUnknownFields()
        if layer.ByteSize() != size:
            return FieldError("it has fields that no Caffe that is known here has")
    return layer


def layer_part(kind: Kind, part: str, bvlc_package: str) -> Any:
    """The module that holds a layer's golden, `torch`, `onnx`, `fuzz` or `mistakes`, or None.

    BVLC's are in `bvlc_package`. A fork's layer that lacks a part has that of the layer which it is based on.
    """
    if kind.fork is None:
        return layer_module(bvlc_package, kind.__name__)
    own = kind.fork.part(kind.type_name(), part)
    return layer_part(kind.based_on, part, bvlc_package) if own is None and kind.based_on else own


def fork_notes(kinds: Iterable[Kind]) -> list[str]:
    """For each fork that some layers come from, a sentence that says whose word they rest on."""
    by_fork: dict[Fork, set[str]] = defaultdict(set)
    for kind in kinds:
        if kind.fork:
            by_fork[kind.fork].add(kind.type_name())
    return [f"{', '.join(sorted(names))}: {fork.describe()}." for fork, names in by_fork.items()]


def define(
    layer: Message | str | Mapping[str, Any],
    shapes: Sequence[Shape],
    top_count: int = 1,
    phase: str = "TEST",
    revision: str = "1.0",
    forks: Sequence[str | Path] | str | Path = (),
) -> Any:
    """Set a layer up as Caffe does, and return its `Definition`. Raises `Rejected` or `Undefined`."""
    message = read_layer(layer, load_forks(forks), len(shapes))
    return kind_of(message)(message, shapes, top_count, phase, revision)
