cases:
  - name: row-major
    why: The values keep their order; this is no transpose.
    rules: [reshape.forward, reshape.backward]
    layer: {type: Reshape, reshape_param: {shape: {dim: [3, 2]}}}
    bottoms: [[[1, 2, 3], [4, 5, 6]]]

  - name: every-rank
    why: The dims replace all axes, the batch included.
    rules: [reshape.forward, reshape.backward]
    matrix: {dims: [[24], [4, 6], [1, 24, 1], [3, 2, 2, 2], [2, 1, 3, 2, 2]]}
    layer: {type: Reshape, reshape_param: {shape: {dim: $dims}}}
    bottoms: [{shape: [2, 3, 2, 2], normal: {}}]

  - name: from-a-scalar
    why: A blob without axes holds one value.
    rules: [reshape.forward, reshape.backward]
    layer: {type: Reshape, reshape_param: {shape: {dim: [1, 1]}}}
    bottoms: [5]

  - name: non-finite
    why: NaN and infinity stay where they are.
    rules: [reshape.forward, reshape.backward]
    layer: {type: Reshape, reshape_param: {shape: {dim: [2, 2]}}}
    bottoms: [[[.nan, 1, .inf, -.inf]]]
    top_diffs: [[[1, .nan], [2, .inf]]]

  - name: copy
    why: A 0 copies the size at its own position, not the next unused one.
    rules: [reshape.copy]
    matrix: {dims: [[0, 12], [4, 0, 2], [3, 2, 0], [0, 0, 0], [0, 0, 2, 2]]}
    layer: {type: Reshape, reshape_param: {shape: {dim: $dims}}}
    bottoms: [{shape: [2, 3, 4], normal: {}}]

  - name: infer
    why: A -1 may stand anywhere.
    rules: [reshape.infer]
    matrix: {dims: [[-1], [-1, 2], [3, -1], [2, -1, 3], [12, -1]]}
    layer: {type: Reshape, reshape_param: {shape: {dim: $dims}}}
    bottoms: [{shape: [2, 3, 2], normal: {}}]

  - name: copy-and-infer
    why: Copied sizes count when -1 is inferred, as in the score maps of Faster R-CNN.
    rules: [reshape.copy, reshape.infer]
    matrix: {dims: [[0, 2, -1, 0], [0, -1], [0, -1, 2], [-1, 0]]}
    layer: {type: Reshape, reshape_param: {shape: {dim: $dims}}}
    bottoms: [{shape: [2, 4, 2, 3], normal: {}}]

  - name: keep-the-batch
    why: The axes before the named one are kept.
    rules: [reshape.axis]
    matrix: {dims: [[2, 2], [4, 1]]}
    layer: {type: Reshape, reshape_param: {axis: 1, shape: {dim: $dims}}}
    bottoms: [{shape: [1, 4], normal: {}}]

  - name: dims-start-at-the-axis
    why: A 0 copies from axis plus its position, and -1 allows for the kept axes.
    rules: [reshape.axis]
    matrix: {axis: [1, 2], dims: [[0, -1], [-1, 0], [2, -1]]}
    layer: {type: Reshape, reshape_param: {axis: $axis, shape: {dim: $dims}}}
    bottoms: [{shape: [2, 3, 4, 2], normal: {}}]

  - name: axis-equal-to-the-rank
    why: The axis may lie after the last one, which appends.
    rules: [reshape.axis]
    layer: {type: Reshape, reshape_param: {axis: 2, shape: {dim: [1, 1]}}}
    bottoms: [[[1, 2]]]

  - name: after-the-last-axis
    why: Axis -1 replaces nothing and appends.
    rules: [reshape.negative-axis]
    layer: {type: Reshape, reshape_param: {axis: -1, shape: {dim: [1]}}}
    bottoms: [[[1], [2]]]

  - name: negative-axis
    why: Axis -2 is the last axis, and -4 the first of three.
    rules: [reshape.negative-axis]
    matrix: {axis: [-2, -3, -4], dims: [[-1], [2, -1], [0, -1]]}
    layer: {type: Reshape, reshape_param: {axis: $axis, shape: {dim: $dims}}}
    bottoms: [{shape: [2, 3, 4], normal: {}}]

  - name: first-axis-only
    why: The axes after the replaced ones are kept.
    rules: [reshape.num-axes]
    matrix: {dims: [[2, 2], [1, 4]]}
    layer: {type: Reshape, reshape_param: {num_axes: 1, shape: {dim: $dims}}}
    bottoms: [{shape: [4, 1], normal: {}}]

  - name: middle-axes
    why: Any run of axes can be replaced.
    rules: [reshape.num-axes]
    matrix: {axis: [0, 1, -3], count: [1, 2], dims: [[2, -1], [0, -1]]}
    layer: {type: Reshape, reshape_param: {axis: $axis, num_axes: $count, shape: {dim: $dims}}}
    bottoms: [{shape: [2, 4, 2, 3], normal: {}}]

  - name: insert
    why: With num_axes 0 the dims are inserted.
    rules: [reshape.num-axes]
    matrix: {axis: [0, 1, -1], dims: [[1], [1, -1]]}
    layer: {type: Reshape, reshape_param: {axis: $axis, num_axes: 0, shape: {dim: $dims}}}
    bottoms: [{shape: [2, 3], normal: {}}]

  - name: copy-a-kept-axis
    why: A 0 may copy an axis beyond the replaced ones.
    rules: [reshape.copy, reshape.num-axes]
    layer: {type: Reshape, reshape_param: {num_axes: 1, shape: {dim: [-1, 0]}}}
    bottoms: [{shape: [6, 2], normal: {}}]

  - name: to-a-scalar
    why: No dims make a blob without axes.
    rules: [reshape.no-dims]
    matrix: {shape: [[], [1], [1, 1]]}
    layer: {type: Reshape}
    bottoms: [{shape: $shape, normal: {}}]

  - name: squeeze
    why: No dims remove the replaced axes.
    rules: [reshape.no-dims]
    matrix: {param: [{num_axes: 1}, {num_axes: 0}, {axis: 2}]}
    layer: {type: Reshape, reshape_param: $param}
    bottoms: [{shape: [1, 3, 1, 1], normal: {}}]

  - name: wide-dim
    why: 2^32 + 2 is read as 2.
    rules: [reshape.wide-dims]
    layer: {type: Reshape, reshape_param: {shape: {dim: [4294967298, 1]}}}
    bottoms: [[[1, 2]]]

  - name: two-inferred
    why: Only one size is inferred, even where both could only be 1.
    rules: [reshape.one-inferred]
    layer: {type: Reshape, reshape_param: {shape: {dim: [2, -1, -1]}}}
    bottoms: [[[1, 2]]]
    expect: rejected

  - name: out-of-range
    why: The replaced axes must exist.
    rules: [reshape.range]
    matrix: {range: [{axis: 3}, {axis: -4}, {num_axes: 3}, {axis: 1, num_axes: 2}, {num_axes: -2}]}
    layer: {type: Reshape, reshape_param: {axis: $range.axis, num_axes: $range.num_axes, shape: {dim: [-1]}}}
    bottoms: [[[1, 2]]]
    expect: rejected

  - name: nothing-to-copy
    why: A matrix has no third size to copy.
    rules: [reshape.nothing-to-copy]
    layer: {type: Reshape, reshape_param: {shape: {dim: [0, 0, 0]}}}
    bottoms: [[[1, 2]]]
    expect: rejected

  - name: other-count
    why: Values are neither dropped nor added, and only -1 is inferred.
    rules: [reshape.same-count]
    matrix: {dims: [[5], [2, 4], [4, -1], [7, -1], [-2, 3], [-2, -3], [-1, -2], []]}
    layer: {type: Reshape, reshape_param: {shape: {dim: $dims}}}
    bottoms: [{shape: [2, 3], normal: {}}]
    expect: rejected

  - name: thirty-three-axes
    why: A blob has at most 32 axes.
    rules: [layer.blob-size]
    layer:
      type: Reshape
      reshape_param:
        shape:
          dim: [1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1]
    bottoms: [[1]]
    expect: rejected

  - name: shape-as-a-bottom
    why: The shape cannot come from a second bottom.
    rules: [layer.blob-counts]
    layer: {type: Reshape, reshape_param: {shape: {dim: [2]}}}
    bottoms: [[[1, 2]], [2]]
    expect: rejected
