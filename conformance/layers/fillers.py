"""Caffe runs a blob's filler at set-up even when weights are loaded afterwards, so a bad one is a rejection."""

from conformance.layers.definition import Definition
from conformance.schema import FillerParameter, Message
from conformance.schema.blobs import Shape

_DEFAULTS: dict[float, Message] = {}


def constant(value: float) -> Message:
    """The filler of a blob that a layer sets to one value by itself."""
    return _DEFAULTS.setdefault(value, FillerParameter(value=value))


def is_layer_default(filler: Message) -> bool:
    """Whether a filler comes from `constant`, and so not from the prototxt."""
    return any(filler is default for default in _DEFAULTS.values())


def filler_or_constant(param: Message, value: float) -> Message:
    """A layer's `filler`. The layer's own default holds only if the field is absent: an empty one gives zeros."""
    return param.filler if param.HasField("filler") else constant(value)


def check_filler(layer: Definition, filler: Message, shape: Shape) -> None:
    """Reject the layer if Caffe has no such filler, or if the filler aborts on a blob of this shape.

    A layer calls this once for each blob, in their order, and so lists its `fillers`.
    """
    layer.fillers.append(filler)
    rank = len(shape)
    has_fan = rank >= 1 if layer.revision == "master" else rank <= 4
    fits = {
        "constant": True,
        "uniform": filler.min <= filler.max,
        "gaussian": filler.std > 0 and (filler.sparse == -1 or (rank > 0 and 0 <= filler.sparse <= shape[0])),
        "bilinear": rank == 4 and shape[2] == shape[3],
        **dict.fromkeys(("xavier", "msra", "positive_unitball"), has_fan),
    }
    layer.require(filler.type in fits, "layer.filler", f"there is no filler {filler.type!r}")
    runs = fits[filler.type] and (filler.sparse == -1 or filler.type == "gaussian")
    layer.require(runs, "layer.filler", f"the {filler.type} filler cannot fill a blob of shape {shape} as it is set")
