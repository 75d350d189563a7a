"""PSPNet."""

from conformance import Fork

FORK = Fork(__name__, "hszhao/PSPNet", "", {})
