"""What the benchmarks share. It runs under Caffe's Python 3.7 too."""

import time


def best(action, seconds=0.4):
    """The shortest of at least three timings, repeated for some seconds."""
    times = []
    while len(times) < 3 or sum(times) < seconds:
        began = time.perf_counter()
        action()
        times.append(time.perf_counter() - began)
    return min(times)


def row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def header(*cells):
    print()
    row(*cells)
    row(*["---"] * len(cells))
