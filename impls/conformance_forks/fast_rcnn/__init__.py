"""Fast R-CNN."""

from conformance import Fork

FORK = Fork(__name__, "rbgirshick/caffe-fast-rcnn", "", {})
