"""TextBoxes, which changes an early SSD's priors."""

from conformance import Fork

FORK = Fork(
    __name__,
    "MhLiao/TextBoxes",
    "fd4d7a96dce686938a8485ea5c2e895df592610a",
    {"DetectionOutput": "textboxes_detection_output", "PriorBox": "textboxes_prior_box"},
    based_on="ssd",
)
