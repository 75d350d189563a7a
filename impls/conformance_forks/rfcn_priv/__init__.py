"""py-RFCN-priv, which many nets converted from other frameworks need."""

from conformance import Fork

FORK = Fork(
    __name__,
    "soeaver/py-RFCN-priv",
    "ec89b8656c750454c0cbfc64b630fcb4a95d2129",
    {"Pooling": "rfcn_pooling", "ConvolutionDepthwise": "convolution_depthwise", "Interp": "rfcn_interp"},
)
