"""The Caffe of waifu2x."""

from conformance import Fork

FORK = Fork(__name__, "lltcggie/caffe", "", {})
