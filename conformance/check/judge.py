"""Runs one case on one backend, and turns what happens into results."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from conformance.backends.backend import Backend
from conformance.check.call import Fault, call_backend
from conformance.check.compare import compare
from conformance.check.evidence import excerpt
from conformance.check.expect import Expectation, expectation, find_recording, narrowed
from conformance.check.prepare import PreparedCase
from conformance.errors import Unsupported
from conformance.layers.definition import CHECKED, Outputs
from conformance.layers.tolerance import PRECISIONS, Precision
from conformance.results import FAILURES, CaseInfo, Result
from conformance.schema.convert import to_prototxt

Fields = dict[str, Any]  # Some of a `Result`'s.


@dataclass(frozen=True)
class CaseResults:
    """The results of one case on one backend. `info` is there if any of them is a failure."""

    results: tuple[Result, ...]
    info: CaseInfo | None = None


def judge(prepared: PreparedCase, backend: Backend, name: str) -> CaseResults:
    if prepared.rejection:
        return _verdict(prepared, [_judge_rejection(prepared, backend, name)])
    precision, expected = PRECISIONS[backend.precision], expectation(prepared)
    try:
        if precision.is_narrow:
            expected = narrowed(expected, precision)
            prepared = replace(prepared, call=expected.call)
    except Unsupported as reason:
        return faulted(prepared, name, Fault("unsupported", str(reason)))

    rules = prepared.rules_in_play()
    answer = forward = call_backend(backend, prepared.call)
    if isinstance(answer, Fault) and len(rules) == 2 and (answer.refused or answer.status == "unsupported"):
        # The fault may lie in the backward pass alone.
        forward = call_backend(backend, replace(prepared.call, top_diffs=None))
    results = []
    for check, in_play in rules.items():
        outputs = forward if check == "forward" else answer
        found = (
            _fault_fields(outputs)
            if isinstance(outputs, Fault)
            else _compare_check(prepared, check, expected, outputs, precision)
        )
        results.append(_result(prepared, name, check, in_play, found))
    return _verdict(prepared, results)


def faulted(prepared: PreparedCase, name: str, fault: Fault) -> CaseResults:
    """The verdict when one fault, such as the death of the worker, takes all the checks of a case."""
    return _verdict(prepared, [_result(prepared, name, check, (), _fault_fields(fault)) for check in prepared.checks])


def _result(prepared: PreparedCase, name: str, check: str, rules: tuple[str, ...], found: Fields) -> Result:
    """A pass with these rules in play, unless `found` says otherwise."""
    case = prepared.case
    cited = next((rule for rule in case.rules if rule in rules), None)
    override = vars(case.tolerance) if case.tolerance else None
    fields: Fields = {"status": "pass", "rules": rules, "cited": cited, "tolerance": override}
    return Result(case.id, name, check, layer=case.type, size=prepared.size, **fields | found)


def _fault_fields(fault: Fault) -> Fields:
    """Only a refusal says anything about Caffe's rules."""
    return {"status": fault.status, "message": fault.message} | ({} if fault.refused else {"rules": ()})


def _verdict(prepared: PreparedCase, results: list[Result]) -> CaseResults:
    if not any(result.status in FAILURES for result in results):
        return CaseResults(tuple(results))
    case, call = prepared.case, prepared.call
    groups = {"bottoms": call.bottoms, "blobs": call.blobs, "top_diffs": call.top_diffs or ()}
    inputs = tuple(excerpt(f"{role}[{i}]", x) for role, group in groups.items() for i, x in enumerate(group[:8]))
    place = f"{case.path.name}:{case.line}" if case.path else ""
    return CaseResults(tuple(results), CaseInfo(to_prototxt(call.layer), case.why, call.phase, place, inputs))


def _judge_rejection(prepared: PreparedCase, backend: Backend, name: str) -> Result:
    recorded = find_recording(prepared)
    origin = f"a recording of Caffe {recorded.build}" if recorded and recorded.rejection else "the layer's definition"
    found: Fields = {"origin": "the case file" if prepared.case.expects_rejection and not recorded else origin}
    answer = call_backend(backend, prepared.call)
    if not isinstance(answer, Fault):
        found |= {"status": "fail", "message": f"the backend answered, but Caffe rejects this: {prepared.rejection}"}
    elif not answer.refused:
        found |= _fault_fields(answer)
    return _result(prepared, name, "reject", prepared.rules_in_play()["reject"], found)


def _compare_check(
    prepared: PreparedCase, check: str, expected: Expectation, outputs: Outputs, precision: Precision
) -> Fields:
    """The fields of a result that come from comparing the tensors of one check."""
    call, keys = prepared.call, prepared.compared(check)
    faults, absent, mismatches, worst = [], [], [], 0.0
    for output in CHECKED[check]:
        group, count = getattr(outputs, output) or [], call.definition.output_length(output)
        indices = [i for name, i in keys if name == output]
        if output != "tops" and all(x is None for x in group):
            if indices and (output != "blobs" or call.definition.updates_blobs):
                absent.append(output)
        elif len(group) != count:
            faults.append(f"the backend returned {len(group)} {output}, and Caffe has {count}")
        else:
            for i in indices:
                key, name = (output, i), f"{output}[{i}]"
                want, got = expected.tensor(key), group[i]
                if got is None:
                    faults.append(f"{name} is None, but Caffe has this gradient")
                elif want.shape != got.shape or not np.array_equal(want, got):
                    tolerance = prepared.case.tolerance or expected.tolerance(key, precision)
                    share, mismatch = compare(name, want, got, tolerance)
                    worst = max(worst, share)
                    mismatches += [mismatch] if mismatch else []

    stated = sum(key in expected.stated for key in keys if key[0] != "blobs" or call.definition.updates_blobs)
    origin = "the case file" if stated == len(keys) else f"the case file and {expected.origin}"
    fields: Fields = {"origin": origin if stated else expected.origin}
    if faults or mismatches:
        message = "\n".join([*faults, *map(str, mismatches)][:8])
        return fields | {"status": "fail", "message": message, "mismatches": tuple(mismatches[:4])}
    if absent:
        return {
            "status": "unsupported",
            "message": f"the backend returned no {' and no '.join(absent)}",
            "rules": (),
        }
    return fields | {"share": float(f"{worst:.2g}")}
