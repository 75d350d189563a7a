"""Faster R-CNN's Python layer."""

from conformance import Fork

FORK = Fork(__name__, "rbgirshick/py-faster-rcnn", "", {})
