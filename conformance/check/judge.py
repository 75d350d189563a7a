"""Runs one case on one backend, and turns what happens into results."""

import copy
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from conformance.backends.backend import Backend
from conformance.check.call import Fault, call_backend
from conformance.check.chance import broken_properties
from conformance.check.compare import bias, compare
from conformance.check.evidence import excerpt
from conformance.check.expect import (
    Expectation,
    expectation,
    expectation_for,
    find_recording,
    nearest_tops,
    with_same_draw,
)
from conformance.check.prepare import PreparedCase
from conformance.errors import Unsupported
from conformance.layers.definition import CHECKED, Call, Outputs
from conformance.layers.tolerance import PRECISIONS, Precision
from conformance.results import CaseInfo, CheckName, Profile, Result
from conformance.schema import copy_layer
from conformance.schema.convert import to_prototxt

Fields = dict[str, Any]  # Some of a `Result`'s.
SMALL_CASE = 2000  # In input values. The diagnosis tries every mistake on such cases, which takes no time.
SMALL_RANDOM_CASE = 1 << 18  # A rate or a distribution shows only in many values.


@dataclass(frozen=True)
class CaseResults:
    """The results of one case on one backend. There are none if all its checks are outside the profile."""

    case: str
    results: tuple[Result, ...] = ()
    info: CaseInfo | None = None  # There if any result is a failure.
    lost_device: bool = False  # The backend's process is of no use for later cases.
    answer: Outputs | None = None  # What the backend returned, if it is wrong and the terms keep it.


@dataclass(frozen=True)
class Terms:
    """How cases are to be run."""

    revision: str = "1.0"
    profile: Profile = "strict"
    keep_answers_up_to: float = SMALL_CASE  # To cases of at most this size, wrong answers are returned whole.


def judge(prepared: PreparedCase, backend: Backend, name: str, terms: Terms) -> CaseResults:
    """Run the checks of a case that the profile holds. `name` is the backend's in the results."""
    profile = terms.profile
    checks = prepared.checks_under(profile)
    if not checks:
        return CaseResults(prepared.case.id)
    if prepared.rejection:
        return _judge_rejection(prepared, backend, name)
    precision = PRECISIONS[backend.precision]
    try:
        expected = expectation_for(prepared, precision, backward="backward" in checks)
    except Unsupported as reason:
        return faulted(prepared, name, profile, Fault("unsupported", str(reason)))

    call = expected.call
    if earlier := prepared.earlier_call():  # Its answer does not matter, only what the backend keeps of it.
        call_backend(backend, earlier if call.top_diffs is not None else earlier.without_backward())
    answer = forward = call_backend(backend, call)
    if isinstance(answer, Fault) and (answer.raised or answer.status == "unsupported") and len(checks) == 2:
        forward = call_backend(backend, call.without_backward())  # The fault may lie in the backward pass alone.
    found: dict[CheckName, Fields] = {}
    for check in checks:
        outputs = forward if check == "forward" else answer
        if not isinstance(outputs, Fault):
            found[check] = _compare_check(prepared, check, expected, outputs, precision)
            if found[check]["status"] == "fail" and check == "forward":
                found[check] = _with_other_choices(prepared, expected, outputs, precision) or found[check]
        elif outputs.refused and prepared.may_refuse and outputs is forward:
            message = f"it refuses this, as some builds of Caffe do: {outputs.message}"
            found[check] = _fault_fields(Fault("unsupported", message))
        else:
            found[check] = _fault_fields(outputs) | _caffes_answer(prepared, check, expected, outputs)
    _mark_missing_training(prepared, backend, call, found, required=profile == "training")
    lost_device = any(isinstance(each, Fault) and each.lost_device for each in (answer, forward))
    outcome = _case_results(prepared, name, found, call, lost_device)
    kept_size = max(terms.keep_answers_up_to, SMALL_RANDOM_CASE if call.definition.is_random else 0)
    if outcome.info and prepared.size <= kept_size and isinstance(forward, Outputs):
        return replace(outcome, answer=copy.deepcopy(forward))  # A backend may use its buffers again.
    return outcome


def faulted(prepared: PreparedCase, name: str, profile: Profile, fault: Fault) -> CaseResults:
    """The results when one fault, such as the death of the worker, takes all the checks of a case."""
    found = {check: _fault_fields(fault) for check in prepared.checks_under(profile)}
    if fault.status == "unsupported":
        return _case_results(prepared, name, found, prepared.call)
    if prepared.rejection:
        found["reject"] |= _caffes_rejection(prepared, fault)
    elif prepared.size <= SMALL_CASE:  # On a larger one, the golden itself may be what ran out of time or memory.
        expected = expectation(prepared)
        for check, fields in found.items():
            fields |= _caffes_answer(prepared, check, expected, fault)
    return _case_results(prepared, name, found, prepared.call)


def _caffes_answer(prepared: PreparedCase, check: CheckName, expected: Expectation, fault: Fault) -> Fields:
    """The fields that show what a backend should have returned where it returned nothing."""
    if fault.status == "unsupported":
        return {}
    answer = tuple(excerpt(f"{output}[{i}]", expected.tensor((output, i))) for output, i in prepared.shown(check)[:4])
    return {"caffes_answer": answer, "origin": _origin(prepared, expected, prepared.compared(check))}


def _caffes_rejection(prepared: PreparedCase, fault: Fault) -> Fields:
    """The same where the backend should have refused, and broke down instead."""
    if fault.status == "unsupported":
        return {}
    return {"message": f"{fault.message}\nCaffe rejects this: {prepared.rejection}"}


def _fault_fields(fault: Fault) -> Fields:
    """Only a refusal says anything about Caffe's rules."""
    fields: Fields = {"status": fault.status, "message": fault.message}
    return fields if fault.refused else fields | {"rules": ()}


def _case_results(
    prepared: PreparedCase, name: str, found: dict[CheckName, Fields], call: Call, lost_device: bool = False
) -> CaseResults:
    """`call` is what the backend was given, whose inputs are shown with a failure."""
    case, results = prepared.case, []
    override = vars(case.tolerance) if case.tolerance else None
    for check, fields in found.items():
        rules = prepared.rules_in_play[check]
        cited = next((rule for rule in case.rules if rule in rules), None)
        usual: Fields = {
            "rules": rules,
            "cited": cited,
            "tolerance": override,
            "profile": prepared.narrowest_profile(check),
        }
        results.append(Result(case.id, name, check, layer=case.type, size=prepared.size, **usual | fields))
    if not any(result.failure for result in results):
        return CaseResults(case.id, tuple(results))
    groups = {"bottoms": call.bottoms, "blobs": call.blobs, "top_diffs": call.top_diffs or ()}
    inputs = tuple(excerpt(f"{role}[{i}]", x) for role, group in groups.items() for i, x in enumerate(group[:8]))
    place = f"{case.path.name}:{case.line}" if case.path else ""
    info = CaseInfo(to_prototxt(call.layer), case.why, call.phase, place, inputs)
    return CaseResults(case.id, tuple(results), info, lost_device)


def _judge_rejection(prepared: PreparedCase, backend: Backend, name: str) -> CaseResults:
    if prepared.may_refuse:
        message = f"some builds of Caffe accept this, but have no answer to compare: {prepared.rejection}"
        return faulted(prepared, name, "strict", Fault("unsupported", message))
    recorded = find_recording(prepared)
    if recorded and recorded.rejection:
        origin = f"a recording of Caffe {recorded.build}"
    elif prepared.case.expects_rejection and not recorded:
        origin = "the case file"
    else:
        origin = "the layer's definition"
    answer = call_backend(backend, prepared.call)
    if not isinstance(answer, Fault):
        fields = {"status": "fail", "message": f"the backend answered, but Caffe rejects this: {prepared.rejection}"}
    elif answer.refused:
        fields = {"status": "pass", "message": answer.message}
    else:
        fields = _fault_fields(answer) | _caffes_rejection(prepared, answer)
    lost_device = isinstance(answer, Fault) and answer.lost_device
    return _case_results(prepared, name, {"reject": fields | {"origin": origin}}, prepared.call, lost_device)


def _mark_missing_training(
    prepared: PreparedCase, backend: Backend, call: Call, found: dict[CheckName, Fields], required: bool
) -> None:
    """Mark the checks that are unsupported only because they need gradients or TRAIN, and fail them if `required`.

    A layer or a setting that the backend lacks altogether is not marked: it stays merely unsupported.
    """
    forward = found.get("forward", {}).get("status")
    for check, fields in found.items():
        if fields["status"] != "unsupported" or prepared.narrowest_profile(check) != "training":
            continue
        if check == "backward" and forward == "pass":
            fields["lacks"] = "gradients"
        elif check == "forward" and prepared.is_training and _answers_in_test(backend, call):
            fields["lacks"] = "TRAIN"
        else:
            continue
        if required:
            fields["status"] = "fail"
            fields["message"] = f"the profile training requires {fields['lacks']}: {fields['message']}"


def _answers_in_test(backend: Backend, call: Call) -> bool:
    layer = copy_layer(call.layer)
    layer.ClearField("phase")
    return isinstance(call_backend(backend, replace(call, layer=layer, phase="TEST", top_diffs=None)), Outputs)


def _compare_check(
    prepared: PreparedCase, check: CheckName, expected: Expectation, outputs: Outputs, precision: Precision
) -> Fields:
    """The fields of a result that come from comparing the tensors of one check."""
    layer, keys = prepared.call.definition, prepared.compared(check)
    if layer.is_random:
        expected = with_same_draw(expected, outputs)
    faults, absent, mismatches, worst = broken_properties(expected.answer, check, precision), [], [], 0.0
    for output in CHECKED[check]:
        group, count = getattr(outputs, output) or [], layer.output_length(output)
        indices = [i for name, i in keys if name == output]
        if output != "tops" and all(x is None for x in group):
            if indices and (output != "blobs" or layer.updates_blobs):
                absent.append(output)
            continue
        if len(group) != count:
            faults.append(f"the backend returned {len(group)} {output}, and Caffe has {count}")
            continue
        for i in indices:
            key, name = (output, i), f"{output}[{i}]"
            want, got = expected.tensor(key), group[i]
            if got is None:
                faults.append(f"{name} is None, but Caffe has this gradient")
            elif want.shape != got.shape or not np.array_equal(want, got):
                tolerance = prepared.case.tolerance or expected.tolerance(key, precision)
                share, mismatch = compare(name, want, got, tolerance)
                worst = max(worst, share)
                if mismatch:
                    mismatches.append(mismatch)
                elif precision.is_narrow and not prepared.case.tolerance:
                    faults += _bias_faults(name, bias(want, got, tolerance, precision), precision)

    fields: Fields = {"origin": _origin(prepared, expected, keys)}
    if faults or mismatches:
        lines = [*faults, *map(str, mismatches)][:8]
        if check == "backward" and _has_only_zero_gradients(outputs):
            lines.append("all of its gradients are zero, as they are when a top is detached from its inputs")
        return fields | {"status": "fail", "message": "\n".join(lines), "mismatches": tuple(mismatches[:4])}
    if absent:
        return _fault_fields(Fault("unsupported", f"the backend returned no {' and no '.join(absent)}"))
    return fields | {"status": "pass", "share": float(f"{worst:.2g}")}


def _with_other_choices(
    prepared: PreparedCase, expected: Expectation, outputs: Outputs, precision: Precision
) -> Fields | None:
    """The fields of a pass, if a detector's rows differ from Caffe's only where rounding or a tie decides."""
    layer = prepared.call.definition
    if not layer.makes_choices or expected.stated or len(outputs.tops) != layer.top_count:
        return None
    nearest = nearest_tops(expected.call, outputs.tops, precision.epsilon * 8 if precision.is_narrow else 0.0)
    fields = _compare_check(prepared, "forward", nearest, outputs, precision) if nearest else None
    return fields if fields and fields["status"] == "pass" else None


def _bias_faults(name: str, factor: float | None, precision: Precision) -> list[str]:
    if factor is None:
        return []
    amount = f"{abs(factor):.1%} too {'large' if factor > 0 else 'small'}"
    return [f"{name}: its values are {amount} on the whole, and rounding to {precision.name} has no such bias"]


def _has_only_zero_gradients(outputs: Outputs) -> bool:
    gradients = [*(outputs.bottom_diffs or ()), *(outputs.blob_diffs or ())]
    return not any(gradient is not None and gradient.any() for gradient in gradients)


def _origin(prepared: PreparedCase, expected: Expectation, keys: Sequence[tuple[str, int]]) -> str:
    """Where the expected values of a check come from, in words."""
    updates_blobs = prepared.call.definition.updates_blobs
    stated = [key for key in keys if key in expected.stated and (key[0] != "blobs" or updates_blobs)]
    if not stated:
        return expected.origin
    return "the case file" if len(stated) == len(keys) else f"the case file and {expected.origin}"
