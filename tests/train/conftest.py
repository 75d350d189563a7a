from importlib.util import find_spec

import pytest

_NEED_TORCH = ["test_gradients.py", "test_loops.py", "test_net.py", "test_wrong_numbers.py"]
collect_ignore = [] if find_spec("torch") else _NEED_TORCH


@pytest.fixture
def seeded_torch():
    import torch

    with torch.random.fork_rng():
        torch.manual_seed(0)
        yield
