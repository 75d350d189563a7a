from importlib.util import find_spec

import pytest

collect_ignore = [] if find_spec("torch") else ["test_gradients.py", "test_loops.py", "test_net.py"]


@pytest.fixture
def seeded_torch():
    import torch

    with torch.random.fork_rng():
        torch.manual_seed(0)
        yield
