from torch import Tensor

from conformance_forks.pspnet.interp.torch import interp
from conformance_forks.rfcn_priv.rfcn_interp.definition import Interp


def run(layer: Interp, bottom: Tensor, *others: Tensor) -> list[Tensor]:
    size = (*others[0].shape, 1, 1, 1, 1)[2:4] if layer.use_blob_size else layer.size
    return [interp(bottom, size, layer.zoom, layer.shrink, -layer.crop_begin, -layer.crop_end)]
