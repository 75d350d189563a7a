"""The public Torch functions refuse arguments that do not fit, where Torch would often broadcast or clamp."""

import pytest

from conformance import Rejected

torch = pytest.importorskip("torch")
library = pytest.importorskip("conformance_torch")

IMAGE, FILTERS, ROWS, LABELS = (2, 4, 5, 5), (4, 4, 3, 3), (2, 4), (2,)
STEPS, CONT = (3, 2, 5), (3, 2)
LSTM_BLOBS = [torch.ones(shape) for shape in [(8, 5), (8,), (8, 2)]]
RNN_BLOBS = [torch.ones(shape) for shape in [(2, 5), (2,), (2, 2), (2, 2), (2,)]]

# The function, the shapes of its tensors, its other arguments, and a part of the message.
REFUSED = [
    ("accuracy", [ROWS, LABELS], {"top_k": 5}, "top_k"),
    ("accuracy", [ROWS, (1,)], {}, "labels"),
    ("accuracy", [ROWS, LABELS], {"revision": "2.0"}, "revision"),
    ("arg_max", [ROWS], {"top_k": 5}, "top_k"),
    ("arg_max", [ROWS], {"top_k": 0, "axis": 0}, "top_k"),
    ("batch_norm", [IMAGE, (1,), (4,), (1,)], {}, "mean_sum"),
    ("batch_norm", [IMAGE, (4,), (1,), (1,)], {}, "variance_sum"),
    ("batch_norm", [IMAGE, (4,), (4,), (4,)], {}, "weight"),
    ("batch_norm", [(4,), (1,), (1,), (1,)], {}, "at least 2 axes"),
    ("batch_reindex", [ROWS, ()], {}, "indices"),
    ("bias", [IMAGE, (4, 1)], {}, "operand"),
    ("bias", [ROWS, (4, 1)], {}, "do not fit"),
    ("concat", [ROWS, (3, 4)], {}, "may differ only"),
    ("contrastive_loss", [ROWS, (2, 1), LABELS], {}, "second"),
    ("contrastive_loss", [ROWS, ROWS, (1,)], {}, "one label"),
    ("contrastive_loss", [IMAGE, IMAGE, LABELS], {}, "features"),
    ("convolution", [IMAGE, FILTERS, (1,)], {}, "bias"),
    ("convolution", [IMAGE, FILTERS], {"group": 2}, "2 groups"),
    ("convolution", [IMAGE, (4, 4, 3)], {}, "weight"),
    ("convolution", [IMAGE, FILTERS], {"stride": 0}, "stride"),
    ("convolution", [IMAGE, FILTERS], {"pad": -1}, "pad"),
    ("convolution", [IMAGE, FILTERS], {"pad": [1, 1, 1]}, "once for each"),
    ("convolution", [IMAGE, FILTERS], {"dilation": 3}, "no window"),
    ("crop", [IMAGE, IMAGE], {"offset": -1}, "does not fit"),
    ("crop", [IMAGE, IMAGE], {"offset": [0, 0, 0]}, "offset"),
    ("crop", [IMAGE, ROWS], {}, "reference"),
    ("deconvolution", [IMAGE, FILTERS, (1,)], {}, "bias"),
    ("deconvolution", [IMAGE, (2, 4, 3, 3)], {}, "4 channels"),
    ("deconvolution", [IMAGE, FILTERS], {"pad": 4}, "leaves nothing"),
    ("dropout", [ROWS], {"dropout_ratio": 1.5, "phase": "TRAIN"}, "dropout_ratio"),
    ("dropout", [ROWS], {"phase": "train"}, "phase"),
    ("eltwise", [ROWS, (1, 4)], {}, "every bottom"),
    ("eltwise", [ROWS], {}, "at least two"),
    ("eltwise", [ROWS, ROWS], {"coeff": [1]}, "coeffs"),
    ("eltwise", [ROWS, ROWS], {"coeff": [1, 2], "operation": "PROD"}, "no coeff"),
    ("eltwise", [ROWS, ROWS], {"operation": "MIN"}, "operation"),
    ("euclidean_loss", [ROWS, (2, 1)], {}, "second"),
    ("euclidean_loss", [ROWS, (4, 2)], {}, "first axis"),
    ("exp", [ROWS], {"base": 0}, "base"),
    ("filter", [ROWS], {"selector": torch.ones(1)}, "first axis"),
    ("filter", [ROWS], {"selector": torch.ones(2, 2)}, "selector"),
    ("flatten", [IMAGE], {"axis": 3, "end_axis": 1}, "before"),
    ("hinge_loss", [ROWS, (1,)], {}, "first axis"),
    ("hinge_loss", [ROWS, LABELS], {"norm": "L3"}, "norm"),
    ("im2col", [ROWS], {"kernel_size": 1}, "spatial axis"),
    ("infogain_loss", [ROWS, LABELS, (4,)], {}, "matrix"),
    ("inner_product", [ROWS, (4, 3)], {}, "weight"),
    ("log", [ROWS], {"base": 1}, "base 1"),
    ("lrn", [IMAGE], {"local_size": 4}, "odd"),
    ("lrn", [IMAGE], {"norm_region": "ALL"}, "norm_region"),
    ("lrn", [ROWS], {}, "4 axes"),
    ("lstm", [STEPS, (3, 1)], {"blobs": LSTM_BLOBS}, "cont"),
    ("lstm", [STEPS, CONT], {"blobs": LSTM_BLOBS, "static": torch.ones(ROWS)}, "number of blobs"),
    ("lstm", [STEPS, CONT], {"blobs": LSTM_BLOBS, "state": (torch.ones(1, 1, 2),) * 2}, "state"),
    ("lstm_unit", [(1, 2, 3), (1, 2, 4), (1, 2)], {}, "gates"),
    ("lstm_unit", [(1, 2, 3), (1, 2, 12), (1, 1)], {}, "cont"),
    ("multinomial_logistic_loss", [ROWS, (2, 2)], {}, "labels"),
    ("mvn", [(*IMAGE, 1)], {}, "at most 4 axes"),
    ("pooling", [IMAGE], {"kernel_size": 2, "pad": 2}, "smaller than the kernel"),
    ("pooling", [IMAGE], {"kernel_size": 7}, "no window"),
    ("pooling", [IMAGE], {}, "kernel_size"),
    ("pooling", [IMAGE], {"global_pooling": True, "stride": 2}, "global"),
    ("pooling", [IMAGE], {"kernel_size": 2, "pool": "STOCHASTIC"}, "pool"),
    ("pooling", [IMAGE], {"kernel_size": 2, "round_mode": "UP"}, "round_mode"),
    ("pooling", [IMAGE], {"kernel_size": 2, "pool": "AVE", "return_mask": True}, "mask"),
    ("pooling", [(4, 5, 5)], {"kernel_size": 2}, "4 axes"),
    ("reduction", [ROWS], {"operation": "MAX"}, "operation"),
    ("reshape", [ROWS], {"shape": (3, -1)}, "do not fit"),
    ("reshape", [ROWS], {"shape": (-1, -1)}, "do not fit"),
    ("reshape", [ROWS], {"shape": (0, 0, 0)}, "axis 2"),
    ("reshape", [ROWS], {"shape": (4,), "axis": 1, "num_axes": 2}, "num_axes"),
    ("rnn", [STEPS, CONT], {"blobs": [*RNN_BLOBS[:4], torch.ones(1)]}, "output's bias"),
    ("rnn", [STEPS, CONT], {"blobs": RNN_BLOBS[:3]}, "number of blobs"),
    ("sigmoid_cross_entropy_loss", [ROWS, (2, 1)], {}, "targets"),
    ("slice", [ROWS], {"tops": 3}, "divide"),
    ("slice", [ROWS], {"slice_point": [4]}, "rise strictly"),
    ("slice", [ROWS], {"tops": 3, "slice_point": [1]}, "3 tops"),
    ("softmax", [(4,)], {}, "no axis 1"),
    ("softmax_with_loss", [ROWS, LABELS], {"normalization": "MEAN"}, "normalization"),
    ("softmax_with_loss", [IMAGE, LABELS], {}, "labels"),
    ("split", [ROWS], {"tops": 0}, "at least one"),
    ("spp", [IMAGE], {"pyramid_height": 0}, "pyramid_height"),
    ("tile", [ROWS], {"tiles": 0}, "tiles"),
]


@pytest.mark.parametrize(("name", "shapes", "arguments", "message"), REFUSED)
def test_a_function_refuses(name, shapes, arguments, message):
    with pytest.raises(Rejected, match=message):
        getattr(library, name)(*[torch.zeros(shape) for shape in shapes], **arguments)


@pytest.mark.parametrize("label", [-100, 4])
def test_a_label_outside_the_classes_is_not_ignored(label):
    with pytest.raises(IndexError):
        library.softmax_with_loss(torch.zeros(ROWS), torch.tensor([0, label]))


@pytest.mark.parametrize("bound", [0.1, -1 / 3, 1e-30, 3.4028235e38, 1e39])
def test_a_bound_is_compared_as_the_float32_that_caffe_holds(bound):
    held = torch.tensor(bound, dtype=torch.float64).float().double()
    assert library.threshold(held, bound).item() == 0
    assert library.clip(torch.tensor(torch.inf, dtype=torch.float64), -1, bound) == held


def test_an_empty_list_of_sizes_stands_for_the_default():
    x, weight = torch.randn(IMAGE), torch.randn(FILTERS)
    assert torch.equal(library.convolution(x, weight, stride=[], pad=[], dilation=[]), library.convolution(x, weight))
