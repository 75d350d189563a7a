"""Caffe's layers as graphs of standard ONNX operators, and a way to put your own graphs under test."""

from conformance_onnx.backend import export_call
from conformance_onnx.port import OnnxPort

__all__ = ["OnnxPort", "export_call"]
