from dataclasses import replace

import pytest

from conformance import InputError
from conformance.results import BackendInfo
from conformance.results.changes import Comparison
from conformance.results.merge import merge

KNOWN = """
failures:
  - {rule: softmax.axis, reason: Not ported.}
  - {rule: relu.forward, reason: No longer so.}
"""


def merged(*runs):
    return merge({f"{i}.json": run for i, run in enumerate(runs)})


def timeless(run):
    return replace(run, seconds=0, environment=run.environment | {"date": ""})


@pytest.mark.parametrize("count", [1, 2, 3, 7])
@pytest.mark.parametrize("known", [False, True])
def test_shards_in_any_order_give_the_single_run(run_cases, port, write, count, known):
    options = {"backends": ["numpy", port], "expected_failures": [write(KNOWN)] * known}
    whole = run_cases(**options)
    assert not known or {"xfail", "xpass"} <= {result.status for result in whole.results}
    shards = [run_cases(shard=(i, count), **options) for i in range(count, 0, -1)]
    assert timeless(merged(*shards, shards[0])) == timeless(whole)


def test_a_missing_shard_is_named_for_the_backend_that_lacks_it(run_cases, port):
    shards = [run_cases("numpy", shard=(i, 3)) for i in (1, 2, 3)]
    assert merged(*shards).exit_status == 0
    for some, note in [
        (shards[::2], "Missing shard 2/3 for numpy"),
        (shards[:1], "Missing shard 2/3, 3/3 for numpy"),
        ([*shards[:2], replace(shards[2], cases_hash="other")], "Missing shard 3/3 for numpy"),
        ([*shards, run_cases(port, shard=(1, 3))], "Missing shard 2/3, 3/3 for Port"),
        ([replace(shards[0], shard=(1, 10**15))], "Missing shard 2/1000000000000000, "),
    ]:
        run = merged(*some)
        assert (run.complete, run.exit_status) == (False, 1) and run.notes[0].startswith(note)


@pytest.mark.parametrize("shard", [None, (1, 1)])
def test_one_ports_expected_failures_do_not_excuse_anothers(run_cases, port, write, shard):
    class Twin(port):
        pass

    run = merged(run_cases(port, expected_failures=[write(KNOWN)], shard=shard), run_cases(Twin, shard=shard))
    blamed = {(result.backend, result.status) for result in run.results if result.rule == "softmax.axis"}
    assert blamed == {("Port", "xfail"), ("Twin", "fail")}


def test_backends_and_layers_add_up(run_cases, port, red):
    parts = [run_cases(backend, layers=[layer]) for backend in ("numpy", port) for layer in ("Softmax", "ReLU")]
    run = merged(*parts)
    assert (run.results, run.cases, run.rules) == (red.results, red.cases, red.rules)
    assert run.backends == (red.backends[0], replace(red.backends[1], gaps=("it does not support ReLU",)))


def test_an_interrupted_run_keeps_the_whole_incomplete(run_of):
    run = merged(run_of(a="pass"), replace(run_of(b="pass"), complete=False))
    assert (run.exit_status, run.notes) == (1, ("1.json is incomplete.",))


@pytest.mark.parametrize(("required", "status"), [(False, 0), (True, 2)])
def test_a_backend_that_could_not_run_somewhere(run_of, required, status):
    without = replace(run_of(), backends=(BackendInfo("port", unavailable="no GPU", required=required),))
    assert merged(without, run_of(a="pass")).exit_status == merged(run_of(a="pass"), without).exit_status == status


def test_different_versions_are_both_shown(run_of):
    runs = (replace(run_of(**{v: "pass"}), backends=(BackendInfo("port", versions={"torch": v}),)) for v in "12")
    assert merged(*runs).backends[0].versions == {"torch": "1 / 2"}


def test_conflicts_and_mixed_revisions_are_refused(run_of):
    with pytest.raises(InputError, match=r"check of a on port: pass in 0\.json, fail in 1\.json"):
        merged(run_of(a="pass"), run_of(a="fail"))
    with pytest.raises(InputError, match=r"0\.json is of Caffe 1\.0, 1\.json is of Caffe master"):
        merged(run_of(a="pass"), replace(run_of(b="pass"), revision="master"))


@pytest.mark.parametrize(
    ("before", "after", "kind"),
    [
        *(("pass", now, "regression") for now in ("fail", "error", "crash", "timeout", "unsupported", "xfail", None)),
        ("xpass", "xfail", "regression"),
        *((was, "pass", "fix") for was in ("fail", "crash", "unsupported", "xfail")),
        ("xfail", "xpass", "fix"),
        *((was, "fail", "new failure") for was in (None, "unsupported", "xfail")),
        *((was, now, None) for was, now in [("pass", "pass"), ("fail", "crash"), ("fail", None), (None, "pass")]),
    ],
)
def test_changes(run_of, before, after, kind):
    comparison = Comparison.of(
        *(run_of(same="pass", **({"a": status} if status else {})) for status in (before, after))
    )
    assert [change.kind for change in comparison.changes] == [kind] * bool(kind)
    assert comparison.exit_status == (kind in ("regression", "new failure"))


def test_a_run_that_shows_too_little_does_not_pass_a_comparison(run_of):
    old = run_of(a="fail")
    lacking = replace(old, backends=(*old.backends, BackendInfo("other", unavailable="not installed")))
    for new in (replace(old, complete=False), run_of(), lacking):
        comparison = Comparison.of(old, new)
        assert comparison.exit_status == 1 and "incomplete" in comparison.verdict
