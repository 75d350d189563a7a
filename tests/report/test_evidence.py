import tracemalloc

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from conformance.check.compare import compare
from conformance.check.evidence import HEAT_MAP_SIDE, WINDOW, evidence
from conformance.layers.tolerance import Tolerance


def evidence_of(actual):
    return compare("top", np.zeros_like(actual), actual, Tolerance(atol=1.0))[1].evidence


def test_a_small_tensor_is_shown_whole():
    found = evidence_of(np.float32([0.5, np.nan, -3]))
    assert found == {"start": 0, "expected": [0, 0, 0], "actual": [0.5, "nan", -3], "differs": [1, 2]}


def test_the_histogram_counts_values_by_their_share_of_the_tolerance():
    errors = [0] * 50 + [0.05, 1, 1, 1.001, 50, 500, 5e3, 5e4, 1e30, np.inf, np.nan]
    assert evidence_of(np.float32(errors))["histogram"] == [50, 1, 2, 1, 1, 1, 1, 1, 1, 2]


def test_the_maps_show_a_wrong_border_of_one_channel():
    actual = np.zeros((2, 3, 4, 5), np.float32)
    actual[:, 1, :, -1] = 50
    assert evidence_of(actual)["heat_maps"] == [
        {"axes": [2, 3], "block": [1, 1], "rows": ["00004"] * 4},
        {"axes": [0, 1], "block": [1, 1], "rows": ["040"] * 2},
    ]


@given(st.lists(st.sampled_from([1, 2, 3, 7]), max_size=4), st.integers(WINDOW + 1, 300), st.randoms())
def test_one_wrong_value_is_found_in_every_map(shape, length, random):
    shape.insert(random.randint(0, len(shape)), length)
    actual = np.zeros(shape, np.float32, order=random.choice("CF"))
    index = tuple(map(random.randrange, shape))
    actual[index] = 5
    found = evidence_of(actual)
    assert [found["start"] + i for i in found["differs"]] == [np.ravel_multi_index(index, shape)]
    assert sum(found["histogram"]) == actual.size
    assert sorted(a for each in found["heat_maps"] for a in each["axes"]) == [a for a, n in enumerate(shape) if n > 1]
    for each in found["heat_maps"]:
        cells = np.array([list(map(int, row)) for row in each["rows"]])
        cell = [0, *(index[axis] // step for axis, step in zip(each["axes"], each["block"]))][-2:]
        assert np.argwhere(cells).tolist() == [cell] and max(cells.shape) <= HEAT_MAP_SIDE


def test_a_large_tensor_is_not_copied_many_times():
    values = np.full((4, 16, 128, 128), 2, np.float32)
    tracemalloc.start()
    evidence(values, values, values)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < values.nbytes
