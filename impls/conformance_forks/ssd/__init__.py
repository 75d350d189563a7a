"""SSD, the single-shot detector."""

from conformance import Fork

FORK = Fork(
    __name__,
    "weiliu89/caffe",
    "4817bf8b4200b35ada8ed0dc378dceaf38c539e4",
    {"DetectionOutput": "detection_output", "Normalize": "normalize", "Permute": "permute", "PriorBox": "prior_box"},
)
