"""Synopsys's Caffe."""

from conformance import Fork

FORK = Fork(__name__, "foss-for-synopsys-dwc-arc-processors/synopsys-caffe", "", {})
