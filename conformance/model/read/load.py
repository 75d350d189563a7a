"""From a model's files to a `Model`."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from conformance.errors import InputError, Rejected, plural, suggestion
from conformance.layers.definition import PHASES, REVISIONS
from conformance.layers.fork import Fork, load_forks
from conformance.layers.lookup import kind_of
from conformance.model.read.caffemodel import read_net
from conformance.model.read.cut import needed_for, what_can_be_checked
from conformance.model.read.model import Model
from conformance.model.read.preprocessing import preprocessing_of
from conformance.model.read.prototxt import SWAPPED, read_prototxt
from conformance.model.read.readings import forks_that_differ, reread
from conformance.model.read.sources import split_sources
from conformance.model.read.upgrade import active_layers
from conformance.model.read.weights import Supplied, Weights
from conformance.model.read.written import WrittenNet
from conformance.schema import Message

_MOST_CAUSES = 20


@dataclass(frozen=True)
class Choices:
    """What the user has chosen about a net, as `load_model` takes it."""

    outputs: tuple[str, ...] = ()
    phase: str = "TEST"
    stages: Sequence[str] = ()
    level: int = 0
    revision: str | None = None
    forks: tuple[Fork, ...] = ()

    def __post_init__(self) -> None:
        for what, word, known in (("phase", self.phase, PHASES), ("revision", self.revision or "1.0", REVISIONS)):
            if word not in known:
                raise InputError(f"unknown {what} {word!r}{suggestion(word, known)}")


def load_model(
    prototxt: str | Path,
    weights: str | Path | None = None,
    *,
    outputs: Sequence[str] = (),
    phase: str = "TEST",
    stages: Sequence[str] = (),
    level: int = 0,
    revision: str | None = None,
    forks: Sequence[str | Path] | str | Path = (),
    blobs: Supplied | None = None,
) -> Model:
    """Read a model. Without `weights` they are seeded. The revision is 1.0 unless the net needs master.

    A caffemodel may stand in the prototxt's place. `forks` are names of forks, or paths of files with the user's own
    layers. `blobs` gives some layers their weights, as a list of arrays for each.
    """
    path, weights_path = Path(prototxt), None if weights is None else Path(weights)
    read = read_prototxt
    if path.suffix.lower() == ".caffemodel":
        if weights_path and weights_path.suffix.lower() in (".prototxt", ".txt", ".pt"):
            raise InputError(f"{path}: this is a caffemodel, not a prototxt; {SWAPPED}")
        read, weights_path = read_net, weights_path or path
    choices = Choices(tuple(dict.fromkeys(outputs)), phase, stages, level, revision, load_forks(forks))
    return build_model(path, lambda forks: read(path, forks), choices, weights_path, blobs or {})


def build_model(
    path: Path, read: Callable[[Sequence[Fork]], WrittenNet], choices: Choices, weights: Path | None, blobs: Supplied
) -> Model:
    """The model of the net that `read` gives for some forks.

    Some forks change a layer without a field that shows it. If the net does not fit together in the usual reading, and
    does in that of exactly one such fork, that one is taken.
    """
    model = _model(path, read(choices.forks), choices, weights, blobs)
    if not choices.revision and not model.fits_together() and replace(model, revision="master").fits_together():
        model = replace(model, revision="master")  # It has dropped a few of 1.0's checks.
    other_forks = forks_that_differ(model.layers, choices.forks)
    if other_forks and not model.fits_together():
        fitting = []
        for fork in other_forks:
            other = replace(choices, forks=(*choices.forks, fork))
            if _model(path, read(other.forks), other, None, {}).fits_together():
                fitting.append(other)
        if len(fitting) == 1:
            model = _model(path, read(fitting[0].forks), fitting[0], weights, blobs)
            note = f"The net's shapes fit together only as the fork {fitting[0].forks[-1].name} reads it."
            return replace(model, notes=(*model.notes, note))
        other_forks = [other.forks[-1] for other in fitting] or other_forks
    if not other_forks:
        return model
    options = " or ".join(f"--fork {fork.name}" for fork in other_forks)
    return replace(model, advice=f"\nOther forks read some of its layers differently; try {options}.")


def _model(path: Path, written: WrittenNet, choices: Choices, weights: Path | None, blobs: Supplied) -> Model:
    unreadable = written.unreadable
    try:
        active = active_layers(written, choices.phase, choices.stages, choices.level)
        inputs, whole = split_sources(active, unreadable)
        layers = needed_for(whole, choices.outputs, unreadable) if choices.outputs else whole
        if any(id(layer) in unreadable for layer in layers):
            raise _refusal(path, layers, whole, unreadable)
        as_read, notes = reread(layers, choices.forks)
    except Rejected as error:
        raise InputError(f"{path}: {error}") from None
    made = [name for layer in whole for name in layer.top or [layer.name]]
    for name in choices.outputs:
        if name not in made and name not in inputs:
            raise InputError(f"{path}: the outputs: no layer makes the blob {name!r}{suggestion(name, made)}")
    if not layers:
        raise InputError(f"{path}: the net has no layers that compute an output in the phase {choices.phase}")

    computing = set(map(id, whole))
    for layer in active:
        if id(layer) in unreadable and id(layer) not in computing:
            role = "its tops are taken as inputs" if layer.top else "it has no top, and is left out"
            notes.append(f"Layer {layer.name!r} ({layer.type}) is not run; {role}.")
    needs_master = any(kind_of(layer).needs_master(layer) for layer in as_read)
    revision = choices.revision or ("master" if needs_master else "1.0")
    replaced = dict(zip(map(id, layers), as_read))
    stored = Weights(path, [replaced.get(id(layer), layer) for layer in whole], weights, blobs)
    return Model(
        path=path,
        name=written.outer.name or path.stem,
        inputs=inputs,
        layers=as_read,
        weights=stored,
        outputs=choices.outputs,
        phase=choices.phase,
        revision=revision,
        preprocessing=preprocessing_of(active, path),
        notes=tuple(notes),
        force_backward=written.outer.force_backward,
    )


def _refusal(
    path: Path, needed: Sequence[Message], whole: Sequence[Message], unreadable: Mapping[int, str]
) -> InputError:
    """One error that names each cause once, with its first layer."""
    by_cause: dict[str, list[str]] = {}
    for layer in needed:
        if id(layer) in unreadable:
            line = unreadable[id(layer)]
            _place, _, cause = line.partition(f"{layer.name!r}: ")
            by_cause.setdefault(cause, []).append(line)
    lines = [f"{path}: these layers cannot be read:"]
    for first, *others in list(by_cause.values())[:_MOST_CAUSES]:
        lines.append(f"  {first} (and in {plural(len(others), 'more layer')})" if others else f"  {first}")
    lines.append(
        "Unless it is a typo, write the layer as a function in a file, and give --fork FILE.py; see docs/forks.md."
    )
    return InputError("\n".join(lines) + what_can_be_checked(whole, unreadable))
