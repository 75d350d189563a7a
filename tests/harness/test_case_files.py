"""Reading case files: what they mean, and what is refused."""

import hashlib
import math
import os
import pickle
import re

import numpy as np
import pytest
import yaml
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as hnp

import conformance
from conformance import InputError
from conformance.cases.case import Case
from conformance.cases.document import read_document
from conformance.cases.load import select
from conformance.cases.tensors import Recipe, literal
from conformance.cases.write import write_cases
from conformance.check.prepare import prepare
from conformance.schema.convert import to_layer

CASE = "cases:\n  - name: a\n    layer: {type: Softmax}\n    bottoms: [[[1, 2]]]\n"
reuses_folder = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])


def calls(path, **options):
    selection = select([path], **options)
    return {case.id: prepare(case, selection.revision).call for case in selection.cases}


def with_bottom(tensor):
    return CASE.replace("[[[1, 2]]]", f"[{tensor}]")


def with_layer(layer):
    return CASE.replace("{type: Softmax}", layer)


BOMB = "cases:\n  - &a0 [1, 1, 1, 1, 1, 1, 1, 1]\n" + "".join(
    f"  - &a{i + 1} [{', '.join([f'*a{i}'] * 8)}]\n" for i in range(20)
)
CHAIN = "cases:\n  - &a0 [1]\n" + "".join(f"  - &a{i + 1} [*a{i}]\n" for i in range(5000))
WIDE_MATRIX = CASE + "    matrix: {" + ", ".join(f"v{i}: [1, 2, 3, 4]" for i in range(30)) + "}\n"

BAD = [
    ("", 1, "empty"),
    ("# nothing\n", 1, "empty"),
    ("cases: []", 1, "empty"),
    ("- name: a", 1, "not a mapping"),
    ("case: []", 1, "did you mean 'cases'"),
    ("cases: [3]", 1, "must be a mapping"),
    (CASE + "    botoms: []\n", 5, "did you mean 'bottoms'"),
    (CASE + "    name: b\n", 5, "repeated; it is also on line 2"),
    (CASE + CASE[7:], 5, "name 'a' is repeated"),
    (CASE + "---\n" + CASE, 5, "second YAML document"),
    (CASE.replace("    layer", "\tlayer"), 3, "tab"),
    (CASE.replace("    bottoms: [[[1, 2]]]\n", ""), 2, "'bottoms' is missing"),
    (CASE + "    phase: test\n", 5, "did you mean 'TEST'"),
    (CASE + "    revision: 2.0\n", 5, "revision cannot be"),
    (CASE + "    tops: -1\n", 5, "tops must"),
    (CASE + "    rules: [softmax.axs]\n", 5, "did you mean 'softmax.axis'"),
    (CASE + "    tolerance: .inf\n", 5, "finite"),
    (CASE + "    expect: reject\n", 5, "did you mean 'rejected'"),
    (CASE + "    expect: {top: [1]}\n", 5, "did you mean 'tops'"),
    (CASE + "    expect: {tops: [1, 2]}\n", 2, "expect lists 2 tops"),
    (CASE + "    expect: {tops: [null], bottom_diffs: [null]}\n", 2, "nothing would be checked"),
    (CASE + "    top_diffs: [[1, 2]]\n", 2, "shapes of the tops"),
    (CASE + "    blobs: [[1]]\n", 2, "correct the blobs"),
    (CASE + "    matrix: {x: [1, 2]}\n", 5, "never uses $x"),
    (CASE + "    matrix: {x: []}\n", 5, "one or more values"),
    (with_bottom("[[$y, $x]]") + "    matrix: {x: [1]}\n", 4, "no 'y'"),
    (with_bottom("[[$x.a]]") + "    matrix: {x: [{b: 1}, 3]}\n", 4, "has the key 'a'"),
    (with_bottom("[[$x]]") + "    matrix: {x: [1, 1]}\n", 2, "id is repeated"),
    (with_bottom("[[1, 2], [3]]"), 4, "ragged"),
    (with_bottom("[[1, [2]]]"), 4, "ragged"),
    (with_bottom("[[1, two]]"), 4, "'two'"),
    (with_bottom("[[1, true]]"), 4, "expected a number"),
    (with_bottom("[[1 2]]"), 4, "'1 2'"),
    (with_bottom("[[1, 1e39]]"), 4, "float32"),
    (with_bottom("{shape: [2, 2], values: [1, 2, 3]}"), 4, "does not fit"),
    (with_bottom("{shape: [2], fill: 1, normal: {}}"), 4, "exactly one of"),
    (with_bottom("{shape: [2], normal: {sd: 1}}"), 4, "did you mean 'std'"),
    (with_bottom("{shape: [2, -1], fill: 0}"), 4, "negative"),
    (with_bottom("{shape: [100000, 100000], fill: 0}"), 4, "limit"),
    (with_bottom("{shape: [0, 2], fill: 0}"), 2, "undefined"),
    (with_bottom("{file: missing.npy}"), 4, "missing.npy"),
    (with_bottom("[1, 2]") + "    expect: {tops: [[1, 2]]}\n", 2, "Caffe rejects it"),
    (with_bottom("!!python/object/apply:os.getcwd []"), 4, "tags"),
    (with_bottom("&x [*x]"), 4, "no complete anchor"),
    (with_bottom("[" * 100_000), 4, "nesting"),
    (with_layer("{type: SoftMax}"), 3, "did you mean 'Softmax'"),
    (with_layer("{softmax_param: {}}"), 3, "no type"),
    (with_layer("{type: Softmax, softmax_param: {axes: 1}}"), 3, "did you mean 'axis'"),
    (with_layer("{type: Softmax, softmax_param: {axis: 1.5}}"), 3, "whole number"),
    (with_layer("{type: Softmax, softmax_param: {engine: cafe}}"), 3, "did you mean 'CAFFE'"),
    (with_layer("{type: Accuracy, accuracy_param: {top_k: -1}}"), 3, "top_k"),
    (with_layer("""'type: "Softmax" softmax_param { axes: 1 }'"""), 3, "did you mean 'axis'"),
    (with_layer("""'type: "Softmax" type: "Softmax"'"""), 3, "multiple"),
    (with_layer("{type: Accuracy}").replace("]]]", "]], [2]]"), 2, "label 2 is outside 0 to 1"),
    (with_layer("{type: Accuracy}").replace("2]]]", "nan]], [0]]"), 2, "NaN"),
    (BOMB, 9, "aliases expanded"),
    (CHAIN, 65, "aliases expanded"),
    (WIDE_MATRIX, 5, "matrices expanded"),
    (CASE.encode().replace(b"name: a", b"name: \xe9"), 2, "UTF-8"),
]


@pytest.mark.parametrize(("text", "line", "cause"), BAD, ids=[cause for *_, cause in BAD])
def test_bad_input_names_the_file_the_line_and_the_cause(write, text, line, cause):
    path = write(text)
    with pytest.raises(InputError) as caught:
        conformance.run("numpy", path)
    assert str(caught.value).startswith(f"{path}:{line}: ")
    assert cause in str(caught.value)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_files_read_as_people_mean_them(write, encoding, newline):
    text = with_bottom("[[1e-3, inf, -Inf, .nan, NaN, +2, 1., .5, 010, 1_000]]") + "    revision: 1.0\n"
    [call] = calls(write(text.replace("name: a", "name: é").replace("\n", newline).encode(encoding))).values()
    wanted = [1e-3, math.inf, -math.inf, math.nan, math.nan, 2, 1, 0.5, 10, 1000]
    np.testing.assert_array_equal(call.bottoms[0], np.float32([wanted]))


def test_a_name_that_looks_like_a_number_stays_as_written(write):
    assert list(calls(write(CASE.replace("name: a", "name: 1.10")))) == ["1.10"]


def test_a_pasted_layer_keeps_its_meaning_and_loses_its_wiring(write):
    path = write("""
        cases:
          - name: a
            layer: |
              layer { name: "acc" type: "Accuracy" bottom: "x" bottom: "y" top: "a" top: "b"
                      include { phase: TEST } accuracy_param { ignore_label: 0 } }
            bottoms: [[[1, 2]], [1]]
    """)
    [call] = calls(path).values()
    assert call.top_count == 2
    assert call.layer == to_layer({"type": "Accuracy", "accuracy_param": {"ignore_label": 0}})


def test_matrix_ids_and_values_do_not_depend_on_the_other_combinations(write):
    text = """
        cases:
          - &base
            name: m
            matrix: {s: [{shape: [2, 3], axis: 0}, {id: plain, shape: [3, 2]}], w: WEIGHTS}
            layer: {type: Softmax, softmax_param: {axis: $s.axis}, loss_weight: $w}
            bottoms: [{shape: $s.shape, normal: {}}]
          - <<: *base
            name: text
            matrix: {n: [-1], s: [{id: one, shape: [1]}]}
            layer: 'type: "Softmax" softmax_param { axis: $n }'
    """
    few, more = calls(write(text.replace("WEIGHTS", "[2]"))), calls(write(text.replace("WEIGHTS", "[3, 2]")))
    assert list(few) == ["m[s=(shape=2x3,axis=0),w=2]", "m[s=plain,w=2]", "text[n=-1,s=one]"]
    assert all(np.array_equal(call.bottoms[0], more[name].bottoms[0]) for name, call in few.items())
    assert [call.layer.softmax_param.axis for call in few.values()] == [0, 1, -1]


def test_generated_values_never_change():
    """Every recording that users hold depends on these very bits."""
    recipes = [
        Recipe((20000,), "normal", {"std": 3, "mean": 1}),
        Recipe((7,), "uniform", {"min": -1}),
        Recipe((9,), "labels", {"classes": 21, "ignore": 255}),
        Recipe((9,), "choice", np.float32([1, 2, 5])),
    ]
    tensors = [recipe.make("seed") for recipe in recipes]
    assert hashlib.sha256(b"".join(x.astype("<f4").tobytes() for x in tensors)).hexdigest()[:16] == "39e7286093043975"
    assert abs(tensors[0].mean() - 1) < 0.1 and abs(tensors[0].std() - 3) < 0.1


def test_npy_files_are_read_beside_the_case_and_never_unpickled(write, tmp_path):
    np.save(tmp_path / "x.npy", np.asfortranarray(np.arange(6, dtype=">i2").reshape(2, 3)))
    [call] = calls(write(with_bottom("{file: x.npy}"))).values()
    assert call.bottoms[0].tolist() == [[0, 1, 2], [3, 4, 5]] and call.bottoms[0].dtype == np.float32

    class Payload:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "ran"),)

    np.save(tmp_path / "x.npy", np.array([Payload()], object))
    write(pickle.dumps(Payload()), "y.npy")
    for name in ("x.npy", "y.npy"):
        with pytest.raises(InputError, match=name):
            calls(write(with_bottom(f"{{file: {name}}}")))
    assert not (tmp_path / "ran").exists()


def test_a_case_runs_under_its_own_revision_only(write):
    path = write(CASE + CASE[7:].replace("name: a", "name: b") + "    revision: master\n")
    assert list(calls(path)) == ["a"]
    assert [call.revision for call in calls(path, revision="master").values()] == ["master", "master"]
    assert calls(path, text="b")["b"].revision == "master"
    with pytest.raises(InputError, match="no case matches the revision"):
        calls(path, text="b", revision="1.0")


leaves = st.none() | st.booleans() | st.integers(-(10**20), 10**20) | st.floats(allow_nan=False)
words = st.text("bcdghjk -:#é", min_size=1, max_size=6)
trees = st.recursive(leaves | words, lambda each: st.lists(each) | st.dictionaries(words, each), max_leaves=12)


@reuses_folder
@given(trees, st.sampled_from([True, False, None]))
def test_the_reader_agrees_with_pyyaml(write, tree, flow):
    assert read_document(write(yaml.safe_dump([tree], default_flow_style=flow).encode())) == [tree]


@reuses_folder
@given(hnp.arrays(np.float32, hnp.array_shapes(min_dims=0, max_dims=3, min_side=0, max_side=12)))
def test_written_cases_read_back_exactly(tmp_path, values):
    layer = to_layer({"type": "Softmax", "loss_weight": 1e-7}).SerializeToString()
    write_cases(tmp_path / "out.yaml", [Case("1e5", "Softmax", layer, (literal(values),), why="a: b # c")])
    [case] = select([tmp_path / "out.yaml"]).cases
    assert (case.id, case.layer, case.why) == ("1e5", layer, "a: b # c")
    np.testing.assert_array_equal(case.bottoms[0].make(""), values, strict=True)


FULL = """cases:
  - name: a
    matrix: {m: [FULL], n: [[2, 3]]}
    layer: {type: SoftmaxWithLoss, loss_param: {ignore_label: 1, normalization: $m}}
    bottoms: [{shape: $n, uniform: {min: 0}}, {shape: [2], labels: {classes: 3}}]
    rules: [softmax.axis]
    tolerance: {rtol: 0.1}
    expect: {tops: [1.5], bottom_diffs: [null, null]}
"""
PIECES = [*"[]{}:,$-\n&*#'\"", "null", "nan", "1e99", "$n", "$m.x", "[[]]", "{}", "true", "x", "0", "2.5", "<<: "]


@settings(reuses_folder, max_examples=1000)
@given(st.data())
def test_a_damaged_file_runs_or_is_refused_but_never_crashes(write, data):
    words = re.split(r"([\w$.]+)", FULL)
    for _ in range(data.draw(st.integers(1, 2))):
        words[data.draw(st.integers(0, len(words) - 1))] = data.draw(st.sampled_from(PIECES))
    path = write("".join(words).encode())
    try:
        assert conformance.run("numpy", path).results
    except InputError as error:
        assert str(error).startswith(f"{path}:")
