"""The layers that nets converted from Darknet use."""

from conformance import Fork

FORK = Fork(__name__, "ChenYingpeng/darknet2caffe", "", {})
