"""FaceBoxes, which changes SSD's priors."""

from conformance import Fork

FORK = Fork(
    __name__,
    "sfzhang15/FaceBoxes",
    "b52cc92f9362d3adc08d54666aeb9ebb62fdb7da",
    {"PriorBox": "faceboxes_prior_box"},
    based_on="ssd",
)
