"""A second FaceBoxes, which adds fields to SSD's priors."""

from conformance import Fork

FORK = Fork(
    __name__,
    "lippman1125/faceboxes_lqy",
    "dac418b4b00fa90efe465ed81ad09a17a2ea8112",
    {"PriorBox": "faceboxes_lqy_prior_box"},
    based_on="ssd",
)
