"""What the report says of a real port of a model, and of a real training loop."""

import shlex

import pytest

from conformance.report.load import read_results

torch = pytest.importorskip("torch")

from conformance.testing import assert_matches, assert_trains_like  # noqa: E402
from model import ports  # noqa: E402
from model.nets import save, seeded_weights, write  # noqa: E402
from train import loops  # noqa: E402

pytestmark = pytest.mark.filterwarnings("ignore:The statistics of bn", "ignore::DeprecationWarning")


@pytest.fixture
def weights(tmp_path):
    found = seeded_weights(write(tmp_path, ports.NET))
    save(tmp_path, ports.NET, found)
    return found


@pytest.mark.browser
def test_a_model_shows_its_sizes_its_precision_and_every_fault(show, cli, weights, tmp_path):
    (tmp_path / "my graph.onnx").write_bytes(ports.graph_of(ports.Port(weights, "eps", "shifted")))
    arguments = [
        "verify",
        "net.prototxt",
        "net.caffemodel",
        "--onnx",
        "my graph.onnx",
        "--shape",
        "1,3,12,12",
        "--fixed-size",
    ]
    cli(*arguments, "--out", "reports/latest")
    page, run = show(), read_results(tmp_path / "reports/latest")
    assert page.inner_text("h1") == "Does not conform to Caffe 1.0: 2 faults in a net of 16 layers."
    assert page.locator(".network dd").all_inner_texts() == ["float32", "[1, 3, 12, 12]"]
    first, second = page.locator(".fault").all_inner_texts()
    assert "First guilty layer: bn1" in first and "eps were 0.001" in first and "Also wrong: pool1" in second

    # The top of the page, the table and the failure itself give one measure of the error.
    failure, step = run.faults_of(run.networks[0])[0], run.networks[0].first_wrong_step
    share = failure.mismatches[0].share
    assert step.error / step.allowed == pytest.approx(share, rel=0.02) and f"{share:g} times" in first
    page.locator(".fault a").first.click()
    assert f"{share:g} times the tolerance" in page.inner_text(".body")
    assert shlex.split(page.inner_text(".command code")) == ["conformance", *arguments, "--out", "reports/rerun"]


def test_assert_matches_writes_a_report_when_it_fails(weights, tmp_path):
    files = tmp_path / "net.prototxt", tmp_path / "net.caffemodel"
    with pytest.raises(AssertionError, match=r"Report: .*index\.html"):
        assert_matches(ports.Port(weights, "unbiased fc4"), *files, out=tmp_path / "report")
    run = read_results(tmp_path / "report")
    assert [fault.case for fault in run.faults_of(run.networks[0])] == ["fc4"]


@pytest.mark.browser
def test_training_shows_the_step_at_which_it_departs(show, tmp_path):
    *paths, start = loops.files(tmp_path)
    port = loops.Port(start)
    optimizer = torch.optim.SGD(loops.groups(port, 0.05), 0.05, 0.9, weight_decay=0.0005)
    step = loops.body(port, optimizer, torch.optim.lr_scheduler.StepLR(optimizer, 3, 0.1), rescales=False)
    with pytest.raises(AssertionError):
        assert_trains_like(port, step, *paths, out=tmp_path / "reports/latest")
    page = show()
    assert page.inner_text("h1") == "Does not conform to Caffe 1.0: training departs at step 4 (iteration 3)."
    assert "Cause it applies the rate outside the momentum" in page.inner_text(".fault")
    assert page.locator(".network tbody .badge").all_inner_texts() == ["✓ passed"] * 3 + ["✕ failed"] * 3
    assert page.locator("text.blame").text_content() == "step 4"
