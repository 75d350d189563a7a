"""Counts the model families that load, verify against the `torch` backend, and export.

    python benchmarks/families.py INDEX FOLDER [FAMILY...]

INDEX is a table with tabs and the columns `family`, `repository`, `path` and `shape`, and each prototxt is at
FOLDER/repository/path. A family counts if one of its files does all three, with no option but its input's shape. The
weights are seeded, and there is one input with a batch of 1. A large net runs on a smaller image if it can.
"""

import csv
import math
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

from conformance import InputError
from conformance.model import load_model
from conformance.model.verify.backend import verify_backend
from conformance.model.verify.export import export_graph
from conformance.model.verify.feeds import first_feed
from conformance.model.verify.inputs import Inputs
from conformance.report.terminal import summary

LARGE = 40_000_000  # Values in all tops together, which is about as many as ResNet-50 has.
SMALLER_SIDES = (64, 65, 96, 128, 129, 161, 193, 225, 257)


def small_net(model, shape):
    """The net with a batch of 1 where it allows that, and on a smaller image if it is large."""
    first = next(iter(model.inputs))
    net = model.net({first: shape} if shape else {})
    net = model.at_batch(net, 1) or net
    if sum(math.prod(top.shape) for node in net.nodes for top in node.tops) <= LARGE:
        return net
    shapes = {top.name: top.shape for top in net.inputs}
    for side in SMALLER_SIDES:
        with suppress(InputError):
            return model.net(shapes | {first: (*shapes[first][:2], *[side] * len(shapes[first][2:]))})
    return net


def obstacle(path, shape):
    """What keeps a prototxt from counting, or None."""
    try:
        model = load_model(path)
        net = small_net(model, shape)
        first = net.inputs[0].name
        values = first_feed(net, Inputs())[first]
        inputs = Inputs({top.name: top.shape for top in net.inputs}, {first: [values]})
        run = verify_backend(model, "torch", inputs, fixed_size=True, timeout=300)
        if not run.exit_status:
            with tempfile.TemporaryDirectory() as folder:
                run = export_graph(model, Path(folder, "net.onnx"), inputs, transform="omit")
    except InputError as error:
        return " ".join(str(error).replace(str(path), "").split())[:200]
    return "\n".join(line for line, _ in summary(run)) if run.exit_status else None


def main(index, folder, *chosen):
    counts = {}
    with open(index, encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file, delimiter="\t"):
            family = row["family"]
            if counts.get(family) or (chosen and family not in chosen):
                continue
            shape = tuple(int(size) for size in row["shape"].split(",") if size)
            cause = obstacle(Path(folder, row["repository"], row["path"]), shape)
            counts[family] = cause is None
            print(f"{family}: {cause or 'loads, verifies and exports'}", flush=True)
    print(f"{sum(counts.values())} of {len(counts)} families")


if __name__ == "__main__":
    main(*sys.argv[1:])
