"""Which Caffe a Pooling or an Interp is read as, and the sizes that ConvolutionDepthwise has no default for."""

import pytest

import conformance
from bundled import files_of
from conformance import Undefined
from conformance.backends.registry import golden
from conformance.layers.lookup import define

IMAGE = (1, 2, 8, 8)


@pytest.mark.parametrize(
    ("field", "prefix", "side"),
    [
        ("", "pooling", 4),
        ("round_mode: FLOOR", "pooling", 3),
        ("ceil_mode: true", "rfcn_pooling", 4),
        ("ceil_mode: false", "rfcn_pooling", 3),
    ],
)
def test_field_13_is_read_by_its_name(field, prefix, side):
    layer = define(f'type: "Pooling" pooling_param {{ kernel_size: 3 stride: 2 {field} }}', [IMAGE], revision="master")
    assert (layer.prefix(), layer.top_shapes) == (prefix, [(1, 2, side, side)])


def test_interp_is_pspnets_unless_it_needs_this_fork():
    zoom = 'type: "Interp" interp_param { zoom_factor: 2 }'
    assert define(zoom, [IMAGE]).prefix() == "interp"
    assert define(zoom, [IMAGE, IMAGE]).prefix() == "rfcn_interp"
    assert define(zoom, [IMAGE], forks=["rfcn-priv"]).prefix() == "rfcn_interp"


@pytest.mark.parametrize(("given", "missing"), [("pad: 1", "stride"), ("stride: 1", "pad")])
def test_a_depthwise_layer_names_the_size_that_it_lacks(given, missing):
    with pytest.raises(Undefined, match=f"no default {missing}"):
        define(f'type: "ConvolutionDepthwise" convolution_param {{ kernel_size: 3 {given} }}', [IMAGE])


def test_one_module_follows_the_second_bottoms_size():
    torch = pytest.importorskip("torch")
    from conformance_torch import Layer

    module = Layer('type: "Interp" interp_param { use_blob_size: true }', [IMAGE, IMAGE])
    assert module(torch.ones(IMAGE), torch.ones(3, 1, 5, 11)).shape == (1, 2, 5, 11)


def test_a_wrong_depthwise_port_is_diagnosed_on_bottoms_with_fewer_axes_too():
    """Convolution's mistakes are tried on these, although its own bottoms have every axis that it slides along."""

    class Shifted(conformance.Backend):
        def run(self, call):
            return conformance.Outputs([top + 1 for top in golden(call).tops])

    results = conformance.run(Shifted(), files_of("rfcn-priv:ConvolutionDepthwise"), filter="fewer-axes").results
    assert [result.status for result in results if result.check == "forward"] == ["fail"] * 3
