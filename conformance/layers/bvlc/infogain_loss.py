import math
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from google.protobuf.message import DecodeError

from conformance.errors import InputError, Rejected
from conformance.files import read_bytes
from conformance.layers.bvlc._classes import Classifier, normalization, softmax_rules, softmax_steps
from conformance.layers.bvlc._losses import LOG_FLOOR, NormalizedLoss
from conformance.layers.definition import MAX_AXES, Call, Outputs
from conformance.layers.tolerance import Rounding
from conformance.schema import optional
from conformance.schema.blobs import Array, read_blob

MAX_SOURCE_BYTES = 256 << 20
# Of the rules about labels and softmaxes, this layer has only these.
_SHARED_RULES = (
    "axis",
    "spatial",
    "label-shape",
    "label-truncation",
    "large-scores",
    "ignore-label",
    "all-ignored",
    "nothing-ignored",
)


def read_matrix(path: Path) -> Array:
    """The values in a file that holds one binary BlobProto."""
    try:
        blob = read_blob(memoryview(read_bytes(path, MAX_SOURCE_BYTES)))
    except DecodeError:
        raise InputError(f"{path}: it is not a binary BlobProto") from None
    if len(blob.shape) > MAX_AXES or min(blob.shape, default=0) < 0 or math.prod(blob.shape) != blob.values.size:
        raise InputError(f"{path}: its {blob.values.size} values do not fit the shape of its BlobProto")
    return blob.values


class InfogainLoss(NormalizedLoss, Classifier):
    """A softmax, and its negative logarithms weighted by the label's row of a matrix H.

    H is the third bottom. Without one it is `source_matrix`, read from the file that the layer names.
    """

    bottom_range = (2, 3)
    top_range = (1, 2)
    constant_bottoms = (2,)

    def set_up(self) -> None:
        param = self.layer.infogain_loss_param
        self.read_engine(self.layer.softmax_param)
        self.require(not self.layer.loss_param.HasField("normalize"), "normalize", "write normalization instead")
        super().set_up()
        self.set_up_classes(param.axis, optional(self.layer.loss_param, "ignore_label"))
        self.normalization = normalization(self.layer.loss_param)
        self.top_shapes = [(), self.shapes[0]] if self.top_count == 2 else [()]

        self.source_matrix: Array | None = None
        if len(self.shapes) == 2:
            self.require(param.HasField("source"), "matrix-required", "give H as a third bottom or as source")
            try:
                self.source_matrix = read_matrix(Path(param.source))
            except InputError as error:
                raise Rejected(str(error), "layer.source-file") from None
            self.file_values = [self.source_matrix]
        size = math.prod(self.shapes[2]) if self.source_matrix is None else self.source_matrix.size
        self.require(size == self.classes**2, "matrix-size", f"H has {size} values for {self.classes} classes")

    @property
    def gradient_tops(self) -> list[int]:
        return [0]

    def matrix(self, *bottoms: Array) -> Array:
        """H, with one row per label."""
        return (bottoms[2] if self.source_matrix is None else self.source_matrix).reshape(self.classes, -1)

    def _gaps(self, call: Call) -> Array:
        """How far each score lies below the best of its position."""
        scores = call.bottoms[0].reshape(self.folded)
        return np.asarray(scores.max(1, keepdims=True) - scores)

    def is_derivative(self, call: Call) -> bool:
        return bool(self._gaps(call).max() + math.log(self.classes) < -math.log(LOG_FLOOR))

    def rules_in_play(self, call: Call) -> Iterator[str]:
        matrix, (_, counted) = self.matrix(*call.bottoms), self.labels(call.bottoms[1])
        yield from self.loss_rules(call)
        shared = (*self.label_rules(call), *softmax_rules(call.bottoms[0], self.axis))
        yield from (rule for rule in shared if rule in _SHARED_RULES)
        if not np.array_equal(matrix, matrix.T):
            yield "label-picks-row"
        if (np.abs(matrix.sum(1) - 1) > 1e-6).any():
            yield "row-sums"
        if self.source_matrix is None and self.shapes[2] != matrix.shape:
            yield "matrix-shape"
        if self.source_matrix is None and self.layer.infogain_loss_param.HasField("source"):
            yield "bottom-wins"
        if self.normalization != "VALID" or self.positions > 1:
            yield "normalization"
        if self.top_count == 2:
            yield "probability-top"
        if (self._gaps(call) > 9).any():
            yield from ("floor", "gradient-past-floor")
        if not (np.isfinite(call.bottoms[0]).reshape(self.folded) | counted).all():
            yield "ignored-non-finite"

    def rounding(self, call: Call, answer: Outputs, output: str, index: int) -> Rounding:
        steps = softmax_steps(call.bottoms[0], self.classes)
        if index == 1:
            return Rounding(steps)
        labels, counted = self.labels(call.bottoms[1])
        count, gaps = int(counted.sum()), self._gaps(call)
        rows = np.abs(self.matrix(*call.bottoms))[labels[:, 0]].transpose(0, 2, 1) / self.divisor(count)
        if output == "tops":
            # A probability's relative error is an absolute error in its logarithm, and H may have both signs.
            logs = np.fmin(gaps + math.log(self.classes), -math.log(LOG_FLOOR))
            terms, spread = count * self.classes, 16 + 4 * math.sqrt(count * self.classes)
            size = np.sum(rows * (1 + logs * spread / (spread + steps)), where=counted)
            return Rounding(16 + terms / 4, size, spread + steps)
        # p * sum(row) - row cancels, and p is at most exp(-gap).
        sizes = np.where(counted, np.exp(-gaps) * rows.sum(1, keepdims=True) + rows, 0) * abs(self.weight(call))
        return Rounding(steps, sizes.reshape(self.shapes[0]), steps)
