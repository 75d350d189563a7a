"""SENet."""

from conformance import Fork

FORK = Fork(__name__, "hujie-frank/SENet", "", {})
