"""From a case to the call that a backend is given."""

import hashlib
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from conformance.cases.case import Case
from conformance.cases.rules import find_rule
from conformance.cases.tensors import MAX_VALUES, Recipe, seeded_blobs
from conformance.errors import InputError, Rejected, Undefined
from conformance.layers.definition import CHECKED, Call, Definition, GpuOnly, Unrunnable
from conformance.results import CheckName, Profile, profile_includes
from conformance.schema.blobs import Array

# Rejections that are more often a slip in the case than its point, so the case must say that it means them.
_SLIPS = {
    "layer.revision": "add `revision: master`",
    "layer.blob-shapes": "correct the blobs",
    "layer.source-file": "correct the file",
}


@dataclass(frozen=True)
class PreparedCase:
    """A case with its values made.

    `rejection` is set if Caffe refuses the call, or the case says so. `may_refuse` is set if some build of Caffe
    accepts what another refuses. A port is then free to refuse it, but if it answers, it is held to the build that
    accepts it. With both set, that build has no answer that could be compared.
    """

    case: Case
    call: Call
    rejection: Rejected | None = None
    may_refuse: bool = False

    @cached_property
    def size(self) -> int:
        return sum(tensor.size for tensor in (*self.call.bottoms, *self.call.blobs))

    @cached_property
    def checks(self) -> tuple[CheckName, ...]:
        if self.rejection:
            return ("reject",)
        # A check in which the case turns off every comparison could not fail, so it is left out.
        checks: list[CheckName] = []
        if self.compared("forward") or not self.call.definition.top_count:
            checks.append("forward")
        if self.compared("backward"):
            checks.append("backward")
        return tuple(checks)

    def narrowest_profile(self, check: CheckName) -> Profile:
        """The first of inference, training and strict that holds a check."""
        rules = filter(None, map(find_rule, self.rules_in_play[check]))
        if check == "reject" or any(rule.level == "edge" for rule in rules):
            return "strict"
        if check == "backward" or self.is_training:
            return "training"
        return "inference"

    def checks_under(self, profile: Profile) -> tuple[CheckName, ...]:
        if profile == "strict":
            return self.checks
        return tuple(check for check in self.checks if profile_includes(profile, self.narrowest_profile(check)))

    @property
    def is_training(self) -> bool:
        """Whether the net or the layer itself is in the phase TRAIN."""
        return "TRAIN" in (self.call.phase, self.call.definition.phase)

    def computed(self, check: str) -> list[tuple[str, int]]:
        """The tensors of a check, as (output, index)."""
        if check == "backward" and self.call.top_diffs is None:
            return []
        return [(output, i) for output in CHECKED[check] for i in self.call.definition.output_indices(output)]

    def compared(self, check: str) -> list[tuple[str, int]]:
        """The same, less those that the case sets to null."""
        nulls = {(output, i) for output, given in self.case.expect.items() for i, x in enumerate(given) if x is None}
        return [key for key in self.computed(check) if key not in nulls]

    def shown(self, check: str) -> list[tuple[str, int]]:
        """Those of the compared tensors that a reader is shown as Caffe's answer: all but blobs that never change."""
        return [key for key in self.compared(check) if key[0] != "blobs" or self.call.definition.updates_blobs]

    @cached_property
    def rules_in_play(self) -> dict[str, tuple[str, ...]]:
        """For each check, the rules that could make it fail: first those that the case cites, then the rest."""
        if self.rejection:
            return {"reject": (self.rejection.rule,) if self.rejection.rule else self.case.rules}
        layer = self.call.definition
        with np.errstate(all="ignore"):
            found = [layer.rule_id(name) for name in (*layer.rules_in_play(self.call), "backward", "forward")]
        ids = dict.fromkeys([*(cited for cited in self.case.rules if cited in found), *found])
        rules = [rule for rule_id in ids if (rule := find_rule(rule_id))]
        return {check: tuple(r.id for r in rules if r.check in (None, check)) for check in self.checks}

    def earlier_call(self) -> Call | None:
        """The call that comes first, if the case has `after`: the same layer on those bottoms and other weights."""
        case = self.case
        if case.after is None:
            return None
        earlier = replace(case, id=f"{case.id}/after", bottoms=case.after, blobs=None, top_diffs=None, expect={})
        prepared = _prepare_under(earlier, self.call.revision)
        if prepared.rejection:
            raise case.error(f"Caffe rejects the bottoms under `after`: {prepared.rejection}")
        return prepared.call

    def digest(self) -> str:
        """A hash of everything that Caffe's answer depends on."""
        call = self.call
        groups = [call.bottoms, call.blobs, call.top_diffs or ()]
        outline = (call.top_count, call.phase, [[tensor.shape for tensor in group] for group in groups])
        if not self.rejection:
            groups.append(call.definition.file_values)
        digest = hashlib.sha256(self.case.layer + repr(outline).encode())
        for tensor in (tensor for group in groups for tensor in group):
            digest.update(np.ascontiguousarray(tensor, "<f4").data)
        return digest.hexdigest()[:16]


def _make(case: Case, role: str, recipes: Sequence[Recipe]) -> list[Array]:
    return [recipe.make(f"{case.id}/{role}/{i}") for i, recipe in enumerate(recipes)]


def prepare(case: Case, revision: str) -> PreparedCase:
    """Make the case's values. Raises `InputError` if it has no defined answer or contradicts itself."""
    prepared = _prepare_under(case, revision)
    rejection = prepared.rejection
    if rejection and rejection.rule in _SLIPS and not case.expects_rejection:
        raise case.error(f"{rejection}; {_SLIPS[rejection.rule]}, or write `expect: rejected`")
    if not (rejection and rejection.rule):
        return prepared
    try:
        other = _prepare_under(replace(case, expects_rejection=False), "master" if revision == "1.0" else "1.0")
    except InputError:  # The other revision has no answer either.
        return prepared
    return prepared if other.rejection else replace(other, may_refuse=True)


def _prepare_under(case: Case, revision: str) -> PreparedCase:
    layer = case.message()
    bottoms, blobs = _make(case, "bottoms", case.bottoms), _make(case, "blobs", case.blobs or ())
    call = Call(layer, bottoms, blobs, case.top_count, None, case.phase, revision)
    definition = None
    try:
        definition = case.kind(layer, [bottom.shape for bottom in bottoms], case.top_count, case.phase, revision)
        for shapes in (definition.top_shapes, definition.blob_shapes):
            if sum(map(math.prod, shapes)) > MAX_VALUES:
                raise case.error(f"the layer's tops or blobs exceed the limit of {MAX_VALUES:,} values")
        if case.blobs is None:
            call = replace(call, blobs=seeded_blobs(definition, case.id))
        definition.check_blob_shapes([blob.shape for blob in call.blobs])
        with np.errstate(all="ignore"):
            definition.check_values(call)
    except Rejected as rejection:
        if case.expect:
            raise case.error(f"it expects values, but Caffe rejects it: {rejection}") from None
        return PreparedCase(case, call, rejection)
    except Undefined as reason:
        builds_differ = isinstance(reason, GpuOnly) or (definition is not None and definition.needs_cudnn)
        if case.expects_rejection and (builds_differ or isinstance(reason, Unrunnable)):
            return PreparedCase(case, call, Rejected(str(reason)), may_refuse=builds_differ)
        raise case.error(f"Caffe's answer is undefined: {reason}") from None
    if case.expects_rejection and not definition.needs_cudnn:
        return PreparedCase(case, call, Rejected("the case says so, although the layer's definition accepts it"))

    call = replace(call, top_diffs=_top_diffs(case, call, definition))
    call.adopt(definition)
    prepared = PreparedCase(case, call, may_refuse=definition.needs_cudnn)
    _check_expect(prepared)
    return prepared


def _top_diffs(case: Case, call: Call, layer: Definition) -> list[Array] | None:
    if not layer.has_backward and layer.tops_follow_values:
        return None
    shapes = layer.top_shapes_for(call)
    given = None if case.top_diffs is None else [recipe.shape for recipe in case.top_diffs]
    if given is not None and given != shapes:
        raise case.error(f"top_diffs must have the shapes of the tops, {shapes}, not {given}")
    if case.forward_only or not (layer.gradient_bottoms or layer.gradient_blobs):
        return None
    weights = [layer.loss_weight(i) for i in range(len(shapes))]
    defaults = [Recipe(shape) if w is None else Recipe(shape, "fill", w) for shape, w in zip(shapes, weights)]
    diffs = _make(case, "top_diffs", case.top_diffs or defaults)
    with np.errstate(all="ignore"):
        return diffs if layer.gradient_is_defined(replace(call, top_diffs=diffs)) else None


def _check_expect(prepared: PreparedCase) -> None:
    """Refuse expectations that would never be compared with anything."""
    case, layer = prepared.case, prepared.call.definition
    if not case.expect:
        return
    if layer.is_random and any(any(recipes) for recipes in case.expect.values()):
        raise case.error("it expects values, but Caffe's are random; leave them out, and their properties are checked")
    for output, recipes in case.expect.items():
        if len(recipes) > (length := layer.output_length(output)):
            raise case.error(f"expect lists {len(recipes)} {output}, but the layer has {length}")
        computed = set(layer.output_indices(output))
        for i, recipe in enumerate(recipes):
            if recipe and i not in computed and recipe.make("").any():
                raise case.error(f"Caffe has no gradient to compare with {output}[{i}]; write null there")
    if not prepared.checks:
        raise case.error("expect sets every tensor to null, so nothing would be checked")
