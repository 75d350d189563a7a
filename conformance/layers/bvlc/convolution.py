from conformance.layers.bvlc._convolution import Filtering


class Convolution(Filtering):
    """Each filter's dot product with each window of the zero-padded bottom, plus a bias."""
