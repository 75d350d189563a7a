"""PSPNet. ICNet and DeepLab have the same Interp, and Temporal Segment Networks the same BN."""

from conformance import Fork

FORK = Fork(
    __name__, "hszhao/PSPNet", "798bdc907c8630e8c3997ebfdd0d7cae0c5ab03b", {"Interp": "interp", "BN": "pspnet_bn"}
)
