"""Repeats the random cases on a backend, and shows how near its tallies come to their bound.

    python benchmarks/draws.py caffe 200

If the golden has the right chances, the tallies' standard scores have the mean 0 and the deviation 1.
"""

import math
import sys
from contextlib import closing

import numpy as np

from conformance.backends.registry import golden, load_backend
from conformance.cases.load import select
from conformance.check.chance import surprise
from conformance.check.judge import Terms, judge
from conformance.check.prepare import prepare


class Remembering:
    """Keeps a backend's last answer."""

    def __init__(self, backend):
        self.backend, self.precision, self.extras = backend, backend.precision, backend.extras

    def run(self, call):
        self.answer = self.backend.run(call)
        return self.answer


def main(name, repeats):
    cases = [prepare(case, "1.0") for case in select(layers=["Dropout", "Filler"]).cases]
    cases = [case for case in cases if not case.rejection and case.call.definition.is_random]
    failures, tallies = 0, []
    with closing(load_backend(name)) as backend:
        port = Remembering(backend)
        for prepared in cases * repeats:
            failures += sum(result.status != "pass" for result in judge(prepared, port, name, Terms()).results)
            tallies += golden(prepared.call.with_drawn(port.answer)).tallies
    variances = [(tally, tally.trials * tally.chance * (1 - tally.chance)) for tally in tallies]
    scores = [(each.count - each.trials * each.chance) / math.sqrt(spread) for each, spread in variances if spread > 20]
    print(f"{name}: {len(cases)} cases, {repeats} times each, {len(tallies):,} tallies, {failures} failed checks")
    print(f"largest share of the bound: {max(map(surprise, tallies)):.2f}")
    print(f"standard scores: mean {np.mean(scores):.3f}, deviation {np.std(scores):.3f}")


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]))
