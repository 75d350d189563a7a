from torch import Tensor

from conformance_forks.pspnet.interp.torch import interp
from conformance_forks.rfcn_priv.rfcn_interp.definition import Interp
from conformance_torch.checks import legacy_shape


def run(layer: Interp, bottom: Tensor, *others: Tensor) -> list[Tensor]:
    size = legacy_shape(others[0])[2:] if layer.use_blob_size else layer.size
    return [interp(bottom, size, layer.zoom, layer.shrink, -layer.crop_begin, -layer.crop_end)]
