"""SegNet."""

from conformance import Fork

FORK = Fork(__name__, "alexgkendall/caffe-segnet", "", {})
