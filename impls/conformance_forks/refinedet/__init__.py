"""RefineDet, which decodes SSD's boxes in two steps."""

from conformance import Fork

FORK = Fork(__name__, "sfzhang15/RefineDet", "", {}, based_on="ssd")
