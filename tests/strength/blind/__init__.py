"""Ports that a model wrote without sight of the cases, the rules or the known mistakes. They measure the suite.

The two sets were written independently, so each has its own tools. A port's `kind` is "kernel" for a fault of the
sort that optimised code has, "meaning" for a misreading of Caffe, or "faithful". The product must never use them.
"""

from conformance import Backend
from strength.blind import first, second

SETS = {"first": first.PORTS, "second": second.PORTS}


def backend_of(port):
    """A backend with fresh state that computes what the port does."""
    compute = port.make()

    class BlindPort(Backend):
        name = port.name

        def run(self, call):
            return compute(call)

    return BlindPort()
