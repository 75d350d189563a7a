"""On the CPU some Torch layers choose a kernel by their values. What a GPU or a graph runs instead is as exact."""

import pytest

import conformance
from bundled import LAYERS

torch = pytest.importorskip("torch")
library = pytest.importorskip("conformance_torch")

LIMIT = "deconvolution/non-finite-weight-with-a-stride"  # Only a look at the weights avoids it; see docs/backends.md.


@pytest.mark.parametrize("layer", LAYERS)
def test_every_case_passes_where_no_value_may_be_read(backend, monkeypatch, layer):
    port = backend("torch")
    monkeypatch.setattr(torch.compiler, "is_compiling", lambda: True)
    results = conformance.run(port, layers=[layer], revision="master").results
    assert results
    assert {result.case for result in results if result.status != "pass"} <= {LIMIT}


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    "transform",
    [lambda function, x: torch.jit.trace(function, x), lambda function, x: torch.vmap(function)],
    ids=["trace", "vmap"],
)
def test_a_transformed_layer_does_not_keep_the_choice(transform):
    def root(x):
        return library.power(x, 0.5)

    assert transform(root, torch.ones(1, 2))(torch.tensor([[4, -torch.inf]])).tolist() == [[2, torch.inf]]


def test_lstm_without_resets_equals_one_that_is_walked_and_its_top_may_be_changed():
    torch.manual_seed(0)
    x, *blobs = (torch.randn(shape, requires_grad=True) for shape in [(5, 2, 3), (16, 3), (16,), (16, 4)])
    state, answers = (torch.randn(1, 2, 4), torch.randn(1, 2, 4)), []
    for last in (1, 0):  # A reset at the last step, which is left out below, rules out the fused kernel.
        cont = torch.tensor([[0, 1], [1, 1], [1, 1], [1, 1], [last, 1]])
        top = library.lstm(x, cont, blobs, state=state)[0].mul_(2)[:-1]
        answers.append([top, *torch.autograd.grad(top.sum(), [x, *blobs])])
    torch.testing.assert_close(*answers)
