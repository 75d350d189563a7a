"""Times each layer's golden beside the real Caffe, and our Torch layer beside the stock operator.

A time is the forward pass plus the backward pass where there is one. Caffe is timed inside its own process.
"""

import argparse
import os
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from statistics import geometric_mean

from timing import best, header, row

import conformance_caffe
from conformance import Program
from conformance.caffe_install import caffe_python
from conformance.cases.load import select
from conformance.registry import golden, load_backend
from conformance.trial import prepare

HERE = Path(__file__).parent


def stock_time(stock, call):
    try:
        stock.run(call)
    except Exception:  # The stock port has no operator for it.
        return None
    return best(lambda: stock.run(call))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--layer", action="append", default=[])
    parser.add_argument("--no-torch", action="store_true")
    options = parser.parse_args()
    serve = Path(conformance_caffe.__file__).with_name("serve.py")
    timer = Program([caffe_python(), str(HERE / "caffe_timer.py"), str(serve)], {**os.environ, "GLOG_minloglevel": "2"})
    rows = []
    with closing(timer):
        for case in select([HERE / "workloads"], options.layer).cases:
            call = prepare(case, case.revision or "1.0").call
            caffe = float(timer.run(call).tops[0])
            # A fresh call each time, so that the golden pays for its set-up and checks as Caffe does not.
            rows.append((case, caffe, best(lambda call=call: golden(replace(call)))))

    header("Workload", "Caffe, ms", "Golden, ms", "Caffe / golden")
    for case, caffe, ours in rows:
        row(case.id, f"{caffe * 1e3:.1f}", f"{ours * 1e3:.1f}", f"{caffe / ours:.2f}")
    by_layer = {}
    for case, caffe, ours in rows:
        by_layer.setdefault(case.type, []).append(caffe / ours)
    ratios = {layer: geometric_mean(each) for layer, each in by_layer.items()}
    worst = min(rows, key=lambda each: each[1] / each[2])
    print(f"\nGeometric mean over {len(ratios)} layers: {geometric_mean(ratios.values()):.2f}.", end=" ")
    print(f"Worst: {worst[0].id}, {worst[1] / worst[2]:.2f}.")
    if options.no_torch:
        return

    torch = load_backend("torch")
    try:
        stock = load_backend("torch-stock")
    except Exception:
        stock = None
    header("Workload", "Stock PyTorch, ms", "Our Torch, ms", "Ours / stock")
    for case, *_ in rows:
        call = prepare(case, case.revision or "1.0").call
        ours, theirs = best(lambda call=call: torch.run(call)), stock_time(stock, call)
        row(
            case.id,
            *([f"{theirs * 1e3:.1f}"] if theirs else "-"),
            f"{ours * 1e3:.1f}",
            f"{ours / theirs:.2f}" if theirs else "-",
        )


if __name__ == "__main__":
    main()
