"""The distribution, installed as a user would and run from another folder."""

import os
import shutil
import subprocess
import sys
import sysconfig
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
pytestmark = [pytest.mark.package, pytest.mark.slow]


def call(*command, cwd, status=0, **options):
    done = subprocess.run(list(map(str, command)), cwd=cwd, capture_output=True, text=True, **options)
    assert done.returncode == status, done.stdout[-3000:] + done.stderr[-3000:]
    return done.stdout


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    """The working tree as a fresh git repository."""
    folder = tmp_path_factory.mktemp("source") / "project"
    shutil.copytree(ROOT, folder, ignore=shutil.ignore_patterns(".*", "__pycache__", "build", "*.egg-info", "latest"))
    call("git", "init", "-q", cwd=folder)
    call("git", "add", ".", cwd=folder)
    call("git", "-c", "user.name=test", "-c", "user.email=test@example.invalid", "commit", "-qm", "test", cwd=folder)
    return folder


@pytest.fixture(scope="module")
def wheel(source):
    call(sys.executable, "-m", "pip", "wheel", "-q", "--no-deps", "-w", source.parent, source, cwd=source.parent)
    [built] = source.parent.glob("*.whl")
    return built


def environment(folder, *requirements):
    call(sys.executable, "-m", "venv", "venv", cwd=folder)
    pip = (folder / "venv/bin/python", "-m", "pip", "install", "-q", "--no-compile", "-c", ROOT / "constraints.txt")
    call(*pip, *requirements, cwd=folder)
    return folder / "venv/bin/conformance"


def test_the_wheel_holds_everything_under_names_of_its_own(source, wheel):
    names = set(zipfile.ZipFile(wheel).namelist())
    assert all(name.startswith(("conformance/", "conformance_", "caffe_conformance-")) for name in names)
    for folder, prefix in (("conformance", "conformance/"), ("impls", ""), ("cases", "conformance/bundled/")):
        files = call("git", "ls-files", cwd=source / folder).splitlines()
        assert files and [file for file in files if prefix + file not in names] == []


@pytest.mark.parametrize("way", ["wheel", "git"])
def test_without_extras_it_runs_on_numpy_and_says_what_is_missing(source, wheel, tmp_path, way):
    command = environment(tmp_path, wheel if way == "wheel" else f"git+{source.as_uri()}")
    output = call(command, "run", cwd=tmp_path)
    assert "numpy: " in output and "extra [torch]" in output and "extra [onnx]" in output
    assert "extra [onnx]" in call(command, "run", "-b", "onnx", cwd=tmp_path, status=2)


def test_with_extras_it_runs_on_every_backend(source, tmp_path):
    # Older releases of pip want a host in a named requirement's URL.
    command = environment(tmp_path, f"caffe-conformance[torch,onnx] @ git+file://localhost{source}")
    output = call(command, "run", "--shard", "1/10", cwd=tmp_path)
    assert all(f"\n{name}: " in output for name in ("numpy", "torch", "onnx"))


def test_the_example_plug_in_installs_and_keeps_its_own_ci(source, backend, tmp_path):
    backend("torch")
    example = source / "examples/plugin"
    call(sys.executable, "-m", "pip", "install", "-q", "--no-deps", "--target", "site", example, cwd=tmp_path)
    env = {**os.environ, "PYTHONPATH": str(tmp_path / "site")}
    run = (Path(sysconfig.get_path("scripts"), "conformance"), "run", "-b", "my-port", "--layer", "SoftmaxWithLoss")
    assert "my-port breaks softmax_with_loss." in call(*run, cwd=tmp_path, env=env, status=1)
    assert " xfailed" in call(sys.executable, "-m", "pytest", "-q", "tests", cwd=example, env=env)


def test_the_plug_in_loads_under_pytest_6(tmp_path):
    call(sys.executable, "-m", "pip", "install", "-q", "--target", "site", "pytest==6.2.5", cwd=tmp_path)
    (tmp_path / "test_port.py").write_text(
        "from conformance.testing import suite\ntest = suite('numpy', layers='ReLU')"
    )
    env = {**os.environ, "PYTHONPATH": str(tmp_path / "site"), "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    command = (sys.executable, "-m", "pytest", "-p", "conformance.pytest_plugin", "test_port.py")
    output = call(*command, cwd=tmp_path, env=env)
    assert "pytest-6.2.5" in output and "Conforms to Caffe 1.0 on ReLU" in output
    call(*command, "--conformance-backend=numpy", cwd=tmp_path, env=env, status=4)
