"""The branch `intel` of BVLC's repository, which runs R-FCN's PSROIPooling on the CPU."""

from conformance import Fork

FORK = Fork(__name__, "BVLC/caffe", "3f494b442ee3f9d17a07b09ecbd5fa2bbda00836", {"PSROIPooling": "psroi_pooling"})
