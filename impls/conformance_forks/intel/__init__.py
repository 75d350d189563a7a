"""Intel's branch."""

from conformance import Fork

FORK = Fork(__name__, "BVLC/caffe", "", {})
