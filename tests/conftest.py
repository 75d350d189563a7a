import json
import os
import subprocess
import sys
import textwrap

import pytest
from hypothesis import settings

from conformance.backends.registry import load_backend
from conformance.errors import Unavailable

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


@pytest.fixture
def write(tmp_path):
    """Writes a file into the test's folder: text, which is dedented, or bytes."""

    def write_file(content, name="cases.yaml"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else textwrap.dedent(content).lstrip("\n").encode())
        return path

    return write_file


@pytest.fixture
def cli(tmp_path):
    """Runs the real command in the test's folder."""

    def run(*arguments, **options):
        command = [sys.executable, "-m", "conformance", *map(str, arguments)]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=300, **options)
        assert "Traceback" not in done.stderr, done.stderr
        results = tmp_path / "reports/latest/results.json"
        done.run = json.loads(results.read_text()) if results.exists() else None
        done.statuses = {(r["case"], r["check"]): r["status"] for r in done.run["results"]} if done.run else {}
        return done

    return run
