import math

from torch import Tensor

from conformance.layers.bvlc.exp import Exp
from conformance_torch.dtypes import cast, single, widened
from conformance_torch.layers._neuron import affine, log_of_base


def exp(x: Tensor, base: float = -1.0, scale: float = 1.0, shift: float = 0.0) -> Tensor:
    """Caffe's Exp, base ^ (scale * x + shift). A base of -1 stands for e.

    Caffe computes base ^ shift apart, in float32, so that factor may overflow where the whole power would not.
    """
    base, scale, shift = single(base), single(scale), single(shift)
    log_base = log_of_base(base)
    overflows = log_base * shift > 100  # Python would raise an error for some of these.
    factor = math.inf if overflows else single((math.e if base == -1 else base) ** shift)
    powers = affine(widened(x), single(single(log_base) * scale)).exp()
    return cast(affine(powers, factor), x.dtype)


def run(layer: Exp, x: Tensor) -> list[Tensor]:
    param = layer.layer.exp_param
    return [exp(x, param.base, param.scale, param.shift)]
