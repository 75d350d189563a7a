"""A second FaceBoxes, which adds fields to SSD's priors."""

from conformance import Fork

FORK = Fork(__name__, "lippman1125/faceboxes_lqy", "", {}, based_on="ssd")
