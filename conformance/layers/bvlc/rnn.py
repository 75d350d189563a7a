from conformance.layers.bvlc._recurrent import Recurrent


class RNN(Recurrent):
    """A recurrent tanh layer, and a second tanh layer from its state to the top."""

    state_count = gate_count = 1
    slope = 1.0

    def set_up(self) -> None:
        super().set_up()
        self.blob_shapes += [(self.hidden, self.hidden), (self.hidden,)]
        self.fillers += [self.layer.recurrent_param.weight_filler, self.layer.recurrent_param.bias_filler]
