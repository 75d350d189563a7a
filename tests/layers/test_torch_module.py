"""`Layer` behaves as any other `nn.Module` does."""

import copy
import pickle

import pytest

from conformance import Rejected

torch = pytest.importorskip("torch")
library = pytest.importorskip("conformance_torch")

CONVOLUTION = 'type: "Convolution" convolution_param { num_output: 2 kernel_size: 3 weight_filler { type: "xavier" } }'


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda module: pickle.loads(pickle.dumps(module))])
def test_a_copy_has_its_own_blobs_and_compiles(duplicate):
    torch.compiler.reset()
    module, x = library.Layer(CONVOLUTION, [(1, 3, 5, 5)]), torch.randn(2, 3, 6, 4)
    other = duplicate(module)
    assert list(other.state_dict()) == ["blobs.0", "blobs.1"]
    assert other.blobs[0].data_ptr() != module.blobs[0].data_ptr()
    torch.testing.assert_close(torch.compile(other, fullgraph=True, backend="eager")(x), module(x))


def test_a_module_that_was_saved_without_its_shapes_runs():
    module, x = library.Layer(CONVOLUTION, [(1, 3, 5, 5)]), torch.randn(2, 3, 6, 4)
    loaded = library.Layer.__new__(library.Layer)
    loaded.__setstate__({name: value for name, value in module.__getstate__().items() if name != "bottom_shapes"})
    torch.testing.assert_close(loaded(x), module(x))


@pytest.mark.parametrize(
    ("layer", "first", "later", "top"),
    [
        (CONVOLUTION, [(1, 3, 5, 5)], [(4, 3, 9, 3)], (4, 2, 7, 1)),
        ('type: "Pooling" pooling_param { global_pooling: true }', [(1, 3, 5, 5)], [(2, 4, 9, 3)], (2, 4, 1, 1)),
        ('type: "Pooling" pooling_param { kernel_size: 5 }', [(1, 3, 5, 5)], [(2, 4, 9, 6)], (2, 4, 5, 2)),
        ('type: "SPP" spp_param { pyramid_height: 2 }', [(1, 3, 5, 5)], [(2, 4, 9, 6)], (2, 20)),
        ('type: "Reshape" reshape_param { shape { dim: 0 dim: -1 } }', [(1, 3, 5)], [(2, 4, 9)], (2, 36)),
        ('type: "Crop"', [(1, 1, 5, 5), (1, 1, 2, 2)], [(2, 3, 9, 9), (2, 1, 7, 6)], (2, 3, 7, 6)),
        ('type: "Flatten"', [(2, 3)], [(2, 3, 4)], (2, 12)),
        ('type: "Concat" concat_param { axis: -1 }', [(2, 3)] * 2, [(2, 3, 4)] * 3, (2, 3, 12)),
        ('type: "InnerProduct" inner_product_param { num_output: 3 }', [(1, 8)], [(5, 2, 4)], (5, 3)),
    ],
)
def test_later_bottoms_may_have_any_shapes_that_fit_the_blobs(layer, first, later, top):
    assert library.Layer(layer, first)(*map(torch.ones, later)).shape == top


@pytest.mark.parametrize(
    ("layer", "later"),
    [(CONVOLUTION, [(1, 1, 5, 5)]), (CONVOLUTION, [(1, 3, 5, 5)] * 2), ('type: "BatchNorm"', [(2, 1, 5, 5)])],
)
def test_later_bottoms_that_do_not_fit_are_refused(layer, later):
    with pytest.raises(Rejected):
        library.Layer(layer, [(1, 3, 5, 5)])(*map(torch.ones, later))


@pytest.mark.parametrize("compiled", [False, True])
def test_batch_norm_updates_its_blobs_only_in_training(compiled):
    torch.compiler.reset()
    module = library.Layer('type: "BatchNorm"', [(2, 1)], [[0.0], [0.0], [0.0]])
    function = torch.compile(module, fullgraph=True, backend="aot_eager") if compiled else module
    x = torch.tensor([[1.0], [3]])
    torch.testing.assert_close(function(x), torch.tensor([[-1.0], [1]]))
    assert [blob.item() for blob in module.blobs] == [2, 2, 1]
    module.eval()
    torch.testing.assert_close(function(x), torch.tensor([[-1.0], [1]]) / 2**0.5)
    assert [blob.item() for blob in module.blobs] == [2, 2, 1]


def test_a_layer_that_caffe_refuses_only_in_training_runs_in_eval():
    module, x = library.Layer('type: "Dropout" dropout_param { dropout_ratio: 2 }', [(2,)]), torch.ones(2)
    assert torch.equal(module.eval()(x), x)
    with pytest.raises(Rejected, match="dropout_ratio"):
        module.train()(x)
