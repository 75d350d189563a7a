from pathlib import Path

from my_port import port

from conformance.testing import suite

test_caffe = suite(
    port, layers=["SoftmaxWithLoss"], expected_failures=Path(__file__).with_name("expected-failures.yaml")
)
