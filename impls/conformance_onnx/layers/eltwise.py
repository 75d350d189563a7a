from functools import reduce

from conformance.layers.bvlc.eltwise import Eltwise
from conformance_onnx.graph import Graph, Value
from conformance_onnx.layers import Pass


def _sum(g: Graph, layer: Eltwise, *bottoms: Value) -> Pass:
    def times(coeff: float, values: Value) -> Value:
        return values if coeff == 1 else values * coeff

    top = reduce(g.Add, map(times, layer.coeffs, bottoms))
    return [top], lambda diff: [times(coeff, diff) for coeff in layer.coeffs]


def _product(g: Graph, layer: Eltwise, *bottoms: Value) -> Pass:
    top = reduce(g.Mul, bottoms)

    def others(i: int) -> Value:
        return reduce(g.Mul, bottoms[:i] + bottoms[i + 1 :]) if layer.stable_prod_grad else top / bottoms[i]

    return [top], lambda diff: [others(i) * diff for i in range(len(bottoms))]


def _maximum(g: Graph, layer: Eltwise, *bottoms: Value) -> Pass:
    if g.inference:
        return [g.Max(*bottoms)], None
    first, *rest = layer.precedence
    top, winner = bottoms[first], g.constant(first)
    for i in rest:
        exceeds = bottoms[i] > top
        top, winner = g.Where(exceeds, bottoms[i], top), g.Where(exceeds, i, winner)
    return [top], lambda diff: [g.Where(g.Equal(winner, i), diff, 0.0) for i in range(len(bottoms))]


def build(g: Graph, layer: Eltwise, *bottoms: Value) -> Pass:
    return {"SUM": _sum, "PROD": _product, "MAX": _maximum}[layer.operation](g, layer, *bottoms)
