"""ShuffleNet."""

from conformance import Fork

FORK = Fork(__name__, "farmingyard/ShuffleNet", "", {})
