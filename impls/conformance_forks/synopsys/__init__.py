"""Synopsys's Caffe."""

from conformance import Fork

FORK = Fork(
    __name__,
    "foss-for-synopsys-dwc-arc-processors/synopsys-caffe",
    "977ba36af383208c2f734c207b573395cb6ab282",
    {"Reshape": "synopsys_reshape"},
)
