from conformance.layers.bvlc.arg_max import ArgMax
from conformance_onnx.graph import Graph, Value
from conformance_onnx.layers import Pass


def build(g: Graph, layer: ArgMax, bottom: Value) -> Pass:
    values, axis = (g.Flatten(bottom), 1) if layer.axis is None else (bottom, layer.axis)
    if layer.top_k == 1:
        indices = g.ArgMax(values, axis=axis, select_last_index=1)
    else:  # TopK gives a tie to the lower index, so it is shown the values backwards.
        if g.inference and axis > 0:  # OpenCV 4 has no Slice that runs backwards. The first axis keeps its size free.
            backwards = g.Gather(values, list(reversed(range(layer.candidates))), axis=axis)
        else:
            backwards = g.Slice(values, [-1], [-layer.candidates - 1], [axis], [-1])
        indices = layer.candidates - 1 - g.nodes("TopK", 2, backwards, [layer.top_k], axis=axis)[1]
    parts = [indices.cast()] if layer.gives_indices else []
    if layer.gives_values:
        parts.append(g.GatherElements(values, indices, axis=axis))
    top = g.Concat(*parts, axis=1) if len(parts) > 1 else parts[0]
    return [top.reshape((0, *layer.top_shapes[0][1:])) if layer.axis is None else top], None
