"""The peak memory of the Torch loss, forward and backward, beside `cross_entropy`. Each runs in a new process."""

import subprocess
import sys

from timing import header, row

MEASURE = """
import resource, torch
from torch.nn.functional import cross_entropy
from conformance_torch import softmax_with_loss

def step(shape):
    scores, labels = torch.randn(shape, requires_grad=True), torch.randint(shape[1], shape[:1] + shape[2:])
    {loss}.backward()
    return scores.nbytes

step((2, 3))  # Loads the code.
before = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
size = step({shape})
print((resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before) * 1024 / size)
"""
LOSSES = ("cross_entropy(scores, labels, ignore_index=255)", "softmax_with_loss(scores, labels, ignore_label=255)")

if __name__ == "__main__":
    header("Scores", "`cross_entropy`, peak / scores", "`softmax_with_loss`, peak / scores")
    for shape in ((4096, 1000), (8, 21, 256, 256)):
        scripts = (MEASURE.format(loss=loss, shape=shape) for loss in LOSSES)
        peaks = (float(subprocess.check_output([sys.executable, "-c", script])) for script in scripts)
        row("x".join(map(str, shape)), *(f"{peak:.1f}" for peak in peaks))
