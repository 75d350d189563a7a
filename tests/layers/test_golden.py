"""What the golden promises beyond Caffe's values, and sizes that the bundled cases do not reach."""

import tracemalloc

import numpy as np
import pytest

from bundled import LAYERS, accepted, kind_of
from conformance import Call
from conformance.backends.registry import golden
from conformance.schema.convert import to_layer
from conformance_numpy import NumpyBackend, golden_module


def module_of(layer):
    return golden_module(kind_of(layer))


def contents(tensors):
    return [np.asarray(tensor).tobytes() for tensor in tensors]


def peak_bytes(action):
    tracemalloc.start()
    try:
        action()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("layer", LAYERS)
def test_a_file_opens_by_saying_what_its_layer_does(layer):
    assert module_of(layer).__doc__.startswith(
        (kind_of(layer).__name__, getattr(kind_of(layer).based_on, "__name__", layer))
    )


@pytest.mark.parametrize("layer", LAYERS)
def test_backward_can_be_called_again_and_changes_nothing(layer):
    for prepared in accepted(layer):
        call = prepared.call
        inputs = [*call.bottoms, *call.blobs, *(call.top_diffs or ())]
        inputs_before = contents(inputs)
        with np.errstate(all="ignore"):
            tops, backward = module_of(layer).run(call.definition, *call.bottoms, *call.blobs)
            tops_before = contents(tops)
            if call.top_diffs is not None:
                first = backward(*call.top_diffs)
                first_before = contents(first)
                backward(*(np.asarray(3 * diff) for diff in call.top_diffs))
                assert contents(first) == first_before, prepared.case.id
                assert contents(backward(*call.top_diffs)) == first_before, prepared.case.id
        assert contents(tops) == tops_before, prepared.case.id
        assert contents(inputs) == inputs_before, prepared.case.id


def test_loading_it_leaves_the_allocator_alone():
    """Once glibc has seen a large block freed, it keeps freed memory for the rest of the process."""
    assert peak_bytes(NumpyBackend) < 100_000


@pytest.mark.parametrize("shape", [(700, 1000, 1), (2, 21, 30_000), (2, 300_000, 2)])
def test_accuracy_does_not_depend_on_its_blocks(shape):
    random = np.random.default_rng(0)
    scores = random.integers(0, 20, shape).astype(np.float32)
    labels = random.integers(0, shape[1], (shape[0], 1, shape[2]))
    top_k = shape[1] // 2
    best = np.argsort(scores, axis=1, kind="stable")[:, -top_k:]
    layer = to_layer({"type": "Accuracy", "accuracy_param": {"top_k": top_k}})
    [accuracy] = golden(Call(layer, [scores, labels.astype(np.float32)])).tops
    assert accuracy == np.float32((best == labels).any(axis=1).mean())


@pytest.mark.parametrize("top_k", [2, 5, 40])
def test_arg_max_orders_ties_and_infinities_as_a_whole_sort_does(top_k):
    values = np.random.default_rng(0).choice(np.float32([-np.inf, -1, -0.0, 0, 2, np.inf]), (30, 40, 3))
    values[0, 1:] = -np.inf
    layer = to_layer({"type": "ArgMax", "argmax_param": {"axis": 1, "top_k": top_k}})
    [top] = golden(Call(layer, [values])).tops
    assert np.array_equal(top, np.argsort(values, axis=1, kind="stable")[:, ::-1][:, :top_k])


@pytest.mark.parametrize("method", ["MAX", "AVE"])
def test_pooling_does_not_hold_all_its_windows_at_once(method):
    """These windows hold 961 times as many values as the bottom."""
    bottom = np.random.default_rng(0).standard_normal((1, 2, 200, 200), np.float32)
    layer = to_layer({"type": "Pooling", "pooling_param": {"pool": method, "kernel_size": 31, "pad": 15}})
    assert peak_bytes(lambda: golden(Call(layer, [bottom], top_diffs=[bottom]))) < 30 * bottom.nbytes
