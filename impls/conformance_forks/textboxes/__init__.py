"""TextBoxes, which changes SSD's priors."""

from conformance import Fork

FORK = Fork(__name__, "MhLiao/TextBoxes", "", {}, based_on="ssd")
