"""The known mistakes in ArgMax."""

import numpy as np

from conformance import Call, Outputs
from conformance.schema.blobs import Array
from conformance_numpy.layers.arg_max import best_indices
from conformance_numpy.mistakes import Mistakes, golden, golden_with, layer_of, only_if, setting
from conformance_numpy.mistakes._classifiers import scores_of

mistake = Mistakes("ArgMax", "arg_max")


def _ranked(call: Call, indices: Array) -> Outputs:
    """The top for other indices, which are (outer, top_k, inner)."""
    layer = layer_of(call)
    parts = []
    if layer.gives_indices:
        parts.append(indices.astype(np.float32))
    if layer.gives_values:
        parts.append(np.take_along_axis(scores_of(call), indices, axis=1))
    return Outputs([np.concatenate(parts, axis=1).reshape(layer.top_shapes[0])])


def _with_default_axis(call: Call, axis: int) -> Outputs:
    only_if(layer_of(call).axis is None)
    return golden_with(call, setting("argmax_param", axis=axis))


@mistake("ties", "among equal values it puts the lower index first; Caffe puts the higher index first")
def lower_index_first(call: Call) -> Outputs:
    return _ranked(call, np.argsort(-scores_of(call), axis=1, kind="stable")[:, : layer_of(call).top_k])


@mistake("flattened", "without an axis it searches along axis 1; Caffe searches each flattened item")
def axis_1_by_default(call: Call) -> Outputs:
    only_if(call.bottoms[0].ndim > 2)
    return _with_default_axis(call, 1)


@mistake("forward", "without an axis its top is (N, top_k); Caffe's is (N, 1, top_k), with axes of 1 up to the rank")
def top_has_two_axes(call: Call) -> Outputs:
    layer = layer_of(call)
    only_if(layer.axis is None and not layer.gives_values)
    return Outputs([golden(call).tops[0].reshape(-1, layer.top_k)])


@mistake("flattened", "its top has three axes; Caffe adds axes of 1 up to the bottom's rank")
def top_is_not_padded(call: Call) -> Outputs:
    (top,) = golden(call).tops
    return Outputs([top.reshape(top.shape[:3])])


@mistake("axis", "it removes the axis that it searches; Caffe keeps it, with the size top_k")
def removes_the_axis(call: Call) -> Outputs:
    layer = layer_of(call)
    only_if(layer.top_k == 1)
    return Outputs([golden(call).tops[0].squeeze(layer.axis)])


@mistake("axis", "it searches each flattened item; Caffe searches along the layer's axis, also if that is 0")
def ignores_the_axis(call: Call) -> Outputs:
    return golden_with(call, setting("argmax_param", axis=None))


@mistake("top-k", "it gives only the best result; Caffe gives top_k of them")
def ignores_top_k(call: Call) -> Outputs:
    return golden_with(call, setting("argmax_param", top_k=None))


@mistake("top-k", "it gives the best of the top_k results last; Caffe gives it first")
def best_last(call: Call) -> Outputs:
    return _ranked(call, best_indices(scores_of(call), layer_of(call).top_k)[:, ::-1])


@mistake("top-k", "it gives the top_k results in the order of their indices; Caffe gives the best first")
def in_order_of_indices(call: Call) -> Outputs:
    return _ranked(call, np.sort(best_indices(scores_of(call), layer_of(call).top_k), axis=1))


@mistake("values-only", "it gives indices although out_max_val is set; with an axis Caffe then gives the values")
def always_indices_with_an_axis(call: Call) -> Outputs:
    return golden_with(call, setting("argmax_param", out_max_val=None))


@mistake("indices-then-values", "it gives the values before the indices; Caffe gives the indices first")
def values_first(call: Call) -> Outputs:
    return Outputs([golden(call).tops[0][:, ::-1]])


@mistake("indices-then-values", "it gives only the indices; with out_max_val Caffe gives the values after them")
def ignores_out_max_val(call: Call) -> Outputs:
    return golden_with(call, setting("argmax_param", out_max_val=None))


@mistake("negative-values", "it gives index 0 where no value is positive; Caffe ranks such values like any other")
def search_starts_at_zero(call: Call) -> Outputs:
    layer, values = layer_of(call), scores_of(call)
    only_if(layer.top_k == 1 and not layer.gives_values)
    return _ranked(call, np.where(values.max(axis=1, keepdims=True) > 0, best_indices(values, 1), 0))
