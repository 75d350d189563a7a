from dataclasses import replace

import pytest

from conformance.report import render_html, write_report
from conformance.report.load import read_results
from conformance.results.changes import Comparison


def test_it_merges_files_and_folders_and_exits_as_the_run_would(cli, write, run_of, tmp_path):
    write_report(run_of("one", a="pass"), tmp_path / "one")
    write(run_of("two", a="fail", b="pass").to_json(), "two.json")
    assert cli("report", "one").returncode == 0
    done = cli("report", "one", "two.json", "--markdown", "ci/summary.md")
    assert (done.returncode, len(done.run["results"])) == (1, 3)
    for path in ("ci/summary.md", "reports/latest/summary.md", "reports/latest/index.html"):
        assert "1 of 3 checks went wrong" in (tmp_path / path).read_text(encoding="utf-8")


def test_against_exits_1_on_a_regression_alone(cli, write, run_of):
    old = write(run_of(broke="pass", mended="fail", still="fail").to_json(), "old.json")
    better = write(run_of(broke="pass", mended="pass", still="fail").to_json(), "better.json")
    worse = write(run_of(broke="unsupported", mended="pass", still="fail").to_json(), "worse.json")
    assert cli("report", better, "--against", old).returncode == 0
    done = cli("report", worse, "--against", old)
    assert done.returncode == 1 and "1 regression and 1 fix" in done.stdout
    assert "broke (forward): pass -> unsupported" in done.stdout and "mended (forward): fail -> pass" in done.stdout


def test_a_missing_shard_exits_1(cli, write, run_of):
    shard = write(replace(run_of(a="pass"), shard=(1, 2)).to_json(), "shard.json")
    for options in ([], ["--against", shard]):
        done = cli("report", shard, *options)
        assert done.returncode == 1 and "Missing shard 2/2" in done.stdout


@pytest.mark.parametrize(
    ("arguments", "merged"),
    [(["here"], None), (["here", "other.json"], 2), (["other.json", "--against", "here/results.json"], 1)],
)
def test_an_input_in_the_output_folder_is_kept(cli, write, run_of, tmp_path, arguments, merged):
    here = tmp_path / "here"
    here.mkdir()
    content = write(b" " + run_of(a="pass").to_json().encode(), "here/results.json").read_bytes()
    write(run_of(b="pass").to_json(), "other.json")
    cli("report", *arguments, "--out", here)
    assert (here / "results.json").read_bytes() == content and (here / "index.html").exists()
    assert len(read_results(here / "merged.json").results) == merged if merged else not (here / "merged.json").exists()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["nowhere.json"], "nowhere.json: cannot read it"),
        (["good.json", "--against", "master.json"], "different revisions"),
        (["good.json", "--markdown", "good.json"], "good.json: it is an input"),
        (["good.json", "--markdown", "good.json/summary.md"], "summary.md: cannot write it"),
    ],
)
def test_bad_input_exits_2(cli, write, run_of, arguments, cause):
    good = write(run_of(a="pass").to_json(), "good.json")
    write(replace(run_of(a="pass"), revision="master").to_json(), "master.json")
    done = cli("report", *arguments)
    assert done.returncode == 2 and cause in done.stderr
    assert read_results(good) == run_of(a="pass")


def test_a_comparison_names_the_earlier_run_and_the_rules_that_changed(cli, write, run_of, tmp_path):
    def blaming(run, **rules):
        return replace(run, results=tuple(replace(r, rule=rules.get(r.case)) for r in run.results))

    old = run_of(fixed="fail", half="fail", rest="fail", dropped="fail", broken="pass")
    old = blaming(old, fixed="relu.a", half="relu.b", rest="relu.b", dropped="relu.c")
    new = blaming(run_of(fixed="pass", half="pass", rest="fail", dropped="unsupported", broken="fail"), broken="relu.d")
    write(replace(old, environment={"date": "2026-01-02T03:04:05Z"}).to_json(), "old.json")
    done = cli("report", write(new.to_json(), "new.json"), "--against", "old.json")
    for text in done.stdout, (tmp_path / "reports/latest/summary.md").read_text():
        assert "The earlier run: old.json, 2026-01-02T03:04:05Z." in text
        assert "Fixed rules on port: relu.a.\n" in text and "Newly broken rules on port: relu.d.\n" in text


def test_saved_results_give_the_same_page_as_the_run_did(red, model, tmp_path):
    for run in red, model:
        page = write_report(run, tmp_path).read_text(encoding="utf-8")
        assert render_html(read_results(tmp_path)) == page


def test_the_layers_behind_a_models_fault_are_no_regressions(model, run_of):
    [change] = Comparison.of(run_of(conv="pass", pool="pass", fc="pass"), model).changes
    assert (change.kind, change.result.case) == ("regression", "pool")
