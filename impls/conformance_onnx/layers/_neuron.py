"""Graph pieces that several element-wise layers share."""

from conformance_onnx.graph import Graph, Value


def affine(x: Value, scale: float, shift: float = 0.0) -> Value:
    """scale * x + shift, without a node that changes nothing."""
    scaled = x if scale == 1 else x * scale
    return scaled + shift if shift else scaled


def logistic(g: Graph, x: Value) -> Value:
    """Caffe's sigmoid. ONNX Runtime's keeps no digits of an output below 1e-7, and need not be exactly 0 at -inf."""
    return g.Sigmoid(x) if g.inference else 1.0 / (1.0 + g.Exp(-x))


def halves(g: Graph, x: Value) -> tuple[Value, Value]:
    """max(x, 0) and min(x, 0), both NaN for NaN. ONNX leaves that open for Max and Min."""
    return g.Where(x < 0.0, 0.0, x), g.Where(x > 0.0, 0.0, x)


def rectified(g: Graph, x: Value, slope: Value | float) -> Value:
    positive, negative = halves(g, x)
    return positive + negative * slope


def rectified_gradient(x: Value, slope: Value | float, diff: Value) -> Value:
    return diff * ((x > 0.0).cast() + (x <= 0.0).cast() * slope)
