"""FaceBoxes, which changes SSD's priors."""

from conformance import Fork

FORK = Fork(__name__, "sfzhang15/FaceBoxes", "", {}, based_on="ssd")
