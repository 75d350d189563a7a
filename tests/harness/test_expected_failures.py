"""Known failures: drafted, excused, and noticed when they are gone."""

import numpy as np
import pytest
import yaml

import conformance
from conformance import Backend, InputError, Outputs
from conformance.backends.registry import golden
from conformance.report.terminal import summary
from conformance.results.draft import draft
from conformance_numpy.mistakes import golden_with


def port(ties=False, top_k=False, nonsense=False):
    """Accuracy with any of three independent faults."""

    class Port(Backend):
        def run(self, call):
            _ = call.definition
            if nonsense and call.bottoms[0].size == 2:
                return Outputs([None])
            edit = (lambda layer: layer.accuracy_param.ClearField("top_k")) if top_k else None
            is_all_ignored = np.isnan(golden(call).tops[0])  # There the revisions differ in another rule.
            return golden_with(call, edit, revision="master" if ties and not is_all_ignored else "1.0")

    return Port


CASES = """
    cases:
      - {name: plain, layer: {type: Accuracy}, bottoms: [[[1, 2]], [1]]}
      - {name: tie, rules: [accuracy.ties], layer: {type: Accuracy}, bottoms: [[[2, 2, 1]], [1]]}
      - name: second
        rules: [accuracy.top-k]
        matrix: {x: [3, 4]}
        layer: {type: Accuracy, accuracy_param: {top_k: 2}}
        bottoms: [[[$x, 2, 1]], [1]]
"""


@pytest.fixture
def run(write):
    def run_with(backend, entries=None, **options):
        known = [write(entries, "known.yaml")] if entries else []
        return conformance.run(backend, write(CASES), expected_failures=known, **options)

    return run_with


def statuses(run):
    return [result.status for result in run.results]


def test_a_draft_covers_the_run_and_each_fix_is_then_an_unexpected_pass(run):
    first = run(port(True, True, True))
    assert statuses(first) == ["error", "fail", "fail", "fail"]
    known = draft(first)
    assert "rule: accuracy.ties" in known and "rule: accuracy.top-k" in known and "case: plain" in known

    covered = run(port(True, True, True), known)
    assert statuses(covered) == ["xfail"] * 4 and all(result.reason for result in covered.results)
    assert statuses(run(port(False, True, False), known)) == ["xpass", "xpass", "xfail", "xfail"]
    assert run(port(True, True, False), known).exit_status == 1


def test_an_entry_excuses_only_what_it_names(run):
    known = "failures: [{rule: accuracy.ties, reason: r}]"
    assert statuses(run(port(True, True), known)) == ["pass", "xfail", "fail", "fail"]
    assert run(port(True), known).exit_status == 0
    assert run(port(True), known.replace("rule:", "backend: other, rule:")).exit_status == 1
    assert statuses(run(port(top_k=True), "failures: [{case: second, reason: r}]"))[2:] == ["xfail", "xfail"]
    assert run(port(top_k=True), "failures: [{check: forward, reason: r}]").exit_status == 0


def test_a_part_of_the_cases_does_not_clear_a_rule(run):
    assert run(port(), "failures: [{rule: accuracy.top-k, reason: r}]", filter="x=3").exit_status == 0


def test_stale_entries_are_reported(run):
    known = "failures:\n- {case: gone, reason: r}\n- {rule: accuracy.tie, reason: r}\n- {rule: softmax.axis, reason: r}"
    gone, misspelt = run(port(), known).notes
    assert "known.yaml:2: stale" in gone and "did you mean 'accuracy.ties'" in misspelt


@pytest.mark.parametrize(
    "entry",
    [
        "{rule: accuracy.ties}",
        "{reason: r}",
        "{check: back, reason: r}",
        "{rul: x}",
        "{case: [], reason: r}",
        "{case: a, status: bad, reason: r}",
        "{rule: relu.nan, status: crash, reason: r}",
    ],
)
def test_a_bad_entry_is_refused(run, entry):
    with pytest.raises(InputError, match=r"known\.yaml:2: "):
        run(port(), f"failures:\n  - {entry}")


def test_the_command_drafts_a_file_and_overwrites_none(cli, write):
    write(CASES.replace("[[[1, 2]], [1]]", "[[[1, 2]], [1]], expect: {tops: [0]}").replace("tie,", "tie, tops: 2,"))
    assert cli("run", "cases.yaml", "-b", "numpy").returncode == 1
    assert [cli("draft-failures", "-o", "known.yaml").returncode for _ in range(2)] == [0, 2]
    done = cli("run", "cases.yaml", "-b", "numpy", "--expected-failures", "known.yaml")
    assert done.returncode == 0 and "1 xfail" in done.stdout


class Raises(Backend):
    def run(self, call):
        raise ValueError("no")


def test_no_file_makes_a_port_conform_that_always_raises(write):
    known = write(draft(conformance.run(Raises, layers="Softmax")), "known.yaml")
    run = conformance.run(Raises, layers="Softmax", expected_failures=known)
    assert "xfail" in statuses(run) and "error" not in statuses(run) and run.exit_status == 1


def test_an_entry_excuses_only_the_kind_of_failure_that_it_names(run):
    for selector in ("rule: accuracy.ties", "case: tie", "check: forward"):
        unexcused = run(Raises, f"failures: [{{{selector}, reason: why}}]")
        assert statuses(unexcused)[1] == "error" and "`status: error`" in "".join(x for x, _ in summary(unexcused))
        assert statuses(run(Raises, f"failures: [{{{selector}, status: [fail, error], reason: r}}]"))[1] == "xfail"
    assert statuses(run(port(ties=True), "failures: [{case: tie, status: error, reason: r}]"))[1] == "fail"


def test_an_entry_for_refusals_excuses_no_abort(write):
    class Aborts(Backend):
        def run(self, call):
            raise SystemExit(134)

    cases = write("cases: [{name: a, layer: {type: Softmax}, bottoms: [[1]]}]")
    known = write("failures: [{check: reject, reason: r}]", "known.yaml")
    assert statuses(conformance.run(Aborts, cases, expected_failures=known)) == ["crash"]


def test_drafting_again_upgrades_a_file_without_statuses_and_keeps_its_reasons(run):
    upgraded = draft(run(Raises, "failures: [{check: forward, reason: My own words.}]"))
    assert {(result.status, result.reason) for result in run(Raises, upgraded).results} == {("xfail", "My own words.")}


def test_one_failing_case_is_drafted_as_that_case(write):
    def wrong_when(condition):
        class Port(Backend):
            def run(self, call):
                outputs = golden(call)
                return Outputs([outputs.tops[0] + 1]) if condition(call.bottoms[0]) else Outputs(outputs.tops)

        return Port

    first = conformance.run(wrong_when(lambda x: x.ndim > 5), layers="Softmax")
    known = write(draft(first), "known.yaml")
    assert conformance.run(wrong_when(lambda x: x.ndim > 5), layers="Softmax", expected_failures=known).exit_status == 0
    worse = conformance.run(wrong_when(lambda x: x.ndim > 2), layers="Softmax", expected_failures=known)
    assert statuses(worse).count("xfail") == statuses(first).count("fail") > 0 and "fail" in statuses(worse)


def test_a_rule_is_drafted_whole_only_if_all_of_its_bundled_cases_fail():
    class NoSlope(Backend):
        def run(self, call):
            outputs = golden(call)
            return Outputs([outputs.tops[0].ravel()[:0]] if call.definition.slope else outputs.tops)

    [entry] = yaml.safe_load(draft(conformance.run(NoSlope, layers="ReLU")))["failures"]
    assert entry["rule"] == "relu.negative-slope" and "case" not in entry
    [entry] = yaml.safe_load(draft(conformance.run(NoSlope, layers="ReLU", filter="e")))["failures"]
    assert "case" in entry


def test_a_narrower_profile_does_not_clear_an_entry(write):
    known = write("failures: [{rule: softmax.axis, reason: r}, {check: reject, reason: r}]", "known.yaml")
    run = conformance.run("numpy", layers="Softmax", profile="inference", expected_failures=known)
    assert (run.exit_status, run.notes) == (0, ())
