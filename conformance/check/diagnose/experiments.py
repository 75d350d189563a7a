"""Asks a backend again about a failure that nothing explains, and reports only what it then does."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from conformance.cases.case import Case
from conformance.cases.tensors import literal
from conformance.check.diagnose.asking import Host
from conformance.check.judge import Terms
from conformance.check.prepare import prepare
from conformance.errors import InputError
from conformance.layers.definition import Call
from conformance.results import Result
from conformance.schema import copy_layer

_REPEATS = 3
_EVERY_SIZE_UP_TO = 20  # A lost remainder comes and goes with the size, so the small sizes are all tried.
_MOST_VALUES = 1 << 22  # A larger case takes too long to ask many times.


def repeat(host: Host, case: Case, failure: Result, terms: Terms, is_fresh: bool) -> str | None:
    """What a failure depends on besides its inputs, or None if it comes back the same every time.

    `is_fresh` says that the backend's process has not computed this layer before.
    """
    alone = replace(case, after=None)
    again = [_check(host, alone, failure, terms) for _ in range(_REPEATS)]
    answers = [result and (result.status, result.message) for result in again]
    passes = [result is not None and result.status == "pass" for result in again]
    place = "in a fresh process" if is_fresh else "when it is asked again"
    if all(passes):
        return f"It passes {place}, so its answer depends on what it was asked before, or on chance."
    if passes[0] and is_fresh and len(set(answers[1:])) == 1:
        return "It passes once in a fresh process and fails when asked again, so it keeps something between calls."
    if len(set(answers)) > 1:
        return f"Its answer is not repeatable: {_REPEATS} calls with the same inputs gave different ones."
    return None


def where_it_starts(host: Host, case: Case, failure: Result, terms: Terms) -> Iterator[str]:
    """For each size of a case, the least at which it fails while the others stay, if it passes just below."""
    if failure.size > _MOST_VALUES:
        return
    call = prepare(case, terms.revision).call
    for words, size, resize in _sizes(call):

        def status(smaller: int, resize: Callable[[int], Call] = resize) -> str | None:
            variant = _as_case(case, resize(smaller), terms.revision)
            result = variant and _check(host, variant, failure, terms)
            return result.status if result else None

        passing, failing = _first_failing(status, size, failure.status)
        if passing:
            yield f"With the rest unchanged, it passes where {words} is {passing} and fails where it is {failing}."


def _first_failing(status: Callable[[int], str | None], size: int, failure: str) -> tuple[int, int]:
    """The first size that fails, after the last one before it that passes. That is 0 if none does."""
    passing, failing = 0, size
    for smaller in range(1, min(size, _EVERY_SIZE_UP_TO + 1)):
        outcome = status(smaller)
        if outcome == failure:
            return passing, smaller
        if outcome == "pass":
            passing = smaller
    low = min(size - 1, _EVERY_SIZE_UP_TO)
    while failing - low > 1:
        middle = (low + failing) // 2
        outcome = status(middle)
        if outcome == failure:
            failing = middle
        else:
            low = middle
            passing = middle if outcome == "pass" else passing
    return passing, failing


def _sizes(call: Call) -> Iterator[tuple[str, int, Callable[[int], Call]]]:
    """Each size of a call: in words, its value, and a function that makes the call with a smaller one."""
    first = call.bottoms[0] if call.bottoms else np.zeros(())
    for axis, size in enumerate(first.shape):
        name = ("the batch", "the number of channels", "the height", "the width")[axis] if first.ndim == 4 else None
        yield name or f"the size of axis {axis}", size, partial(_cut, call, axis)
    for field, param in call.layer.ListFields():
        if outputs := getattr(param, "num_output", 0):
            yield "num_output", outputs, partial(_with_outputs, call, field.name)
    if len(call.bottoms) > 3:
        yield "the number of bottoms", len(call.bottoms), lambda smaller: replace(call, bottoms=call.bottoms[:smaller])


def _cut(call: Call, axis: int, size: int) -> Call:
    """The call with one axis of its first bottom cut short, and the matching axis of the others with it."""
    first, layer, bottoms = call.bottoms[0], call.definition, []
    for index, bottom in enumerate(call.bottoms):
        own_axis = axis - 1 if bottom.ndim < first.ndim and axis > 0 else axis  # Labels lack the axis of the classes.
        is_classes = index in layer.label_bottoms and axis == getattr(layer, "axis", 1) and index > 0
        if is_classes:
            bottom = np.where(bottom < first.shape[axis], np.minimum(bottom, size - 1), bottom)
        elif own_axis < bottom.ndim and bottom.shape[own_axis] == first.shape[axis]:
            bottom = bottom.take(range(size), own_axis)
        bottoms.append(bottom)
    return replace(call, bottoms=bottoms)


def _with_outputs(call: Call, field: str, count: int) -> Call:
    layer = copy_layer(call.layer)
    getattr(layer, field).num_output = count
    return replace(call, layer=layer)


def _as_case(case: Case, call: Call, revision: str) -> Case | None:
    """A changed call as a case with seeded weights, which the golden answers. None if Caffe has no answer to it."""
    layer, bottoms = call.layer.SerializeToString(), tuple(map(literal, call.bottoms))
    variant = replace(case, layer=layer, bottoms=bottoms, blobs=None, top_diffs=None, expect={}, after=None, path=None)
    try:
        return None if prepare(variant, revision).rejection else variant
    except InputError:
        return None


def _check(host: Host, case: Case, failure: Result, terms: Terms) -> Result | None:
    [outcome] = host.judge([case], terms)
    return next((result for result in outcome.results if result.check == failure.check), None)
