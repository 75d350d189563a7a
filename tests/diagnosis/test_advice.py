"""A port is blamed for the rule that it breaks, and one that follows a rule's fix passes."""

import numpy as np
import pytest
import torch
import torch.nn.functional as F

import conformance
from conformance import ArrayPort, Unsupported
from conformance.cases.rules import find_rule
from conformance_torch import TorchPort


@pytest.mark.parametrize(("mode", "cause"), [("edge", "repeating the first"), ("reflect", "by reflection")])
def test_an_lrn_that_pads_its_channels_otherwise_breaks_only_the_window(mode, cause):
    port = ArrayPort(mode)

    @port.layer("LRN")
    def lrn(call, x):
        layer = call.definition
        if layer.within_channel:
            raise Unsupported("only across channels")
        padded = np.pad(x * x, [(0, 0), (layer.size // 2,) * 2, (0, 0), (0, 0)], mode)
        sums = np.lib.stride_tricks.sliding_window_view(padded, layer.size, 1).sum(-1)
        return x * (layer.k + layer.weight * sums) ** -layer.beta

    failures = [each for each in conformance.run(port, layers=["LRN"], profile="inference").results if each.failure]
    blamed = [each for each in failures if each.rule]  # No mistake is tried on the largest cases.
    assert {each.rule for each in blamed} == {"lrn.window"}
    assert all(cause in each.cause for each in blamed)


def logaddexp(x):
    return torch.logaddexp(x, torch.zeros_like(x))


@pytest.mark.parametrize(("word", "function"), [("softplus", F.softplus), ("logaddexp", logaddexp)])
def test_the_fix_for_large_values_in_bnll_passes(word, function):
    port = TorchPort(word)
    port.layer("BNLL")(lambda call, x: function(x))
    assert word in find_rule("bnll.large-values").fix
    assert conformance.run(port, layers=["BNLL"], profile="training").exit_status == 0


@pytest.mark.parametrize("word", ["binary_cross_entropy_with_logits", "logaddexp"])
def test_the_fix_for_large_logits_passes(word):
    port = TorchPort(word)

    @port.layer("SigmoidCrossEntropyLoss")
    def loss(call, x, target):
        if call.layer.HasField("loss_param"):
            raise Unsupported("only the default divisor")
        target = target.reshape(x.shape)
        if word == "logaddexp":
            return (logaddexp(x) - x * target).sum() / len(x)
        return F.binary_cross_entropy_with_logits(x, target, reduction="sum") / len(x)

    assert word in find_rule("sigmoid_cross_entropy_loss.large-logits").fix
    results = conformance.run(port, layers=["SigmoidCrossEntropyLoss"], profile="training").results
    assert {each.status for each in results} == {"pass", "unsupported"}
