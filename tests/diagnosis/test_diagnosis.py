"""The diagnosis names a cause only when it is shown, and otherwise says what it saw."""

import numpy as np
import pytest

import conformance
from conformance import ArrayPort
from conformance.backends.registry import golden
from conformance.results.broken_rules import broken_rules

NO_FLOOR = """
    import numpy as np
    from conformance import ArrayPort, Unsupported

    port = ArrayPort("exact")

    @port.layer("SoftmaxWithLoss")
    def loss(call, scores, labels):
        layer = call.definition
        if scores.ndim != 2 or layer.axis != 1 or call.layer.HasField("loss_param") or call.top_count != 1:
            raise Unsupported("only rows of scores")
        chosen = np.take_along_axis(scores, labels.reshape(-1, 1).astype(int), 1)[:, 0]
        return np.mean(np.logaddexp.reduce(scores.astype(float), 1) - chosen)
"""
ONE_CASE = "cases: [{name: c, layer: {type: SoftmaxWithLoss}, bottoms: [[[200, 0]], [1]]}]"
PLANES = """
    cases:
      - name: c
        layer: {type: ReLU}
        bottoms: [{shape: [2, 19, 3, 5], uniform: {min: 1, max: 2}}]
"""
KEEPS_THE_FIRST_TOP = """
    import numpy as np
    from conformance import ArrayPort

    port, tops = ArrayPort("stale"), {}

    @port.layer("ReLU")
    def relu(call, x):
        return tops.setdefault(x.shape, np.maximum(x, 0))
"""


def spoiled(layer, spoil):
    """The golden, with its first top passed through `spoil`."""
    port = ArrayPort("spoiled")
    port.layer(layer)(lambda call, *tensors: spoil(np.array(golden(call).tops[0])))
    return port


def only_failure(run):
    [failure] = [result for result in run.results if result.failure]
    return failure


def test_one_case_of_the_user_gets_its_cause_in_every_renderer(cli, write, tmp_path):
    write(NO_FLOOR, "port.py")
    done = cli("run", write(ONE_CASE), "-b", "port.py:port")
    forward = done.run["results"][0]
    assert forward["rule"] == "softmax_with_loss.floor" and "floor" in forward["cause"]
    cli("report", "reports/latest")
    written = [(tmp_path / "reports/latest" / name).read_text() for name in ("index.html", "summary.md")]
    for text in (done.stdout, *written):
        assert forward["cause"][1:20] in text


def test_a_rerun_of_a_failure_names_the_same_rule(write):
    spec = f"{write(NO_FLOOR, 'port.py')}:port"
    blamed = [result for result in conformance.run(spec, layers="SoftmaxWithLoss").results if result.rule][::7]
    assert len(blamed) > 2
    for result in blamed:
        rerun = conformance.run(spec, layers="SoftmaxWithLoss", filter=result.case)
        assert [each.rule for each in rerun.results if (each.case, each.check) == (result.case, result.check)] == [
            result.rule
        ]


def test_a_lost_remainder_is_located_and_blamed_on_no_rule(write):
    def lose_channels_past_16(top):
        if top.ndim == 4:
            top[:, 16:] = 0
        return top

    run = conformance.run(spoiled("ReLU", lose_channels_past_16), write(PLANES))
    failure = only_failure(run)
    assert broken_rules(run) == [] and failure.cause is None
    assert "only channels 16 to 18 of 19" in failure.message
    assert any("the number of channels is 16 and fails where it is 17" in seen for seen in failure.observations)


def test_the_last_column_is_named(write):
    def lose_the_last_column(top):
        if top.ndim == 4:
            top[..., -1] = 0
        return top

    assert (
        "the last column" in only_failure(conformance.run(spoiled("ReLU", lose_the_last_column), write(PLANES))).message
    )


def test_an_answer_that_changes_is_called_unrepeatable(write):
    random = np.random.default_rng(0)
    run = conformance.run(spoiled("ReLU", lambda top: top + random.random(top.shape)), write(PLANES))
    [seen] = only_failure(run).observations
    assert "not repeatable" in seen and broken_rules(run) == []


def test_stale_state_is_told_by_a_fresh_process(cli, write):
    write(KEEPS_THE_FIRST_TOP, "port.py")
    after = "        after: [{shape: [2, 19, 3, 5], fill: 5}]\n"
    done = cli("run", write(PLANES + after), "-b", "port.py:port")
    assert done.returncode == 1 and "It passes in a fresh process" in done.stdout and "Fix:" not in done.stdout


@pytest.mark.parametrize(
    ("spoil", "status", "words"),
    [(lambda top: top[:1], "fail", "shape"), (lambda top: top.missing, "error", "AttributeError")],
)
def test_a_wrong_shape_or_an_exception_is_reported_as_that(write, spoil, status, words):
    run = conformance.run(spoiled("ReLU", spoil), write(PLANES), profile="inference")
    failure = only_failure(run)
    assert failure.status == status and words in failure.message and broken_rules(run) == []


def test_a_port_that_fails_the_small_cases_is_not_asked_about_the_large_ones(write):
    port, sizes = ArrayPort("shifted"), []

    @port.layer("ReLU")
    def relu(call, x):
        sizes.append(x.size)
        return x + 1

    assert conformance.run(port, write(PLANES), isolate=False).exit_status == 1
    assert len(sizes) > 10 and max(sizes) <= 2000
