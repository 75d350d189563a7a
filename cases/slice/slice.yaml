cases:
  - name: halves
    why: Two tops take the halves of axis 1, not every other value.
    rules: [slice.forward, slice.backward]
    layer: {type: Slice}
    bottoms: [[[1, 2, 3, 4], [5, 6, 7, 8]]]
    tops: 2

  - name: channels
    why: The default is axis 1 at any rank, and a piece of size 1 keeps its axis.
    rules: [slice.forward, slice.backward]
    matrix: {shape: [[2, 2], [2, 6, 2], [2, 2, 2, 4], [1, 6, 3, 2], [2, 4, 1, 2, 2]]}
    layer: {type: Slice}
    bottoms: [{shape: $shape, normal: {}}]
    tops: 2

  - name: non-finite
    why: Values and diffs are copied, so NaN and infinity stay where they are.
    rules: [slice.forward, slice.backward]
    layer: {type: Slice}
    bottoms: [[[.nan, 1, .inf, -.inf]]]
    tops: 2
    top_diffs: [[[1, .inf]], [[.nan, 2]]]

  - name: batch
    why: Axis 0 cuts the batch.
    rules: [slice.axis]
    layer: {type: Slice, slice_param: {axis: 0}}
    bottoms: [[[1, 2], [3, 4]]]
    tops: 2

  - name: last-axis
    why: Axis -1 is the last.
    rules: [slice.negative-axis]
    layer: {type: Slice, slice_param: {axis: -1}}
    bottoms: [[[[1, 2], [3, 4]]]]
    tops: 2

  - name: every-axis
    why: Only the named axis is cut.
    rules: [slice.axis]
    matrix: {axis: [0, 2, 3, -1, -2, -4], point: [null, 1]}
    layer: {type: Slice, slice_param: {axis: $axis, slice_point: $point}}
    bottoms: [{shape: [4, 2, 4, 4], normal: {}}]
    tops: 2

  - name: vector
    why: A blob of one axis can be cut.
    rules: [slice.axis]
    layer: {type: Slice, slice_param: {axis: 0, slice_point: [1, 4]}}
    bottoms: [[1, 2, 3, 4, 5, 6]]
    tops: 3

  - name: dim-zero
    why: A slice_dim of 0 is present, so it replaces the default axis.
    rules: [slice.slice-dim]
    layer: {type: Slice, slice_param: {slice_dim: 0}}
    bottoms: [[[1, 2], [3, 4]]]
    tops: 2

  - name: every-dim
    why: slice_dim can name any axis.
    rules: [slice.slice-dim]
    matrix: {dim: [0, 1, 2, 3], point: [null, 1]}
    layer: {type: Slice, slice_param: {slice_dim: $dim, slice_point: $point}}
    bottoms: [{shape: [2, 4, 2, 4], normal: {}}]
    tops: 2

  - name: one-point
    why: The second top starts at the point and takes the rest.
    rules: [slice.points]
    matrix: {point: [1, 3], length: [4, 5]}
    layer: {type: Slice, slice_param: {slice_point: $point}}
    bottoms: [{shape: [2, $length], normal: {}}]
    tops: 2

  - name: points-are-positions
    why: Points count from the start of the axis; they are not sizes.
    rules: [slice.positions]
    matrix: {points: [[1, 2], [1, 3], [2, 5], [4, 6]], shape: [[1, 7], [2, 7, 2, 2]]}
    layer: {type: Slice, slice_param: {slice_point: $points}}
    bottoms: [{shape: $shape, normal: {}}]
    tops: 3

  - name: equal-parts
    why: The number of tops sets the number of pieces.
    rules: [slice.many-tops]
    matrix: {tops: [3, 4, 12]}
    layer: {type: Slice}
    bottoms: [{shape: [2, 12], normal: {}}]
    tops: $tops

  - name: one-top
    why: One top is the whole bottom.
    rules: [slice.one-top]
    matrix: {axis: [null, 0]}
    layer: {type: Slice, slice_param: {axis: $axis}}
    bottoms: [[[1, 2], [3, 4]]]

  - name: axis-and-dim
    why: The two fields exclude each other, whatever their values.
    rules: [slice.axis-and-dim]
    matrix: {dim: [0, 1]}
    layer: {type: Slice, slice_param: {axis: 1, slice_dim: $dim}}
    bottoms: [[[1, 2], [3, 4]]]
    tops: 2
    expect: rejected

  - name: wrong-number-of-points
    why: Two points make three tops.
    rules: [slice.point-count]
    matrix: {tops: [1, 2, 4]}
    layer: {type: Slice, slice_param: {slice_point: [1, 2]}}
    bottoms: [[[1, 2, 3, 4]]]
    tops: $tops
    expect: rejected

  - name: bad-points
    why: No top may be empty, and the points are not sorted or clamped.
    rules: [slice.point-order]
    matrix: {points: [[0, 2], [2, 2], [3, 1], [1, 4], [1, 5], [1, 4294967295]]}
    layer: {type: Slice, slice_param: {slice_point: $points}}
    bottoms: [[[1, 2, 3, 4]]]
    tops: 3
    expect: rejected

  - name: remainder
    why: The last piece is not made shorter.
    rules: [slice.divisible]
    matrix: {tops: [2, 3, 6]}
    layer: {type: Slice}
    bottoms: [[[1, 2, 3, 4, 5]]]
    tops: $tops
    expect: rejected

  - name: no-such-axis
    why: The axis must exist, and slice_dim cannot stand for a negative one.
    rules: [layer.axis-range]
    matrix: {param: [{axis: 2}, {axis: -3}, {slice_dim: 2}, {slice_dim: 4294967295}]}
    layer: {type: Slice, slice_param: $param}
    bottoms: [[[1, 2], [3, 4]]]
    tops: 2
    expect: rejected

  - name: two-bottoms
    why: Slice takes one bottom.
    rules: [layer.blob-counts]
    layer: {type: Slice}
    bottoms: [[[1, 2]], [[3, 4]]]
    tops: 2
    expect: rejected
