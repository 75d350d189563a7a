"""Known failures: drafted, excused, and noticed when they are gone."""

import pytest

import conformance
from conformance import Backend, InputError, Outputs
from conformance.results.expected_failures import draft
from strength import golden_with


def port(ties=False, top_k=False, nonsense=False):
    """Accuracy with any of three independent faults."""

    class Port(Backend):
        def run(self, call):
            _ = call.definition
            if nonsense and call.bottoms[0].size == 2:
                return Outputs([None])
            edit = (lambda layer: layer.accuracy_param.ClearField("top_k")) if top_k else None
            return golden_with(call, edit, revision="master" if ties and call.bottoms[1].min() < 7 else "1.0")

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


@pytest.mark.parametrize("entry", ["{rule: accuracy.ties}", "{reason: r}", "{check: back, reason: r}", "{rul: x}"])
def test_a_bad_entry_is_refused(run, entry):
    with pytest.raises(InputError, match=r"known\.yaml:2: "):
        run(port(), f"failures:\n  - {entry}")


def test_the_command_drafts_a_file_and_overwrites_none(cli, write):
    write(CASES.replace("[[[1, 2]], [1]]", "[[[1, 2]], [1]], expect: {tops: [0]}").replace("tie,", "tie, tops: 2,"))
    assert cli("run", "cases.yaml", "-b", "numpy").returncode == 1
    assert [cli("draft-failures", "-o", "known.yaml").returncode for _ in range(2)] == [0, 2]
    done = cli("run", "cases.yaml", "-b", "numpy", "--expected-failures", "known.yaml")
    assert done.returncode == 0 and "1 xfail" in done.stdout
