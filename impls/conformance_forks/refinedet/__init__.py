"""RefineDet, which decodes SSD's boxes in two steps."""

from conformance import Fork

FORK = Fork(
    __name__,
    "sfzhang15/RefineDet",
    "52b6fe23dc1a160fe710b7734576dca509bf4fae",
    {"DetectionOutput": "refinedet_detection_output"},
    based_on="ssd",
)
