"""Times each layer's golden beside the real Caffe, and our Torch layer beside the stock operator.

A time is the forward pass plus the backward pass where there is one. Caffe is timed inside its own process.
Torch runs on one thread and is timed in processor time, with and without the backward pass.
"""

import argparse
import os
import time
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from statistics import geometric_mean

from timing import best, header, row

import conformance_caffe
from conformance import Program, Unsupported
from conformance.backends.caffe_install import caffe_python
from conformance.backends.registry import golden, load_backend
from conformance.cases.load import select
from conformance.check.prepare import prepare

HERE = Path(__file__).parent


def golden_table(cases):
    serve = Path(conformance_caffe.__file__).with_name("serve.py")
    timer = Program([caffe_python(), str(HERE / "caffe_timer.py"), str(serve)], {**os.environ, "GLOG_minloglevel": "2"})
    header("Workload", "Caffe, ms", "Golden, ms", "Caffe / golden")
    ratios, by_layer = {}, {}
    with closing(timer):
        for case in cases:
            call = prepare(case, "1.0").call
            caffe = float(timer.run(call).tops[0])
            # A fresh call each time, so that the golden pays for its set-up and checks as Caffe does not.
            ours = best(lambda call=call: golden(replace(call)))
            ratios[case.id] = caffe / ours
            by_layer.setdefault(case.type, []).append(caffe / ours)
            row(case.id, f"{caffe * 1e3:.1f}", f"{ours * 1e3:.1f}", f"{caffe / ours:.2f}")
    mean, worst = geometric_mean(map(geometric_mean, by_layer.values())), min(ratios, key=ratios.get)
    print(f"\nGeometric mean over {len(by_layer)} layers: {mean:.2f}. Worst: {worst}, {ratios[worst]:.2f}.")


def alternated(backends, call, seconds=0.3):
    """Each backend's shortest time. They take turns, so that a change in the machine's load reaches all."""
    rounds = []
    while len(rounds) < 3 or sum(map(sum, rounds)) < seconds:
        rounds.append([])
        for backend in backends:
            began = time.process_time()
            backend.run(call)
            rounds[-1].append(time.process_time() - began)
    return [min(times) for times in zip(*rounds)]


def gradient_count(outputs):
    return sum(diff is not None for diff in [*(outputs.bottom_diffs or ()), *(outputs.blob_diffs or ())])


def torch_cells(stock, ours, call):
    """Both times and their ratio, unless the stock port has no operator or leaves out a gradient."""
    expected = gradient_count(ours.run(call))  # The call keeps its definition, so no timing pays for the checks.
    try:
        comparable = gradient_count(stock.run(call)) == expected
    except Unsupported:
        comparable = False
    if not comparable:
        return ["-"] * 3
    stock_time, our_time = alternated([stock, ours], call)
    return f"{stock_time * 1e3:.1f}", f"{our_time * 1e3:.1f}", f"{our_time / stock_time:.2f}"


def torch_table(cases):
    import torch

    torch.set_num_threads(1)
    stock, ours = load_backend("torch-stock"), load_backend("torch")
    header("Workload", "Stock PyTorch, ms", "Our Torch, ms", "Ours / stock", "Ours / stock, forward only")
    for case in cases:
        call = prepare(case, case.revision or "1.0").call
        both = torch_cells(stock, ours, call)
        forward = torch_cells(stock, ours, replace(call, top_diffs=None)) if call.top_diffs else both
        row(case.id, *both, forward[-1])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--layer", action="append", default=[], help="time only this layer type; may be repeated")
    parser.add_argument("--only", choices=["golden", "torch"], help="print only this table")
    options = parser.parse_args()
    cases = select([HERE / "workloads"], options.layer, revision="master").cases
    released = [case for case in cases if case.revision != "master"]  # The real Caffe is 1.0.
    if options.only != "torch" and released:
        golden_table(released)
    if options.only != "golden":
        torch_table(cases)


if __name__ == "__main__":
    main()
