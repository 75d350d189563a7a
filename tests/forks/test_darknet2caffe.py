"""Mish as Torch has it is right for inference, and is told why its gradient is not the fork's."""

import pytest

import conformance
from bundled import files_of

torch = pytest.importorskip("torch")
library = pytest.importorskip("conformance_torch")


def test_torchs_own_mish_fails_only_its_gradients_and_with_the_cause():
    port = library.TorchPort("mine")
    port.layer("Mish")(lambda call, x: torch.nn.functional.mish(x))
    run = conformance.run(port, files_of("darknet2caffe:Mish"), profile="training")
    failures = [result for result in run.results if result.failure]
    assert {result.check for result in failures} == {"backward"}
    assert all("true derivative" in str(result.cause) for result in failures)


def test_the_slope_is_taken_at_the_top_when_compiled_and_after_a_change_in_place():
    from conformance_forks.darknet2caffe.mish.torch import mish

    def doubled(x):
        return mish(x).mul_(2)

    for function in (doubled, torch.compile(doubled, fullgraph=True, backend="aot_eager")):
        x = torch.tensor([-30.0, 30.0], requires_grad=True)
        function(x).sum().backward()
        assert x.grad.tolist() == pytest.approx([1.2, 2])
