"""ShuffleNet."""

from conformance import Fork

FORK = Fork(
    __name__,
    "farmingyard/ShuffleNet",
    "b9624442bd410bbd2aadc820122b138e63039d70",
    {"ShuffleChannel": "shuffle_channel"},
)
