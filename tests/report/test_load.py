import json
import re
from dataclasses import replace
from pathlib import Path

import jsonschema
import pytest
from hypothesis import given
from hypothesis import strategies as st

from conformance import InputError
from conformance.report import load, render_html
from conformance.report.load import read_results
from conformance.report.markdown import render_markdown
from conformance.report.terminal import summary
from conformance.results import Network, Step
from conformance.results.changes import Comparison
from conformance.results.merge import merge

ROOT = Path(__file__).parents[2]
CHECK = {"case": "a", "backend": "b", "check": "forward", "status": "pass"}


def document(check=(), **head):
    return json.dumps({"format": 1, "results": [CHECK | dict(check)], **head})


def test_a_run_reads_back_as_it_was_written(red, model, hostile, write):
    for run in (red, model, hostile("\ud800 é"), replace(red, shard=(2, 3))):
        assert read_results(write(run.to_json(), "results.json").parent) == run


def test_four_keys_are_enough_and_unknown_ones_are_ignored(write):
    run = read_results(write(b"\xef\xbb\xbf" + document({"colour": 1}, other=[]).encode() + b"\r\n"))
    assert (run.results[0].case, run.backends[0].name, run.exit_status) == ("a", "b", 0)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "it is not JSON"),
        (document()[:-9], "it is not JSON: Expecting value: line 1 column"),
        (b"\xff\xfe{\x00", "it is not JSON"),
        pytest.param("[" * 200_000, "nested too deeply", id="deep"),
        ("[]", "it has no 'format'"),
        ('{"format": 1}', "it has no 'results'"),
        (document(format=2), "a newer caffe-conformance wrote it"),
        (document(format=True), "damaged or foreign"),
        (document(results={}), "Expected `array`, got `object` - at `$.results`"),
        (document(results=[{"case": "a"}]), "missing required field `backend` - at `$.results[0]`"),
        (document({"status": "ok"}), "'ok' - at `$.results[0].status`"),
        (document({"case": 3}), "Expected `str`, got `int` - at `$.results[0].case`"),
        (document({"share": float("nan")}), "NaN is not a finite number"),
        (document({"share": 10**400}), "out of range - at `$.results[0].share`"),
        (document(complete="no"), "Expected `bool`, got `str` - at `$.complete`"),
        (document(shard=[3, 2]), "there is no shard 3 of 2"),
        (document(cases={"a": {"prototxt": "", "inputs": [{}]}}), "`name` - at `$.cases[...].inputs[0]`"),
    ],
)
def test_a_bad_file_is_refused_with_the_place_and_the_cause(write, content, cause):
    with pytest.raises(InputError, match=f"bad.json: .*{re.escape(cause)}"):
        read_results(write(content, "bad.json"))


def test_a_file_past_the_limit_is_refused(write, monkeypatch):
    monkeypatch.setattr(load, "LIMIT", 10)
    with pytest.raises(InputError, match="larger than the limit"):
        read_results(write(document()))


def places(value):
    for key, each in value.items() if isinstance(value, dict) else enumerate(value[:2]):
        yield value, key
        if isinstance(each, dict | list):
            yield from places(each)


SCALARS = st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=3)


@given(st.randoms(), SCALARS | st.lists(SCALARS, max_size=2) | st.dictionaries(st.text(max_size=2), SCALARS))
def test_any_damage_is_refused_or_rendered(red, tmp_path_factory, random, damage):
    failures_first = tuple(sorted(red.results, key=lambda result: not result.mismatches))
    network = Network("net", "Port", (Step("a", "ReLU", "a", "fail", 1.0, 0.1),))
    content = json.loads(replace(red, results=failures_first, shard=(1, 1), networks=(network,)).to_json())
    holder, key = random.choice(list(places(content)))
    holder[key] = damage
    path = tmp_path_factory.getbasetemp() / "damaged.json"
    path.write_text(json.dumps(content))
    try:
        run = merge({str(path): read_results(path)})
    except InputError as error:
        assert str(path) in str(error)
    else:
        verdict = list(summary(run))[-1][0].split()[0]
        comparison = Comparison.of(red, run)
        assert verdict in render_html(run, comparison) and verdict in render_markdown(run, comparison)


def test_the_published_schema_describes_what_is_written_and_what_was_stored(red, model, hostile):
    schema = json.loads((ROOT / "docs/results.schema.json").read_text())
    assert schema == json.loads(json.dumps(load.results_schema())), "run `make docs`"
    stored = [path.read_text() for path in ROOT.glob("tests/harness/stored/*/results.json")]
    for text in (red.to_json(), model.to_json(), hostile("x").to_json(), document(), *stored):
        jsonschema.validate(json.loads(text), schema)
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(json.loads(document({"status": "ok"})), schema)
