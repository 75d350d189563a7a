"""A port that is random, or that stops early, gets no innocent layer blamed."""

import pytest

torch = pytest.importorskip("torch")

from conformance.testing import assert_matches  # noqa: E402
from model.nets import data, fc, layer, save, seeded_weights, write  # noqa: E402

NET = data(1, 40) + fc("fc1", "data", 64) + layer("side", "TanH", "fc1") + fc("fc2", "fc1", 2)


def failure(folder, forward):
    weights = seeded_weights(write(folder, NET))

    def linear(name, x):
        return torch.nn.functional.linear(x, *map(torch.tensor, weights[name]))

    with pytest.raises(AssertionError) as raised:
        assert_matches(lambda x: forward(linear("fc1", torch.tensor(x)), linear), *save(folder, NET, weights))
    return str(raised.value)


@pytest.mark.parametrize("seed", range(4))
def test_a_dropout_that_is_left_on_gets_no_fitted_cause(tmp_path, seed):
    with torch.random.fork_rng():
        torch.manual_seed(seed)
        message = failure(tmp_path, lambda x, linear: (x.tanh(), linear("fc2", torch.nn.functional.dropout(x, 0.1))))
    assert "other values each time" in message and "dropout" in message.partition("In the port:")[2].split("\n")[0]
    assert "Cause" not in message and "guilty" not in message


def test_a_layer_that_the_port_never_reached_is_not_guilty(tmp_path):
    message = failure(tmp_path, lambda x, linear: (linear("no such layer", x), x.tanh()))
    assert "did not compute is side (TanH)" in message and "KeyError" in message and "guilty" not in message
