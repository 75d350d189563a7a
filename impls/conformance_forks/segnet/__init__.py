"""SegNet, which ENet also uses."""

from conformance import Fork

FORK = Fork(
    __name__,
    "alexgkendall/caffe-segnet",
    "344c113bf1832886f1cbe9f33ffe28a3beeaf412",
    {"BN": "segnet_bn", "Upsample": "segnet_upsample", "Dropout": "segnet_dropout"},
)
