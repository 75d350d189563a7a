"""Any Caffe layer as an `nn.Module` that holds its weights."""

from collections.abc import Mapping, Sequence
from typing import Any

import torch
from torch import Tensor, nn

from conformance import define
from conformance.cases.tensors import seeded_blobs
from conformance.schema import Message
from conformance.schema.convert import to_layer
from conformance_torch.layers import run_layer


class Layer(nn.Module):
    """A Caffe layer, from its LayerParameter as prototxt, a mapping or a message.

    `bottom_shapes` fix the shapes of the weights; later calls may use any shapes that fit those.
    `blobs` are the weights in Caffe's order and layout, seeded when absent. `train()` and `eval()`
    select Caffe's phase. A call returns the top, or a tuple unless there is exactly one.
    """

    def __init__(
        self,
        layer: str | Mapping[str, Any] | Message,
        bottom_shapes: Sequence[Sequence[int]],
        blobs: Sequence[Any] | None = None,
        top_count: int | None = None,
        revision: str = "1.0",
    ) -> None:
        super().__init__()
        self.revision = revision
        message = to_layer(layer)
        self.serialized = message.SerializeToString()  # Bytes, so that the module pickles and copies.
        self.top_count = len(message.top) or 1 if top_count is None else top_count
        definition = define(message, [tuple(shape) for shape in bottom_shapes], self.top_count, "TEST", revision)
        values = [torch.as_tensor(blob).detach().clone() for blob in blobs or seeded_blobs(definition, message.name)]
        definition.check_blob_shapes([tuple(value.shape) for value in values])
        self.blobs = nn.ParameterList(
            nn.Parameter(value if value.is_floating_point() else value.float(), definition.blobs_have_gradients)
            for value in values
        )

    def forward(self, *bottoms: Tensor) -> Tensor | tuple[Tensor, ...]:
        shapes, phase = [tuple(bottom.shape) for bottom in bottoms], "TRAIN" if self.training else "TEST"
        layer = define(to_layer(self.serialized), shapes, self.top_count, phase, self.revision)
        layer.check_blob_shapes([tuple(blob.shape) for blob in self.blobs])
        values = run_layer(layer, *bottoms, *self.blobs)
        with torch.no_grad():
            for blob, updated in zip(self.blobs, values[layer.top_count :]):
                blob.copy_(updated)
        return values[0] if layer.top_count == 1 else tuple(values[: layer.top_count])

    def extra_repr(self) -> str:
        return str(to_layer(self.serialized).type)
