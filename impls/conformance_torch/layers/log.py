from torch import Tensor

from conformance.errors import Rejected
from conformance.layers.bvlc.log import Log
from conformance_torch.dtypes import cast, single, widened
from conformance_torch.layers._neuron import affine, log_of_base


def log(x: Tensor, base: float = -1.0, scale: float = 1.0, shift: float = 0.0) -> Tensor:
    """Caffe's Log, the logarithm of scale * x + shift. A base of -1 stands for e."""
    log_base = log_of_base(single(base))
    if log_base == 0:
        raise Rejected("there is no logarithm to the base 1")
    natural = affine(widened(x), single(scale), single(shift)).log()
    return cast(affine(natural, 1 / log_base), x.dtype)


def run(layer: Log, x: Tensor) -> list[Tensor]:
    param = layer.layer.log_param
    return [log(x, param.base, param.scale, param.shift)]
