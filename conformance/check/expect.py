"""What a backend should answer: from the case, from Caffe's recording, or from the golden."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from conformance.backends.registry import golden, golden_like
from conformance.cases.recording import Answer, read_recording, recording_path, sample
from conformance.check.compare import tolerance_shares
from conformance.check.prepare import PreparedCase
from conformance.errors import Rejected, Undefined, Unsupported
from conformance.layers.definition import OUTPUTS, Call, Outputs
from conformance.layers.tolerance import PRECISIONS, Precision, Rounding, Tolerance, largest
from conformance.schema.blobs import Array

Key = tuple[str, int]  # Such as ("tops", 0).
GOLDEN = "the NumPy golden"


@dataclass(frozen=True)
class Expectation:
    """Caffe's answer to a call. What the case itself states takes the place of it in comparisons."""

    call: Call
    answer: Outputs
    origin: str
    stated: dict[Key, Array]

    def tensor(self, key: Key) -> Array:
        return self.stated[key] if key in self.stated else tensor_at(self.answer, key)

    def rounding(self, key: Key) -> Rounding:
        if key[0] == "blobs" and not self.call.definition.updates_blobs:
            return Rounding()
        with np.errstate(all="ignore"):
            return self.call.definition.rounding(self.call, self.answer, *key)

    def tolerance(self, key: Key, precision: Precision = PRECISIONS["float32"]) -> Tolerance:
        own = tensor_at(self.answer, key)
        misshapen = self.tensor(key).shape != own.shape  # The case states another shape than Caffe's.
        return Tolerance.of(Rounding() if misshapen else self.rounding(key), precision, own)

    def distance(self, key: Key, other: Array) -> float:
        """The share of the float32 tolerance that another tensor uses against Caffe's."""
        own = tensor_at(self.answer, key)
        if own.shape != other.shape:
            return np.inf
        return float(tolerance_shares(own, other, self.tolerance(key)).max(initial=0))


def nearest_tops(call: Call, theirs: Sequence[Array], slack: float = 0.0) -> Expectation | None:
    """For a layer that `makes_choices`, the other answer within Caffe's rounding that is nearest to a port's tops.

    It is None if the port's tops give no reason to depart from the golden's own.
    """
    own = from_golden(call, f"{GOLDEN}, with ties and near misses decided as the port decides them")
    tops = golden_like(call, theirs, slack)
    if all(np.array_equal(one, other, equal_nan=True) for one, other in zip(tops, own.answer.tops)):
        return None
    return replace(own, answer=replace(own.answer, tops=tops))


def with_same_draw(expected: Expectation, theirs: Outputs) -> Expectation:
    """For a random call, Caffe's answer if it had drawn what a port did. Tops of other shapes show no draw."""
    if [top.shape for top in theirs.tops] != expected.call.definition.top_shapes:
        return expected
    return from_golden(expected.call.with_drawn(theirs), expected.origin)


def tensor_at(outputs: Outputs, key: Key) -> Array:
    tensor: Array = getattr(outputs, key[0])[key[1]]
    return tensor


def from_golden(call: Call, origin: str = GOLDEN) -> Expectation:
    answer = golden(call)
    return Expectation(call, replace(answer, blobs=answer.blobs or call.blobs), origin, {})


def find_recording(prepared: PreparedCase) -> Answer | None:
    """Caffe's recorded answer to the case, if there is one. A stale one is an error."""
    case, revision = prepared.case, prepared.call.revision
    if case.path is None:
        return None
    path, definition = recording_path(case.path), case.kind
    answers = read_recording(path)

    def recorded(under: str) -> Answer | None:
        """One build's refusal says nothing about the values that the other builds compute."""
        found = answers.get((under, case.id))
        return None if found and found.rejection and prepared.may_refuse else found

    answer = recorded(revision)
    if answer is None and not (definition.differs_on_master or definition.master_only):
        answer = recorded("1.0")
        if answer and bool(answer.rejection) != bool(prepared.rejection):  # Master moved a few of the checks.
            return None
    if answer and answer.digest != prepared.digest():
        raise case.error(f"its recording in {path} is stale, as the case has changed; run `conformance record`")
    return answer


def expectation(prepared: PreparedCase) -> Expectation:
    """What an accepted case should give."""
    recorded = find_recording(prepared)
    if prepared.call.definition.is_random and not (recorded and recorded.rejection):
        confirmed = f", which a draw of Caffe {recorded.build} had too" if recorded else ""
        return from_golden(prepared.call, f"the properties of Caffe's random draws{confirmed}")
    found = _from_recording(prepared, recorded) if recorded else from_golden(prepared.call)
    stated = {
        (output, i): recipe.make(f"{prepared.case.id}/expect/{output}/{i}")
        for output, recipes in prepared.case.expect.items()
        for i, recipe in enumerate(recipes)
        if recipe
    }
    return replace(found, stated=stated) if stated else found


def expectation_for(prepared: PreparedCase, precision: Precision, backward: bool) -> Expectation:
    """The same for a backend of some precision. Its `call` is what that backend is given. Raises `Unsupported`."""
    expected = expectation(prepared)
    if not backward:
        expected = replace(expected, call=expected.call.without_backward())
    return _narrowed(expected, precision) if precision.is_narrow else expected


def _from_recording(prepared: PreparedCase, recorded: Answer) -> Expectation:
    call, origin = prepared.call, f"a recording of Caffe {recorded.build}"
    whole = {key: tensor.values for key, tensor in recorded.tensors.items() if tensor.kind == "whole"}
    if recorded.rejection:
        raise prepared.case.error(f"the layer's definition accepts it, but {origin} rejects it")
    held = None
    if len(whole) < len(recorded.tensors):
        held = from_golden(call, f"{GOLDEN}, held to {origin}")
        _hold(prepared, held, recorded)

    def tensors(output: str) -> list[Any]:
        """What was not recorded whole is the golden's, an unchanged blob, or a gradient that does not exist."""
        rest = getattr(held.answer, output) if held else call.blobs if output == "blobs" else None
        return [whole.get((output, i), rest[i] if rest else None) for i in range(call.definition.output_length(output))]

    answer = Outputs(**{output: tensors(output) for output in OUTPUTS})
    return Expectation(call, answer, held.origin if held else origin, {})


def _hold(prepared: PreparedCase, held: Expectation, recorded: Answer) -> None:
    """The golden answers for a large tensor only while it agrees with the recorded sample."""
    for key, tensor in recorded.tensors.items():
        if tensor.kind == "sample":
            own, tolerance = held.tensor(key), held.tolerance(key)
            sampled = Tolerance(tolerance.rtol, sample(np.broadcast_to(tolerance.atol, own.shape)))
            if own.shape != tensor.shape or tolerance_shares(sample(own), tensor.values, sampled).max() > 1:
                raise prepared.case.error(f"the golden disagrees with Caffe's recording of {key[0]}[{key[1]}]")


def _narrowed(expected: Expectation, precision: Precision) -> Expectation:
    """The same for a 16-bit backend, which is not to blame for rounding its inputs.

    They are rounded first, and the golden answers for those. Raises `Unsupported` if the call does not fit.
    """
    call = expected.call

    def rounded(tensor: Array) -> Array:
        if largest(tensor) > precision.largest:
            raise Unsupported(f"the case has values beyond the range of {precision.name}")
        return precision.round(tensor)

    labels = call.definition.label_bottoms
    call = replace(
        call,
        bottoms=[bottom if i in labels else rounded(bottom) for i, bottom in enumerate(call.bottoms)],
        blobs=[rounded(blob) for blob in call.blobs],
        top_diffs=call.top_diffs and [rounded(diff) for diff in call.top_diffs],
    )
    try:
        with np.errstate(all="ignore"):
            if call.top_diffs is not None and not call.definition.gradient_is_defined(call):
                raise Undefined("it has no gradient")
        found = from_golden(call, f"{GOLDEN}, on inputs rounded to {precision.name}")
    except (Rejected, Undefined) as reason:
        raise Unsupported(f"Caffe has no answer to the case once rounded to {precision.name}: {reason}") from None
    for tensor in (x for output in OUTPUTS for x in getattr(found.answer, output) or () if x is not None):
        rounded(tensor)
    # A case that states something other than Caffe's answer keeps its word.
    stated = {
        key: tensor
        for key, tensor in expected.stated.items()
        if getattr(expected.answer, key[0]) and tensor_at(expected.answer, key) is not None
        if expected.distance(key, tensor) > 1
    }
    return replace(found, stated=stated)
