"""Times each layer's golden beside the real Caffe.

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
from conformance.backends.caffe_install import caffe_python
from conformance.backends.registry import golden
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


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--layer", action="append", default=[], help="time only this layer type; may be repeated")
    options = parser.parse_args()
    cases = select([HERE / "workloads"], options.layer, revision="master").cases
    released = [case for case in cases if case.revision != "master"]  # The real Caffe is 1.0.
    if released:
        golden_table(released)


if __name__ == "__main__":
    main()
