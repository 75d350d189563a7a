"""SENet, the squeeze-and-excitation nets."""

from conformance import Fork

FORK = Fork(__name__, "hujie-frank/SENet", "0262d43d44c561fd53c3dba210cc8bacfc60500d", {"Axpy": "axpy"})
