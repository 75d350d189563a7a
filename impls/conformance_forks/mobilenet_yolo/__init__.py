"""MobileNet-YOLO."""

from conformance import Fork

FORK = Fork(__name__, "eric612/MobileNet-YOLO", "", {})
