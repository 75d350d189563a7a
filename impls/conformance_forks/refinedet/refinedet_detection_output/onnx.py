import numpy as np

from conformance_forks.refinedet.refinedet_detection_output.definition import DetectionOutput
from conformance_forks.ssd.detection_output.onnx import decode, per_prior, read_priors, select
from conformance_onnx.graph import Graph, Value
from conformance_onnx.layers import Pass


def build(g: Graph, layer: DetectionOutput, offsets: Value, scores: Value, priors: Value, *first: Value) -> Pass:
    boxes, variances = read_priors(g, layer, priors)
    scores = per_prior(g, layer, scores, 1, layer.classes)
    if first:
        ruled_out = g.Gather(per_prior(g, layer, first[0], 3, 2), [1], axis=2) < layer.objectness_score
        scores = g.Where(ruled_out, np.eye(1, layer.classes, dtype=np.float32), scores)
    if layer.refines:
        boxes = decode(g, layer, per_prior(g, layer, first[1], 4, 4), boxes, variances)
    boxes = decode(g, layer, per_prior(g, layer, offsets, 0, 4 * layer.box_classes), boxes, variances)
    return [select(g, layer, boxes, scores)], None
