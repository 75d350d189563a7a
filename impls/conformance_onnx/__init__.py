"""Caffe's layers as graphs of standard ONNX operators, and a way to put your own graphs under test."""

import os

# Before it is imported: ONNX Runtime would report every one of a run's thousands of sessions to its makers.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

from conformance_onnx.backend import export_call
from conformance_onnx.port import OnnxPort
from conformance_onnx.runtimes import Runtime

__all__ = ["OnnxPort", "Runtime", "export_call"]
