"""Every layer compiles to one graph with Caffe's gradients, and exports with a free batch.

`Layer` calls each layer's public function, so this covers both.
"""

import copy
import math
from typing import NamedTuple

import numpy as np
import pytest

from bundled import BVLC_LAYERS, FORK_LAYERS, accepted
from conformance import Call, define
from conformance.backends.registry import golden
from conformance.cases.tensors import seeded_blobs
from conformance.layers.lookup import definition_class
from conformance.schema import message_class
from conformance.schema.convert import to_layer

torch = pytest.importorskip("torch")
library = pytest.importorskip("conformance_torch")

N = "batch"
IMAGE, ROWS, LABELS, PIXEL_LABELS = (N, 4, 7, 6), (N, 4), (N,), (N, 7, 6)


class Example(NamedTuple):
    """A layer as prototxt, and the shapes of its bottoms. The first bottom starts with the values `first`."""

    type: str
    fields: str = ""
    shapes: tuple = (IMAGE,)
    tops: int = 1
    first: tuple = ()  # Values on which Caffe's gradient is not autograd's.

    def __str__(self):
        return f"{self.type} {self.fields}"


EXAMPLES = [
    Example("AbsVal"),
    Example("Accuracy", "", (ROWS, LABELS)),
    Example("Accuracy", "accuracy_param { top_k: 2 ignore_label: 1 }", (IMAGE, PIXEL_LABELS), tops=2),
    Example("ArgMax", "argmax_param { axis: 1 }"),
    Example("ArgMax", "argmax_param { top_k: 3 out_max_val: true }", first=(9, 9, 9, 9)),
    Example("BatchNorm"),
    Example("BatchNorm", "batch_norm_param { eps: 0 }", (ROWS,)),
    Example("BatchReindex", "", (IMAGE, (5,))),
    Example("Bias"),
    Example("BNLL"),
    Example("Clip", "clip_param { min: -0.5 max: 1 }", first=(math.nan, 1)),
    Example("Concat", "", (IMAGE, (N, 2, 7, 6))),
    Example("Concat", "concat_param { axis: 0 }", (ROWS, ROWS)),
    Example("ContrastiveLoss", "contrastive_loss_param { margin: 4 }", (ROWS, ROWS, LABELS)),
    Example("ContrastiveLoss", "contrastive_loss_param { margin: 20 legacy_version: true }", (ROWS, ROWS, LABELS)),
    Example("Convolution", "convolution_param { num_output: 2 kernel_size: 3 pad: 1 }"),
    Example("Convolution", "convolution_param { num_output: 2 kernel_size: 3 stride: 2 group: 2 }"),
    Example("Convolution", "convolution_param { num_output: 2 kernel_size: 2 dilation: 0 axis: 2 }"),
    Example("Crop", "crop_param { offset: 1 }", (IMAGE, (N, 1, 3, 4))),
    Example("Deconvolution", "convolution_param { num_output: 2 kernel_size: 3 bias_term: false }"),
    Example("Deconvolution", "convolution_param { num_output: 2 kernel_size: 4 stride: 2 pad: 1 }"),
    Example("Deconvolution", "convolution_param { num_output: 2 kernel_size: 3 stride: 2 group: 2 }", ((N, 4, 5),)),
    Example("Dropout", "dropout_param { dropout_ratio: 0 }"),
    Example("Eltwise", "eltwise_param { coeff: 2 coeff: -1 }", (ROWS, ROWS)),
    Example("Eltwise", "eltwise_param { operation: MAX }", (ROWS, ROWS, ROWS), first=(math.nan,)),
    Example("Eltwise", "eltwise_param { operation: PROD stable_prod_grad: false }", (ROWS, ROWS), first=(0,)),
    Example("ELU", "elu_param { alpha: 0.5 }", first=(math.inf,)),
    Example("Embed", "embed_param { input_dim: 2 num_output: 3 }", (ROWS,)),
    Example("EuclideanLoss", "", (ROWS, (N, 2, 2))),
    Example("Exp", "exp_param { base: 2 scale: 0.5 shift: 1 }"),
    Example("Filter", "", (ROWS, LABELS)),
    Example("Flatten"),
    Example("HingeLoss", "hinge_loss_param { norm: L2 }", (ROWS, LABELS)),
    Example("Im2col", "convolution_param { kernel_size: 3 stride: 2 pad: 1 }"),
    Example("InfogainLoss", "loss_param { ignore_label: 1 }", (IMAGE, PIXEL_LABELS, (4, 4)), first=(90,)),
    Example("InnerProduct", "inner_product_param { num_output: 3 }"),
    Example("Log", "log_param { base: 10 scale: 0.5 shift: 4 }"),
    Example("LRN", "lrn_param { local_size: 3 }"),
    Example("LRN", "lrn_param { local_size: 3 norm_region: WITHIN_CHANNEL }"),
    Example("LSTM", "recurrent_param { num_output: 2 }", ((2, N, 3), (2, N))),
    Example(
        "LSTM",
        "recurrent_param { num_output: 2 expose_hidden: true }",
        ((2, N, 3), (2, N), ROWS, (1, N, 2), (1, N, 2)),
        tops=3,
    ),
    Example("LSTMUnit", "", ((1, N, 2), (1, N, 8), (1, N)), tops=2),
    Example("MultinomialLogisticLoss", "", (ROWS, LABELS), first=(0, 0)),
    Example("MVN", "mvn_param { eps: 0.5 }"),
    Example("MVN", "mvn_param { normalize_variance: false across_channels: true }", (ROWS,)),
    Example("Parameter", "parameter_param { shape { dim: 2 dim: 3 } }", ()),
    Example("Pooling", "pooling_param { kernel_size: 3 stride: 2 }", first=(math.nan,)),
    Example("Pooling", "pooling_param { kernel_size: 3 stride: 2 pad: 2 }", tops=2),
    Example("Pooling", "pooling_param { pool: AVE kernel_size: 2 stride: 3 }"),
    Example("Pooling", "pooling_param { pool: AVE global_pooling: true }"),
    Example("Power", "power_param { power: 3 scale: 2 }", first=(0,)),
    Example("Power", "power_param { power: 0.5 shift: 8 }"),
    Example("PReLU", first=(math.nan,)),
    Example("Reduction", "reduction_param { operation: MEAN coeff: 2 }"),
    Example("ReLU", first=(-math.inf,)),
    Example("ReLU", "relu_param { negative_slope: 0.1 }", first=(math.nan,)),
    Example("Reshape", "reshape_param { shape { dim: 0 dim: -1 dim: 3 } }"),
    Example("RNN", "recurrent_param { num_output: 2 expose_hidden: true }", ((2, N, 3), (2, N), (1, N, 2)), tops=2),
    Example("Scale", "scale_param { bias_term: true }"),
    Example("Scale", "scale_param { axis: 0 }", (IMAGE, ROWS)),
    Example("Sigmoid"),
    Example("SigmoidCrossEntropyLoss", "", (ROWS, ROWS), first=(math.inf,)),
    Example("SigmoidCrossEntropyLoss", "loss_param { ignore_label: 1 normalization: VALID }", (ROWS, ROWS)),
    Example("Silence", tops=0),
    Example("Slice", "slice_param { slice_point: 1 }", tops=2),
    Example("Softmax"),
    Example("SoftmaxWithLoss", "", (ROWS, LABELS), first=(0, 0, 200)),
    Example("SoftmaxWithLoss", "loss_param { ignore_label: 1 }", (IMAGE, PIXEL_LABELS)),
    Example("Split", tops=2),
    Example("SPP", "spp_param { pyramid_height: 2 }"),
    Example("Swish", "swish_param { beta: 2 }"),
    Example("TanH"),
    Example("Threshold", "threshold_param { threshold: 0.1 }"),
    Example("Tile", "tile_param { tiles: 2 }"),
]
ONE_OF_EACH_TYPE = {example.type: example for example in reversed(EXAMPLES)}.values()


def in_phases(usual, other):
    """Every example in one phase, and one of each type in the other too."""
    return [(example, usual) for example in EXAMPLES] + [(example, other) for example in ONE_OF_EACH_TYPE]


@pytest.fixture(autouse=True)
def fresh_compiler():
    torch.compiler.reset()


def module_of(example, phase):
    shapes = [[3 if size == N else size for size in shape] for shape in example.shapes]
    text = f'type: "{example.type}" {example.fields}'
    blobs = seeded_blobs(define(text, shapes, example.tops, revision="master"), "")  # The default fillers give zeros.
    return library.Layer(text, shapes, blobs, example.tops, "master").train(phase == "TRAIN")


def call_of(example, module, batch):
    """A call with the module's present blobs and phase. Its labels are 0 and 1 in turn."""
    random = np.random.default_rng(batch)
    shapes = [[batch if size == N else size for size in shape] for shape in example.shapes]
    bottoms = [random.standard_normal(shape, np.float32) for shape in shapes]
    for i in (1,) if example.type == "Filter" else definition_class(example.type).label_bottoms:
        bottoms[i] = np.resize(np.float32([0, 1]), shapes[i])
    if example.first:
        bottoms[0].flat[: len(example.first)] = example.first
    blobs = [blob.detach().numpy().copy() for blob in module.blobs]
    phase = "TRAIN" if module.training else "TEST"
    return Call(to_layer(module.serialized), bottoms, blobs, example.tops, None, phase, "master")


def assert_close(tensors, arrays):
    for tensor, array in zip(tensors, arrays, strict=True):
        np.testing.assert_allclose(tensor.detach(), array, rtol=1e-4, atol=1e-4)


def as_tuple(tops):
    return tops if isinstance(tops, tuple) else (tops,)


def test_the_examples_cover_every_layer_and_every_layer_has_a_function():
    assert {example.type for example in EXAMPLES} == set(BVLC_LAYERS)
    functions = {definition_class(layer).prefix() for layer in BVLC_LAYERS}
    assert set(library.__all__) == {"Layer", "Net", "Solver", "TorchPort", "fill_", *functions}


def assert_trains_like_the_golden(function, module, call):
    definition, random = call.definition, np.random.default_rng(0)
    bottoms = [torch.tensor(x, requires_grad=i in definition.gradient_bottoms) for i, x in enumerate(call.bottoms)]
    tops = as_tuple(function(*bottoms))
    diffs = [random.standard_normal(top.shape, np.float32) for top in tops] if definition.has_backward else None
    with np.errstate(all="ignore"):
        answer = golden(Call(call.layer, call.bottoms, call.blobs, call.top_count, diffs, call.phase, call.revision))
    assert_close(tops, answer.tops)
    assert_close(module.blobs, answer.blobs or call.blobs)
    if diffs:
        inputs = [bottoms[i] for i in definition.gradient_bottoms]
        inputs += [module.blobs[i] for i in definition.gradient_blobs]
        expected = [answer.bottom_diffs[i] for i in definition.gradient_bottoms]
        expected += [answer.blob_diffs[i] for i in definition.gradient_blobs]
        read = definition.gradient_tops
        seeds = [torch.tensor(diffs[i]) for i in read]
        assert_close(torch.autograd.grad([tops[i] for i in read], inputs, seeds), expected)


@pytest.mark.parametrize(("example", "phase"), in_phases("TRAIN", "TEST"), ids=str)
@pytest.mark.slow
def test_a_layer_compiles_to_one_graph_with_caffes_gradients(example, phase):
    module = module_of(example, phase)
    compiled = torch.compile(module, fullgraph=example.type != "Filter", backend="aot_eager")
    assert_trains_like_the_golden(compiled, module, call_of(example, module, 3))


@pytest.mark.parametrize(("example", "phase"), in_phases("TEST", "TRAIN"), ids=str)
@pytest.mark.slow
def test_a_layer_exports_with_a_free_batch(example, phase):
    module, batch = module_of(example, phase), torch.export.Dim("batch")
    free = tuple({shape.index(N): batch} if N in shape else None for shape in example.shapes)
    bottoms = tuple(map(torch.tensor, call_of(example, module, 3).bottoms))
    shapes = {"bottoms": free} if free else None
    exported = torch.export.export(module, bottoms, dynamic_shapes=shapes, strict=False).module()
    for size in (2, 5):
        call = call_of(example, module, size)
        with np.errstate(all="ignore"):
            answer = golden(call)
        with torch.no_grad():
            assert_close(as_tuple(exported(*map(torch.tensor, call.bottoms))), answer.tops)
        assert_close(module.blobs, answer.blobs or call.blobs)


@pytest.mark.parametrize("layer", FORK_LAYERS)
@pytest.mark.slow
def test_a_forks_layer_compiles_and_exports(layer):
    """On its first and last cases with finite values. Only a layer whose size follows the values may break a graph."""
    calls = [each.call for each in accepted(layer) if all(np.isfinite(x).all() for x in each.call.bottoms)]
    for call in (calls[0], calls[-1]):
        torch.compiler.reset()
        definition = call.definition
        module = library.Layer(call.layer, definition.shapes, call.blobs, call.top_count).train(call.phase == "TRAIN")
        bottoms, tops = tuple(map(torch.tensor, call.bottoms)), golden(call).tops
        if not definition.tops_follow_values:
            exported = torch.export.export(copy.deepcopy(module), bottoms, strict=False).module()
            assert_close(as_tuple(exported(*bottoms)), tops)
        compiled = torch.compile(module, fullgraph=not definition.tops_follow_values, backend="aot_eager")
        assert_close(as_tuple(compiled(*bottoms)), tops)


def test_dropout_stays_random_in_a_graph():
    torch.manual_seed(0)
    module, x = library.Layer('type: "Dropout"', [(2, 100)]), torch.ones(2, 100)
    exported = torch.export.export(module, (x,), dynamic_shapes={"bottoms": ({0: torch.export.Dim("batch")},)})
    compiled = torch.compile(module, fullgraph=True, backend="aot_eager")
    for function in (compiled, exported.module()):
        first, second = function(torch.ones(3, 100)), function(torch.ones(3, 100))
        assert set(first.flatten().tolist()) == {0, 2}
        assert not torch.equal(first, second)
    assert torch.equal(torch.compile(module.eval(), fullgraph=True, backend="aot_eager")(x), x)


def small_net(x, labels, filters, weight):
    x = library.relu(library.convolution(library.power(x, scale=0.5, shift=1), filters, stride=2, pad=1), 0.1)
    x = library.pooling(library.exp(x, base=2, scale=0.1), 3, stride=2)
    x = library.pooling(library.eltwise(x, x, operation="PROD", stable_prod_grad=False), global_pooling=True)
    return library.softmax_with_loss(library.inner_product(x, weight), labels, ignore_label=1)


def test_a_net_of_functions_compiles_for_changing_batches_in_channels_last():
    torch.manual_seed(0)
    compiled = torch.compile(small_net, fullgraph=True, backend="aot_eager")
    weights = [torch.randn(shape, requires_grad=True) for shape in [(4, 3, 3, 3), (5, 4)]]
    for batch in (2, 6):
        x = torch.randn(batch, 3, 12, 12).to(memory_format=torch.channels_last).requires_grad_()
        losses = [net(x, torch.arange(batch) % 5, *weights) for net in (compiled, small_net)]
        torch.testing.assert_close(*losses)
        torch.testing.assert_close(*(torch.autograd.grad(loss, [x, *weights]) for loss in losses))


def test_infogain_loss_compiles_with_its_matrix_in_a_file(tmp_path):
    matrix, path = torch.tensor([[1.0, 2], [3, 4]]), tmp_path / "matrix.binaryproto"
    blob = message_class("BlobProto")(shape={"dim": [2, 2]}, data=matrix.flatten().tolist())
    path.write_bytes(blob.SerializeToString())
    module = library.Layer({"type": "InfogainLoss", "infogain_loss_param": {"source": str(path)}}, [(3, 2), (3,)])
    scores, labels = torch.randn(3, 2), torch.tensor([0, 1, 1])
    expected = library.infogain_loss(scores, labels, matrix)
    torch.testing.assert_close(torch.compile(module, fullgraph=True, backend="aot_eager")(scores, labels), expected)
    torch.testing.assert_close(torch.export.export(module, (scores, labels)).module()(scores, labels), expected)
