from conformance.layers.bvlc.lrn import LRN
from conformance_onnx.graph import Graph, Value
from conformance_onnx.layers import Pass


def build(g: Graph, layer: LRN, bottom: Value) -> Pass:
    if g.inference and not layer.within_channel and min(layer.alpha, layer.beta, layer.k) > 0:
        return [g.LRN(bottom, size=layer.size, alpha=layer.alpha, beta=layer.beta, bias=layer.k)], None
    is_free = g.dynamic and layer.within_channel
    reaches = [layer.size // 2] * 2 if is_free else layer.reach
    kernel = [2 * reach + 1 for reach in reaches]

    def weighted_sums(values: Value) -> Value:
        folded = values if is_free else values.reshape([0, *layer.folded[1:]])
        means = g.AveragePool(folded, kernel_shape=kernel, pads=reaches * 2, count_include_pad=1)
        return (means if is_free else means.reshape([0, *layer.shapes[0][1:]])) * (layer.weight * kernel[0] * kernel[1])

    scale = weighted_sums(bottom * bottom) + layer.k
    factor = scale**-layer.beta
    top = bottom * factor
    return [top], lambda diff: [diff * factor - 2 * layer.beta * bottom * weighted_sums(diff * top / scale)]
