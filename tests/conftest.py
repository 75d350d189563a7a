import os

import pytest
from hypothesis import settings

from conformance.errors import Unavailable
from conformance.registry import load_backend

pytest_plugins = ["pytester"]

settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=150)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def backend():
    """Loads a backend by name, once. One that cannot run skips the test, unless CONFORMANCE_REQUIRE names it."""
    loaded = {}

    def load(name):
        if name not in loaded:
            try:
                loaded[name] = load_backend(name)
            except Unavailable as reason:
                loaded[name] = reason
        if isinstance(loaded[name], Unavailable):
            required = name in os.environ.get("CONFORMANCE_REQUIRE", "").split(",")
            (pytest.fail if required else pytest.skip)(f"{name}: {loaded[name]}")
        return loaded[name]

    yield load
    for each in loaded.values():
        if not isinstance(each, Unavailable):
            each.close()
