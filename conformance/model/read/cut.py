"""Cuts a net by the names of its blobs, so that a layer which cannot be computed blocks only what needs it."""

import shlex
from collections.abc import Collection, Sequence

from conformance.layers.lookup import kind_of
from conformance.schema import Message

_MOST_NAMED = 12


def needed_for(layers: Sequence[Message], outputs: Sequence[str], unreadable: Collection[int]) -> list[Message]:
    """The layers that some blobs depend on, and those that may overwrite them in place under another name.

    `unreadable` holds the `id` of each layer that has no definition.
    """
    memory: dict[str, str] = {}  # For a blob, the first one whose memory it may share.
    for layer in layers:
        if id(layer) not in unreadable and len(layer.bottom) == 1 and kind_of(layer).may_alias_bottom(layer):
            memory |= dict.fromkeys(layer.top, memory.get(layer.bottom[0], layer.bottom[0]))
    needed, needed_memory, kept = set(outputs), {memory.get(name, name) for name in outputs}, []
    for layer in reversed(layers):
        overwrites_needed = any(memory.get(name) in needed_memory for name in layer.top if name in layer.bottom)
        if overwrites_needed or needed.intersection(layer.top or [layer.name]):
            kept.append(layer)
            needed.update(layer.bottom)
            needed_memory.update(memory.get(name, name) for name in layer.bottom)
    return kept[::-1]


def what_can_be_checked(layers: Sequence[Message], blocked: Collection[int]) -> str:
    """A sentence that names the last blobs which need none of the layers with these ids, if there are any."""
    lost: set[str] = set()
    last: dict[str, list[str]] = {}  # Each blob that no layer which can be computed reads, with its layer's bottoms.
    made: set[str] = set()
    for layer in layers:
        if id(layer) in blocked or lost.intersection(layer.bottom):
            lost.update(layer.top)
            for name in layer.top:  # If it works in place, the blob goes, and what that was made from takes its place.
                last |= {bottom: [] for bottom in last.pop(name, ()) if bottom in made and bottom not in lost}
            continue
        sources: list[str] = []
        for name in layer.bottom:
            sources += last.get(name, []) if name in layer.top else [name]
        for name in layer.bottom:
            last.pop(name, None)
        last |= dict.fromkeys(layer.top, sources)
        made.update(layer.top)
    if not last:
        return ""
    options = " ".join(f"--output {shlex.quote(name)}" for name in list(last)[-_MOST_NAMED:])
    return f"\nThe net can still be checked as far as these blobs: {options}"
