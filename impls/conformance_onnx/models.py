"""What `verify` and `export` need of ONNX. The harness finds this module through an entry point."""

from conformance_onnx.export import export_net
from conformance_onnx.free_sizes import require_free_sizes
from conformance_onnx.tracing import TracedGraph as load_graph

__all__ = ["export_net", "load_graph", "require_free_sizes"]
