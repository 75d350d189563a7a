"""Where a net can be read in more than one way although each of its layers has been read."""

from collections.abc import Sequence
from contextlib import suppress

from conformance.errors import Rejected
from conformance.layers.fork import Fork, installed_forks
from conformance.layers.lookup import kind_of, readings
from conformance.schema import Message


def forks_that_differ(layers: Sequence[Message], named: Sequence[Fork]) -> list[Fork]:
    """The forks that have changed one of the forks' layers in a net in a way that its fields need not show."""
    kinds = {kind for kind in map(kind_of, layers) if kind.fork and kind.fork not in named}
    forks = [other.fork for kind in kinds for other in readings(kind.type_name()) if other.based_on is kind]
    return sorted({fork for fork in forks if fork}, key=lambda fork: fork.name)


def reread(layers: list[Message], named: Sequence[Fork]) -> tuple[list[Message], list[str]]:
    """The layers as the named forks read the net, and a note on each other fork that would read it differently."""
    notes = []
    for fork in dict.fromkeys([*named, *installed_forks()]):
        if fork.reread is None:
            continue
        if fork in named:
            layers = fork.reread(layers)
            notes.append(f"The net is read {fork.describe()}.")
            continue
        with suppress(Rejected):  # Then it is no net of that fork.
            changed = [old for old, new in zip(layers, fork.reread(layers)) if new is not old]
            if changed:
                example = f"the {changed[0].type} layer {changed[0].name!r}"
                notes.append(
                    f"The net is read as BVLC Caffe reads it. The fork {fork.name} ({fork.repository}) loads the same "
                    f"file and computes something else, first in {example}. "
                    f"If the model is from there, give --fork {fork.name}."
                )
    return layers, notes
