"""Faster R-CNN's Python layer."""

from conformance import Fork

FORK = Fork(
    __name__,
    "rbgirshick/py-faster-rcnn",
    "781a917b378dbfdedb45b6a56189a31982da1b43",
    {"rpn.proposal_layer.ProposalLayer": "proposal"},
)
