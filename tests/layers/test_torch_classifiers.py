"""The public Torch functions of Accuracy, Softmax and SoftmaxWithLoss."""

import math

import pytest

torch = pytest.importorskip("torch")
library = pytest.importorskip("conformance_torch")


@pytest.mark.parametrize(("revision", "overall", "recall"), [("1.0", 0.5, [0, 0, 1]), ("master", 0, [0, 0, 0])])
def test_accuracy(revision, overall, recall):
    scores, labels = torch.tensor([[3.0, 1, 1]] * 3).T, torch.tensor([1, 2, -1])
    tops = library.accuracy(scores, labels, top_k=2, axis=0, ignore_label=-1, per_class=True, revision=revision)
    assert [top.tolist() for top in tops] == [overall, recall]


def test_softmax():
    scores = torch.tensor([[0.0, 0], [math.log(3), 0]])
    torch.testing.assert_close(library.softmax(scores, axis=0), torch.tensor([[0.25, 0.5], [0.75, 0.5]]))


def test_softmax_with_loss_can_be_differentiated_repeatedly():
    scores = torch.tensor([[[0.0, 200], [math.nan, 0]]], requires_grad=True)
    loss = library.softmax_with_loss(scores, torch.tensor([[0, 9]]), axis=2, ignore_label=9, normalization="FULL")
    assert loss.item() == pytest.approx(87.33655 / 2)
    for _ in range(2):
        assert torch.autograd.grad(loss, scores, retain_graph=True)[0].tolist() == [[[-0.5, 0.5], [0, 0]]]
