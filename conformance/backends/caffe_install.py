"""Installs conda-forge's build of Caffe 1.0, and finds the Python that has Caffe."""

import json
import os
import platform
import shutil
import subprocess
from pathlib import Path

from conformance.errors import Unavailable, how_it_ended

# The package's own metadata is stale: it solves to libraries that it was not built against.
_LIBRARIES = (
    "python=3.7 libopencv=4.3.0 boost=1.72 glog=0.4 gflags=2.2 libprotobuf=3.12 protobuf=3.12 hdf5=1.10.6 "
    "lmdb leveldb libopenblas numpy six scikit-image"
)
_CAFFE = "caffe=1.0=py37h3ef49ce_210"
_OWN_BUILD = "To use a pycaffe of your own instead, name its Python in CONFORMANCE_CAFFE_PYTHON."


def _prefix() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "caffe-conformance" / "caffe-1.0"


def caffe_python() -> str:
    """The Python named by CONFORMANCE_CAFFE_PYTHON, else the one that `install` made."""
    if own := os.environ.get("CONFORMANCE_CAFFE_PYTHON"):
        return own
    if not (_prefix() / "installed").exists():
        raise Unavailable("Caffe is not installed: run `conformance caffe install` or set CONFORMANCE_CAFFE_PYTHON")
    return str(_prefix() / "bin" / "python")


def _call(*command: str) -> str:
    done = subprocess.run(command, capture_output=True, text=True, errors="replace")
    if done.returncode:
        printed = f"{done.stdout}\n{done.stderr}".strip()[-2000:] or "It printed nothing."
        raise Unavailable(f"`{' '.join(command[:2])}` {how_it_ended(done.returncode)}:\n{printed}\n{_OWN_BUILD}")
    return done.stdout


def install() -> Path:
    """Set Caffe up in the user's cache folder, unless it is there already, and return its Python."""
    prefix = _prefix()
    python = prefix / "bin" / "python"
    if (prefix / "installed").exists():
        return python
    here = os.environ.get("CONDA_SUBDIR") or f"{platform.system()} {platform.machine()}"
    if here not in ("linux-64", "Linux x86_64"):
        raise Unavailable(f"conda-forge builds Caffe 1.0 for linux-64 only, and this is {here}. {_OWN_BUILD}")
    mamba = shutil.which("micromamba")
    if mamba is None:
        raise Unavailable("installing Caffe needs micromamba on the PATH; see https://mamba.readthedocs.io")
    channel = ("--override-channels", "-c", "conda-forge")
    shutil.rmtree(prefix, ignore_errors=True)  # What an interrupted attempt left.
    _call(mamba, "create", "-y", "-p", str(prefix), *channel, *_LIBRARIES.split())
    packages = json.loads(_call(mamba, "search", "--json", *channel, _CAFFE))["result"]["pkgs"]
    if not packages:
        raise Unavailable(f"conda-forge has no {_CAFFE} for this platform; it is built for linux-64")
    # Installing by address skips the solver, which cannot meet the package's pin on scikit-image.
    _call(mamba, "install", "-y", "-p", str(prefix), packages[0]["url"])
    _call(str(python), "-c", "import caffe")
    (prefix / "installed").touch()
    return python
