from torch import Tensor

from conformance.layers.bvlc.parameter import Parameter


def parameter(blob: Tensor) -> Tensor:
    """Caffe's Parameter: a view of the blob, through which the gradient flows unchanged."""
    return blob.view_as(blob)


def run(layer: Parameter, blob: Tensor) -> list[Tensor]:
    return [parameter(blob)]
