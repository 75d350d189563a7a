"""HED."""

from conformance import Fork

FORK = Fork(__name__, "s9xie/hed", "", {})
