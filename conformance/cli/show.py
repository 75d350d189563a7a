from collections.abc import Iterator
from pathlib import Path
from textwrap import indent
from typing import TYPE_CHECKING, Any

import click

from conformance.cli import _options, say

if TYPE_CHECKING:
    from conformance.check.prepare import PreparedCase


def _tensor(name: str, values: Any) -> str:
    import numpy as np

    text = np.array2string(values, separator=", ", threshold=64, edgeitems=2, formatter={"float_kind": str})
    return f"{name}, shape {list(values.shape)}:\n{indent(text, '  ')}"


def _lines(prepared: "PreparedCase") -> Iterator[str]:
    from conformance.cases.rules import find_rule
    from conformance.check.expect import expectation, find_recording
    from conformance.schema.convert import to_prototxt

    case, call = prepared.case, prepared.call
    yield f"{case.id}  ({case.path}:{case.line})"
    if case.why:
        yield case.why
    for rule in filter(None, map(find_rule, case.rules)):
        yield f"\n{rule.id} ({rule.level}): {rule.says}\n  Fix: {rule.fix}\n  {rule.url}"
    yield f"\nlayer {{\n{indent(to_prototxt(call.layer), '  ')}}}"
    checks = ", ".join(f"{check} ({prepared.narrowest_profile(check)})" for check in prepared.checks)
    yield f"tops: {call.top_count}, phase: {call.phase}, revision: {call.revision}, checks: {checks}"
    if case.tolerance:
        yield f"tolerance override: rtol {case.tolerance.rtol:g}, atol {case.tolerance.atol:g}"
    for role in ("bottoms", "blobs", "top_diffs"):
        yield from (_tensor(f"{role}[{i}]", values) for i, values in enumerate(getattr(call, role) or ()))
    if prepared.rejection:
        recorded = find_recording(prepared)
        yield f"\nRejected: {prepared.rejection}"
        if recorded:
            yield f"Caffe {recorded.build} said: {recorded.rejection}"
        return
    yield f"\ncall.definition: {call.definition!r}"
    expected = expectation(prepared)
    if prepared.may_refuse:
        yield "\nSome builds of Caffe reject this, and a port may too."
    origin = f"the case file and {expected.origin}" if expected.stated else expected.origin
    yield f"\n{'One possible answer' if call.definition.is_random else 'Expected'}, from {origin}:"
    for key in (key for check in prepared.checks for key in prepared.shown(check)):
        yield _tensor(f"{key[0]}[{key[1]}]", expected.tensor(key))


@click.command("show")
@click.argument("case")
@_options.cases
@_options.revision
@_options.forks
def command(case: str, cases: tuple[Path, ...], revision: str | None, forks: tuple[str, ...]) -> None:
    """Show a case: its layer, rules, inputs and expected answer.

    CASE is an id, or a part of one, in the files CASES or among the bundled cases.
    """
    from conformance.cases.load import select
    from conformance.check.prepare import prepare
    from conformance.errors import InputError

    is_file = not cases and case.endswith((".yaml", ".yml"))
    paths, text = ((Path(case),), "") if is_file else (cases, case)
    selection = select(paths, text=text, revision=revision, forks=forks)
    found = [each for each in selection.cases if each.id.rpartition("/")[2] == case] or selection.cases
    if len(found) > 1:
        some = "\n  ".join(each.id for each in found[:20])
        raise InputError(f"{len(found)} cases match {case!r}; name one of them:\n  {some}")
    say("\n".join(_lines(prepare(found[0], selection.revision))))
