cases:
  - name: two-bottoms
    why: The bottoms follow each other along axis 1, and the diff is cut there.
    rules: [concat.forward, concat.backward]
    layer: {type: Concat}
    bottoms: [[[1], [2]], [[3], [4]]]

  - name: channels
    why: The default is axis 1 at any rank, not the last axis.
    rules: [concat.forward, concat.backward]
    matrix: {shape: [[2, 3], [2, 2, 3], [1, 2, 2, 2], [2, 2, 3, 2], [2, 3, 1, 1], [2, 2, 1, 2, 3]]}
    layer: {type: Concat}
    bottoms: [{shape: $shape, normal: {}}, {shape: $shape, normal: {}}]

  - name: non-finite
    why: Values and diffs are copied, so NaN and infinity stay where they are.
    rules: [concat.forward, concat.backward]
    layer: {type: Concat}
    bottoms: [[[.nan, 1, 3.0e+38]], [[.inf, -.inf, 1.0e-30]]]
    top_diffs: [[[1, .inf, 2, .nan, 3, 4]]]

  - name: batches
    why: Axis 0 joins the batches.
    rules: [concat.axis]
    layer: {type: Concat, concat_param: {axis: 0}}
    bottoms: [[[1, 2]], [[3, 4]]]

  - name: last-axis
    why: Axis -1 is the last.
    rules: [concat.negative-axis]
    layer: {type: Concat, concat_param: {axis: -1}}
    bottoms: [[[[1, 2]]], [[[3, 4]]]]

  - name: every-axis
    why: Only the named axis grows.
    rules: [concat.axis]
    matrix: {shape: [[2, 3, 2], [2, 2, 3, 2], [2, 1, 2, 3, 2]], axis: [0, 2, -1, -2, -3]}
    layer: {type: Concat, concat_param: {axis: $axis}}
    bottoms: [{shape: $shape, normal: {}}, {shape: $shape, normal: {}}]

  - name: vectors
    why: Blobs of one axis can be joined along it.
    rules: [concat.axis]
    matrix: {axis: [0, -1]}
    layer: {type: Concat, concat_param: {axis: $axis}}
    bottoms: [[1, 2], [3, 4, 5]]

  - name: dim-zero
    why: A concat_dim of 0 is present, so it replaces the default axis.
    rules: [concat.concat-dim]
    layer: {type: Concat, concat_param: {concat_dim: 0}}
    bottoms: [[[1, 2]], [[3, 4]]]

  - name: every-dim
    why: concat_dim can name any axis.
    rules: [concat.concat-dim]
    matrix: {dim: [0, 1, 2, 3]}
    layer: {type: Concat, concat_param: {concat_dim: $dim}}
    bottoms: [{shape: [2, 2, 3, 2], normal: {}}, {shape: [2, 2, 3, 2], normal: {}}]

  - name: dim-with-unequal-sizes
    why: These shapes fit along concat_dim but not along axis 1.
    rules: [concat.concat-dim, concat.unequal-sizes]
    layer: {type: Concat, concat_param: {concat_dim: 2}}
    bottoms: [{shape: [2, 2, 1, 2], normal: {}}, {shape: [2, 2, 3, 2], normal: {}}]

  - name: unequal-sizes
    why: The diff is cut by the sizes of the bottoms, not in halves.
    rules: [concat.unequal-sizes]
    matrix: {sizes: [{id: rising, a: 1, b: 3}, {id: falling, a: 3, b: 1}, {id: odd, a: 2, b: 3}]}
    layer: {type: Concat}
    bottoms: [{shape: [2, $sizes.a], normal: {}}, {shape: [2, $sizes.b], normal: {}}]

  - name: three-bottoms
    why: The third bottom counts too.
    rules: [concat.many-bottoms]
    layer: {type: Concat}
    bottoms: [[[1], [2]], [[3], [4]], [[5], [6]]]

  - name: inception
    why: Four branches of different widths, joined along each axis in turn.
    rules: [concat.many-bottoms, concat.unequal-sizes]
    matrix:
      along:
        - {id: batch, axis: 0, a: [1, 2, 2, 3], b: [3, 2, 2, 3], c: [2, 2, 2, 3]}
        - {id: channels, a: [2, 1, 2, 3], b: [2, 3, 2, 3], c: [2, 2, 2, 3]}
        - {id: height, axis: 2, a: [2, 2, 1, 3], b: [2, 2, 3, 3], c: [2, 2, 2, 3]}
        - {id: width, axis: -1, a: [2, 2, 2, 1], b: [2, 2, 2, 4], c: [2, 2, 2, 3]}
    layer: {type: Concat, concat_param: {axis: $along.axis}}
    bottoms:
      - {shape: $along.a, normal: {}}
      - {shape: $along.b, normal: {}}
      - {shape: $along.c, normal: {}}
      - {shape: $along.a, normal: {}}

  - name: one-bottom
    why: One bottom passes through.
    rules: [concat.one-bottom]
    matrix: {axis: [null, 0, -1]}
    layer: {type: Concat, concat_param: {axis: $axis}}
    bottoms: [{shape: [2, 2], normal: {}}]

  - name: axis-and-dim
    why: The two fields exclude each other, whatever their values.
    rules: [concat.axis-and-dim]
    matrix: {dim: [0, 1]}
    layer: {type: Concat, concat_param: {axis: 1, concat_dim: $dim}}
    bottoms: [[[1]], [[2]]]
    expect: rejected

  - name: other-shapes
    why: Nothing is broadcast, and a trailing axis of size 1 counts.
    rules: [concat.same-shapes]
    matrix: {shape: [[1, 2, 2], [2, 2, 1], [2, 2, 3], [2, 2], [2, 2, 2, 1]]}
    layer: {type: Concat}
    bottoms: [{shape: [2, 2, 2], normal: {}}, {shape: $shape, normal: {}}]
    expect: rejected

  - name: no-such-axis
    why: The axis must exist, and concat_dim cannot stand for a negative one.
    rules: [layer.axis-range]
    matrix: {param: [{axis: 2}, {axis: -3}, {concat_dim: 2}, {concat_dim: 4294967295}]}
    layer: {type: Concat, concat_param: $param}
    bottoms: [[[1]], [[2]]]
    expect: rejected

  - name: too-few-axes
    why: The axis is checked even with one bottom.
    rules: [layer.axis-range]
    matrix: {shape: [[], [2]]}
    layer: {type: Concat}
    bottoms: [{shape: $shape, normal: {}}]
    expect: rejected

  - name: two-tops
    why: Concat has one top.
    rules: [layer.blob-counts]
    layer: {type: Concat}
    bottoms: [[[1]], [[2]]]
    tops: 2
    expect: rejected
