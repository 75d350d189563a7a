"""The layers that nets converted from Darknet use."""

from conformance import Fork

FORK = Fork(__name__, "ChenYingpeng/darknet2caffe", "f6d9ea33c199dc0881531f75651f2a9abafca73f", {"Mish": "mish"})
