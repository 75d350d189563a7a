"""Caffe runs a blob's filler at set-up even when weights are loaded afterwards, so a bad one is a rejection."""

from conformance.layers.definition import Definition
from conformance.schema import Message
from conformance.schema.blobs import Shape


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
