"""What counts as the same answer."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as hnp

import conformance
from conformance import Backend, Outputs, Unsupported
from conformance.backends.registry import golden
from conformance.check.compare import compare, tolerance_shares
from conformance.layers.tolerance import PRECISIONS, Rounding, Tolerance

shapes = hnp.array_shapes(min_dims=0, max_dims=3)
anything = hnp.arrays(np.float32, shapes)
ordinary = hnp.arrays(np.float32, shapes, elements=st.floats(2.0**-90, 2.0**90, width=32))


def mismatch(expected, actual, steps=16):
    tolerance = Tolerance.of(Rounding(steps), PRECISIONS["float32"], expected)
    return compare("t", np.asarray(expected), np.asarray(actual), tolerance)[1]


@given(anything)
def test_a_tensor_equals_itself(values):
    assert mismatch(values, values.copy()) is None


@given(ordinary, st.floats(4, 1e9), st.data())
def test_one_value_off_by_a_thousandth_is_found_whatever_its_size_and_the_length_of_the_sums(values, steps, data):
    at = data.draw(st.integers(0, values.size - 1))
    wrong = values.copy()
    wrong.flat[at] *= data.draw(st.sampled_from([1.001, 0.999]))
    found = mismatch(values, wrong, steps)
    assert (found.differing, found.index) == (1, list(np.unravel_index(at, values.shape)))
    assert mismatch(values, np.nextafter(values, np.float32(np.inf)), steps) is None


@given(st.permutations([np.nan, np.inf, -np.inf, 3e38, 0]))
def test_nan_and_infinities_must_be_in_their_places(values):
    assert mismatch(np.float32(values[:1]), np.float32(values[1:2])).differing == 1


@pytest.mark.parametrize(("expected", "actual"), [((), (1,)), ((2, 1), (2,)), ((2, 3), (3, 2)), ((0, 2), (0,))])
def test_shapes_must_match_exactly(expected, actual):
    assert "shape" in str(mismatch(np.ones(expected, np.float32), np.ones(actual, np.float32)))


def test_large_tensors_are_compared_in_pieces_with_the_same_result():
    expected = np.random.default_rng(0).random((300, 400), np.float32)
    actual, atol = expected.T.copy().T + np.float32(0.5), np.linspace(1, 2, 400)
    shares = tolerance_shares(expected, actual, Tolerance(0, atol))
    np.testing.assert_allclose(shares, np.broadcast_to(0.5 / atol, shares.shape), rtol=1e-6)


@given(anything)
def test_rounding_to_bfloat16_keeps_eight_bits(values):
    with np.errstate(all="ignore"):
        rounded = PRECISIONS["bfloat16"].round(values)
        assert np.array_equal(np.isnan(rounded), np.isnan(values))
        normal = (np.abs(values) > 1e-37) & (np.abs(values) < 1e38)
        assert (np.abs(rounded - values)[normal] <= np.abs(values)[normal] * 2.0**-8).all()
    assert not (rounded.view(np.uint32)[normal] & 0xFFFF).any()


CASE = "cases:\n  - name: a\n    layer: {type: Softmax}\n    bottoms: [[[0.1, 2.3, -1.7]]]\n"


def statuses(path, answer, precision="float32"):
    backend = type("Port", (Backend,), {"run": lambda self, call: answer(call), "precision": precision})
    return [result.status for result in conformance.run(backend, path).results]


def no_backward(call):
    if call.top_diffs:
        raise Unsupported("backward")
    return golden(call)


def in_half(call):
    powers = np.exp(call.bottoms[0].astype(np.float16))
    return Outputs([powers / powers.sum()])


@pytest.mark.parametrize(
    ("answer", "wanted"),
    [
        (golden, ["pass", "pass"]),
        (lambda call: Outputs(golden(call).tops), ["pass", "unsupported"]),
        (lambda call: Outputs(golden(call).tops, [None]), ["pass", "unsupported"]),
        (no_backward, ["pass", "unsupported"]),
        (lambda call: Outputs([golden(call).tops[0].tolist()], [np.zeros((1, 3))]), ["pass", "fail"]),
        (lambda call: Outputs(golden(call).tops * 2, golden(call).bottom_diffs * 2), ["fail", "fail"]),
        (lambda call: Outputs([]), ["fail", "unsupported"]),
        (lambda call: golden(call).tops, ["error", "error"]),
        (lambda call: Outputs(golden(call).tops[0]), ["error", "error"]),
        (lambda call: Outputs([None]), ["error", "error"]),
        (lambda call: Outputs([golden(call).tops[0].astype(str)]), ["error", "error"]),
        (lambda call: Outputs([golden(call).tops[0] + 1j]), ["error", "error"]),
        (lambda call: (golden(call), call.bottoms[0].fill(0))[0], ["error", "error"]),
        (lambda call: 1 / 0, ["error", "error"]),
        (in_half, ["fail", "unsupported"]),
    ],
)
def test_statuses(write, answer, wanted):
    assert statuses(write(CASE), answer) == wanted


def test_the_tolerance_follows_the_stated_precision(write):
    assert statuses(write(CASE), in_half, "float16")[0] == "pass"
    assert statuses(write(CASE), lambda call: Outputs([golden(call).tops[0] * 1.05]), "float16")[0] == "fail"
    assert statuses(write(CASE.replace("2.3", "1e6")), in_half, "float16")[0] == "unsupported"
    assert statuses(write(CASE + "    expect: {tops: [[[1, 0, 0]]]}\n"), in_half, "float16")[0] == "fail"


def test_expect_overrides_the_golden_and_tolerance_overrides_the_default(write):
    stated = CASE + "    expect: {tops: [[[0.098, 0.886, 0.016]]]}\n"
    assert statuses(write(stated), golden) == ["fail", "pass"]
    assert statuses(write(stated + "    tolerance: {atol: 0.001}\n"), golden) == ["pass", "pass"]
    assert statuses(write(CASE + "    expect: {tops: [[0.098, 0.886, 0.016]]}\n"), golden) == ["fail", "pass"]
    assert statuses(write(CASE + "    expect: {bottom_diffs: [null]}\n"), golden) == ["pass"]


def test_only_an_ordinary_exception_passes_a_reject_check(write):
    def unsupported(call):
        raise Unsupported

    path = write(CASE.replace("[[[0.1, 2.3, -1.7]]]", "[[1, 2]]"))
    answers = (golden, lambda call: Outputs(call.bottoms), unsupported, lambda call: None, lambda call: exit(0))
    assert [statuses(path, answer) for answer in answers] == [["pass"], ["fail"], ["unsupported"], ["error"], ["crash"]]
