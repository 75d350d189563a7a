"""Puts an alignment and its culprit into words, and into steps for the report."""

import math
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

import numpy as np

from conformance.check.compare import compare
from conformance.errors import plural
from conformance.model.locate.alignment import Alignment
from conformance.model.locate.blame import constant_tops
from conformance.model.locate.explain import Culprit
from conformance.model.locate.pairing import output_names
from conformance.model.locate.trace import View
from conformance.model.net import Node, Top
from conformance.results import Mismatch, Step
from conformance.schema.blobs import Array

_MOST_ROWS_SHOWN = 2


def share(step: Step) -> float:
    """Of its tolerance; -1 for a layer that was not compared."""
    if step.error is not None and step.allowed:
        return step.error / step.allowed
    return 0 if step.status == "pass" else -1


def step(alignment: Alignment, node: Node, wrong: Collection[Top] = ()) -> Step:
    """The layer's worst top. `wrong` holds the tops that differ because an earlier layer does."""
    steps = [_top_step(alignment, node, top, wrong) for top in node.tops]
    return max(steps, key=lambda each: (each.status == "downstream", share(each)))


def guilty_step(alignment: Alignment, node: Node, culprit: Culprit) -> Step:
    """The step of a guilty layer. Its numbers are those of the value that the failure reports as the worst."""
    blank = Step(node.name, node.type, node.tops[0].name, "fail", case=node.name)
    found, differs = _differing(alignment, blank, culprit.top, culprit.view), mismatch(alignment, culprit)
    if differs is None or not differs.allowed or not isinstance(differs.share, float):
        return found
    allowed = differs.allowed / (alignment.peaks[culprit.top] or 1.0)
    return replace(found, error=_rounded(differs.share * allowed), allowed=_rounded(allowed))


def _top_step(alignment: Alignment, node: Node, top: Top, wrong: Collection[Top]) -> Step:
    blank = Step(node.name, node.type, top.name, "unmatched")
    if top in wrong:
        view = next((view for view in alignment.unexplained(top) if view.distance < 1), None)
        if view is None and alignment.trace.failure:  # The port has not got this far.
            return blank
        return _differing(alignment, replace(blank, status="downstream"), top, view)
    if match := alignment.matches.get(top):
        error, allowed = (_rounded(size / (alignment.peaks[top] or 1.0)) for size in (match.error, match.allowed))
        snr, clipped = (None if x is None else _rounded(x) for x in (match.snr, match.clipped))
        return Step(node.name, node.type, top.name, "pass", error, allowed, match.view.name, node.name, snr, clipped)
    return blank


def _differing(alignment: Alignment, blank: Step, top: Top, view: View | None) -> Step:
    if view is None:
        return blank
    error = np.abs(alignment.values[top] - alignment.trace.read(view, alignment.values[top].shape)).max(initial=0)
    return replace(blank, error=_rounded(float(error) / (alignment.peaks[top] or 1.0)), matched=view.name)


def _rounded(value: float) -> float | None:
    return float(f"{value:.3g}") if math.isfinite(value) else None


def output_notes(alignment: Alignment) -> Iterator[str]:
    """How the port's outputs were paired with the net's, unless that is plain from their names and shapes."""
    for top, name in alignment.returned.items():
        shape = alignment.trace.tensors[name].shape
        if name != top.name or shape != alignment.values[top].shape:
            pair = f"{top.name!r} {list(top.shape)} is the port's {name!r} {list(shape)}"
            yield f"Caffe's output {pair}, paired by {'name' if name == top.name else 'value'}."
    extra = [name for name in alignment.trace.outputs if name not in alignment.returned.values()]
    if extra and not alignment.wrong_outputs:
        yield f"The port has more outputs than Caffe: {', '.join(extra)}."


def mismatch(alignment: Alignment, culprit: Culprit) -> Mismatch | None:
    if culprit.view is None:
        return None
    top = culprit.top
    _, found = compare("its top", alignment.values[top], alignment.read(top, culprit.view), alignment.tolerance(top))
    return found


def fit_in_words(culprit: Culprit) -> str:
    fit = culprit.fits[0]
    return f"its blob {fit.blob} times {fit.factor:.4g} gives the port's values"


def reasons(alignment: Alignment, culprit: Culprit, guilty: Node, differs: Mismatch | None) -> Iterator[str]:
    """What was seen at the guilty layer. It names neither other layers nor tensors, which are named after them."""
    if differs:
        yield str(differs)
    elif culprit.fits:
        yield "the values agree, but only because one of its blobs has too little effect to show"
    elif culprit.cause:
        yield "the port's values leave the range of its format here"
    else:
        yield _absence(alignment, culprit.top)
    yield from _other_rows(alignment, culprit)
    if len(culprit.group) > 1:
        yield f"the port computes {' + '.join(node.type for node in culprit.group)} as one; this is their result"
    elif differs and culprit.top not in guilty.tops:
        yield f"this is where it first shows: in the blob {culprit.top.name!r}"
    for fit in culprit.fits[1:]:
        owner = "its blob" if fit.node is guilty else f"in the fused layer {fit.node.name}, blob"
        yield f"equally, {owner} {fit.blob} times {fit.factor:.4g} gives the port's values"
    if constants := [
        bottom
        for bottom in guilty.bottoms
        if bottom in constant_tops(alignment.net) and bottom not in alignment.matches
    ]:
        yield f"the port shows no tensor for the constant {constants[0].name!r}, so the fault may lie there too"


def place(alignment: Alignment, node: Node, tensor: str | None) -> str | None:
    """Where the port computes a layer, in the user's names: at its version of the top, or just after the bottom."""
    trace = alignment.trace
    tensor = tensor or _next_tensor(alignment, node)
    return trace.places.get(tensor) if tensor else None


def _next_tensor(alignment: Alignment, node: Node) -> str | None:
    """The first tensor that the port makes of a layer's bottoms and that holds no top."""
    trace = alignment.trace
    sources = [alignment.matches[bottom].view.name for bottom in node.bottoms if bottom in alignment.matches]
    for name, tensor in trace.tensors.items():
        if name not in alignment.explained and tensor.ndim > 1 and any(trace.follows(name, each) for each in sources):
            return name
    return None


def _returned_rows(alignment: Alignment, top: Top) -> Array | None:
    """For a detector's top that is an output, the rows that the port returns in its place, if it returns any such."""
    net, trace, width = alignment.net, alignment.trace, alignment.values[top].shape[-1:]
    if top not in net.outputs or top in net.inputs or not net.maker(top).definition.makes_choices:
        return None
    returned = [trace.tensors[name] for name in output_names(net, top, trace)]
    fitting = [each for each in returned if each.shape[-1:] == width and sum(size != 1 for size in each.shape) <= 2]
    return fitting[0].reshape(-1, *width).astype(np.float32) if len(fitting) == 1 else None


def _other_rows(alignment: Alignment, culprit: Culprit) -> Iterator[str]:
    """The rows of a detector's top that the port lacks, and those that only the port has."""
    top, layer = culprit.top, alignment.net.maker(culprit.top).definition
    if not layer.makes_choices or top not in culprit.wrong:
        return
    theirs = alignment.read(top, culprit.view) if culprit.view else _returned_rows(alignment, top)
    if theirs is None:
        return
    ours, theirs = (rows.reshape(-1, rows.shape[-1]) for rows in (alignment.values[top], theirs))
    missing, extra = _unpaired(ours, theirs, max(1e-4, 8 * alignment.trace.precision.epsilon))
    if not (missing or extra) and len(ours) > 1:
        yield "the port has Caffe's rows, in another order or with small errors"
    if missing:
        yield f"the port lacks {len(missing)} of Caffe's rows: {_rows_in_words(ours, missing)}"
    if extra:
        yield f"Caffe lacks {len(extra)} of the port's rows: {_rows_in_words(theirs, extra)}"


def _unpaired(ours: Array, theirs: Array, closeness: float) -> tuple[list[int], list[int]]:
    """The indices of the rows in each that have no close row of their own in the other."""
    missing, is_free = [], np.ones(len(theirs), bool)
    for index, row in enumerate(ours):
        close = np.flatnonzero(is_free & np.isclose(theirs, row, closeness, closeness).all(axis=1))
        if close.size:
            is_free[close[np.abs(theirs[close] - row).max(axis=1).argmin()]] = False
        else:
            missing.append(index)
    return missing, np.flatnonzero(is_free).tolist()


def _rows_in_words(rows: Array, indices: Sequence[int]) -> str:
    shown = [f"row {i} [{', '.join(f'{value:.4g}' for value in rows[i])}]" for i in indices[:_MOST_ROWS_SHOWN]]
    return ", ".join(shown) + (", ..." if len(indices) > len(shown) else "")


def _absence(alignment: Alignment, top: Top) -> str:
    """Why the port has no version of a top to compare."""
    trace, shape = alignment.trace, list(alignment.values[top].shape)
    if (rows := _returned_rows(alignment, top)) is not None:
        count = plural(shape[alignment.net.maker(top).definition.rows_axis], "row")
        return f"its top has {count}, and the port returns {len(rows)}"
    if top in alignment.net.outputs and (top in alignment.matches or not alignment.near(top)):
        shapes = " and ".join(str(list(trace.tensors[name].shape)) for name in output_names(alignment.net, top, trace))
        found = f"what the port returns, of shape {shapes}, is something else" if shapes else "the port lacks it"
        return f"its top of shape {shape} is an output, and {found}"
    if alignment.near(top):
        return f"no tensor of the port has the values of its top, of shape {shape}: the layer is wrong or dropped"
    if name := _next_tensor(alignment, alignment.net.maker(top)):
        return f"its top has the shape {shape}, and from its bottom the port makes {list(trace.tensors[name].shape)}"
    return f"its top has the shape {shape}, and the port has no such tensor"
