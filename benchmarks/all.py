"""Runs every benchmark, each in a process of its own, and prints Markdown."""

import subprocess
import sys
from pathlib import Path

for name in ("harness", "scaling", "layers", "torch_layers", "memory", "models", "training", "report"):
    print(f"\n## {name}", flush=True)
    subprocess.run([sys.executable, Path(__file__).with_name(f"{name}.py")], check=True)
