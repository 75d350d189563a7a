"""Ports that are wrong in one believable way, and ports that are right in an unusual one.

Each `ports_*.py` file registers functions of `(call, *bottoms, *blobs)` on NumPy arrays, which return
the tops or `Outputs`. A call that Caffe rejects is rejected for them, unless the fault is to accept it.
"""

from dataclasses import dataclass

from conformance import ArrayPort

PORTS = []


@dataclass(frozen=True)
class Port:
    layer: str
    rule: str | None  # The rule that it breaks; None for a faithful port.
    function: object
    revision: str = "1.0"
    precision: str = "float32"
    rejects: bool = True
    profile: str = "strict"

    @property
    def id(self):
        return f"{self.layer}-{self.function.__name__}"

    def backend(self):
        def checked(call, *tensors):
            if self.rejects:
                _ = call.definition
            return self.function(call, *tensors)

        backend = ArrayPort(self.id, self.precision)
        backend.layer(self.layer)(checked)
        return backend


def wrong(layer, rule, **options):
    def register(function):
        PORTS.append(Port(layer, rule, function, **options))
        return function

    return register


def faithful(layer, **options):
    return wrong(layer, None, **options)
