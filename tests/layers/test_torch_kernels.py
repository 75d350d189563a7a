"""Where Torch's own kernels would be wrong, and where a layer chooses between two of them."""

import math

import numpy as np
import pytest

from conformance import Call
from conformance.backends.registry import golden
from conformance.schema.convert import to_layer

torch = pytest.importorskip("torch")
library = pytest.importorskip("conformance_torch")


@pytest.mark.parametrize("rank", [1, 2, 3])
@pytest.mark.parametrize(("kernel", "stride"), [(2, 2), (3, 2), (4, 2), (4, 3)])
@pytest.mark.parametrize("layer_type", ["Convolution", "Deconvolution"])
def test_an_infinite_weight_with_a_stride_reaches_only_its_own_cells(layer_type, kernel, stride, rank):
    random = np.random.default_rng(0)
    x = random.standard_normal((2, 16, *[9] * rank), np.float32)
    weight = random.standard_normal((16, 16, *[kernel] * rank), np.float32)
    weight.flat[0], weight.flat[-1] = np.inf, -np.inf
    tensors = [torch.tensor(values, requires_grad=True) for values in (x, weight)]
    top = getattr(library, layer_type.lower())(*tensors, stride=stride)
    diff = random.standard_normal(top.shape, np.float32)
    top.backward(torch.tensor(diff))

    param = {"num_output": 16, "kernel_size": kernel, "stride": stride, "bias_term": False}
    with np.errstate(invalid="ignore"):
        answer = golden(Call(to_layer({"type": layer_type, "convolution_param": param}), [x], [weight], 1, [diff]))
    np.testing.assert_allclose(top.detach(), answer.tops[0], atol=1e-3)
    np.testing.assert_allclose(tensors[0].grad, answer.bottom_diffs[0], atol=1e-3)
    np.testing.assert_allclose(tensors[1].grad, answer.blob_diffs[0], atol=1e-3)


@pytest.mark.parametrize("name", ["convolution", "deconvolution"])
def test_a_strided_layer_trains_under_autocast(name):
    torch.manual_seed(0)
    tensors = [torch.randn(shape, requires_grad=True) for shape in [(2, 4, 5, 5), (4, 4, 3, 3), (4,)]]
    expected = torch.autograd.grad(getattr(library, name)(*tensors, stride=2).sum(), tensors)
    with torch.autocast("cpu", torch.bfloat16):
        top = getattr(library, name)(*tensors, stride=2)
    assert top.dtype == torch.bfloat16
    torch.testing.assert_close(torch.autograd.grad(top.sum(), tensors), expected, atol=0.2, rtol=0.05)


def test_batch_norm_divides_by_a_deviation_of_zero():
    x = torch.tensor([[3.0], [1], [2]], requires_grad=True)
    top = library.batch_norm(x, torch.tensor([2.0]), torch.tensor([-0.5]), torch.ones(1), eps=0.5)
    top.sum().backward()
    torch.testing.assert_close(top, torch.tensor([[math.inf], [-math.inf], [math.nan]]), equal_nan=True)
    assert x.grad.tolist() == [[math.inf]] * 3


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    "transform",
    [lambda function, x: torch.jit.trace(function, x), lambda function, x: torch.vmap(function)],
    ids=["trace", "vmap"],
)
def test_a_transformed_layer_does_not_keep_a_choice_by_values(transform):
    def best_two(x):
        return library.arg_max(x, top_k=2, axis=-1)

    transformed = transform(best_two, torch.tensor([[1.0, 4, 3, 2]]))
    assert transformed(torch.ones(1, 4)).tolist() == [[3, 2]]


@pytest.mark.parametrize(
    ("function", "shapes"),
    [
        (lambda x, *blobs: library.lstm(x, torch.ones(5, 2), blobs), [(5, 2, 3), (16, 3), (16,), (16, 4)]),
        (lambda x, weight: library.convolution(x, weight, pad=1), [(2, 2, 4, 4), (2, 2, 3, 3)]),
        (lambda x, weight: library.convolution(x, weight, stride=2), [(2, 2, 4, 4), (2, 2, 3, 3)]),
        (lambda x, weight: library.deconvolution(x, weight, stride=2), [(2, 2, 4, 4), (2, 2, 3, 3)]),
        (lambda x, weight: library.deconvolution(x, weight, stride=2), [(2, 2, 4), (2, 2, 3)]),
        (lambda x: library.batch_norm(x, torch.zeros(3), torch.ones(3), torch.ones(1)), [(4, 3)]),
        (lambda x: library.batch_norm(x, torch.zeros(3), torch.ones(3), torch.ones(1), False), [(4, 3)]),
        (library.prelu, [(4, 3), (3,)]),
        (library.elu, [(4, 3)]),
    ],
)
def test_a_top_may_be_changed_in_place(function, shapes):
    torch.manual_seed(0)
    inputs = [torch.randn(shape, requires_grad=True) for shape in shapes]
    in_place = torch.autograd.grad(function(*inputs).relu_().sum(), inputs)
    torch.testing.assert_close(in_place, torch.autograd.grad(function(*inputs).relu().sum(), inputs))
