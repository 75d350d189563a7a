from collections.abc import Iterator

import numpy as np

from conformance.layers.bvlc._recurrent import is_binary
from conformance.layers.definition import Call, Definition, Outputs
from conformance.layers.tolerance import Rounding, all_finite, largest


class LSTMUnit(Definition):
    """One step of an LSTM: from the previous cell, the inputs of the gates and cont, to the cell and h."""

    bottom_range = (3, 3)
    top_range = (2, 2)
    label_bottoms = (2,)
    backward_reads = ("bottoms", "top")

    def set_up(self) -> None:
        cell, gates, cont = self.shapes
        fits = len(cell) == 3 and cell[0] == 1 and gates == (*cell[:2], 4 * cell[2]) and cont == cell[:2]
        self.require(fits, "input-shapes", "the bottoms must have the shapes (1, N, H), (1, N, 4H) and (1, N)")
        self.top_shapes = [cell, cell]

    def is_derivative(self, call: Call) -> bool:
        return is_binary(call.bottoms[2])

    def rules_in_play(self, call: Call) -> Iterator[str]:
        cell, gates, cont = call.bottoms
        if cell.shape[2] > 1:
            yield "gate-blocks"
        if (cont == 0).any():
            yield "reset"
        if not is_binary(cont):
            yield from ("cont-multiplies", "forget-gradient")
        if max(largest(cell), largest(gates)) > 10:
            yield "large-values"
        if not all_finite(*call.bottoms):
            yield "non-finite"

    def rounding(self, call: Call, answer: Outputs, output: str, index: int) -> Rounding:
        # A gate errs by a few steps of 1, f * c + i * g cancels, and so do 1 - f and 1 - tanh(c)^2.
        cell, cont = np.abs(np.nan_to_num(call.bottoms[0], posinf=0, neginf=0)), np.abs(call.bottoms[2])[..., None]
        size = 1 + cont * cell
        if call.top_diffs is None or output == "tops":
            return Rounding(size=size, size_steps=8)
        cell_diff = np.abs(call.top_diffs[0]) + np.abs(call.top_diffs[1]) * size
        if index == 0:
            return Rounding(size=cell_diff * cont, size_steps=8)
        forget = cell_diff * cell * cont * (1 + cont)
        return Rounding(size=np.concatenate([cell_diff, forget, cell_diff, cell_diff], 2), size_steps=8)
