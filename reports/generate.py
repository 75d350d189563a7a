"""Writes reports/scoreboard.md from a run of the shipped backends, the real ports and the real engines."""

import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).parent
BACKENDS = (
    "numpy",
    "torch",
    "onnx",
    "torch-stock",
    "onnx-stock",
    "opencv",
    "onnx-inference",
    "onnx-inference@openvino",
    "onnx-inference@opencv",
)


def conformance(*arguments):
    """The real ports do not conform, so only bad input or a backend that cannot run is a failure here."""
    if subprocess.run([sys.executable, "-m", "conformance", *arguments], stdout=subprocess.DEVNULL).returncode > 1:
        sys.exit(f"conformance {arguments[0]} could not finish")


if __name__ == "__main__":
    conformance("run", *(f"--backend={name}" for name in BACKENDS), "--out", HERE / "latest")
    conformance("report", HERE / "latest", "--out", HERE / "latest", "--markdown", HERE / "scoreboard.md")
