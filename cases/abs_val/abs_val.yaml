cases:
  - name: plain
    why: The plain formula and its gradient.
    rules: [abs_val.forward, abs_val.backward]
    layer: {type: AbsVal}
    bottoms: [[-1.5, 2]]

  - name: magnitudes
    why: Values whose squares are beyond float32 are exact.
    rules: [abs_val.forward, abs_val.backward]
    matrix: {std: [1.0e-25, 1.0e-4, 1000, 1.0e+25]}
    layer: {type: AbsVal}
    bottoms: [{shape: [8], normal: {std: $std}}]

  - name: zero
    why: Neither zero has a sign.
    rules: [abs_val.gradient-at-zero]
    layer: {type: AbsVal}
    bottoms: [[0, -0.0, 1, -1]]

  - name: many-zeros
    why: Zeros are common after a ReLU.
    rules: [abs_val.gradient-at-zero]
    layer: {type: AbsVal}
    bottoms: [{shape: [2, 3, 3, 4], choice: [0, 0, 1.5, -2]}]

  - name: non-finite
    why: NaN has the sign 0.
    rules: [abs_val.non-finite]
    layer: {type: AbsVal}
    bottoms: [[.nan, .inf, -.inf, 1]]

  - name: shapes
    why: The top has the shape of the bottom.
    rules: [abs_val.forward, abs_val.backward]
    matrix: {shape: [[1], [67], [3, 5], [2, 1, 7], [2, 3, 4, 5]]}
    layer: {type: AbsVal}
    bottoms: [{shape: $shape, normal: {std: 2}}]

  - name: any-rank
    why: Scalars and blobs of more than four axes work too.
    rules: [layer.any-rank]
    matrix: {shape: [[], [2, 1, 3, 2, 2], [1, 2, 1, 2, 1, 2, 3]]}
    layer: {type: AbsVal}
    bottoms: [{shape: $shape, normal: {std: 2}}]

  - name: non-finite-diffs
    why: The diff is multiplied, so what is not finite stays so.
    rules: [layer.non-finite-diffs]
    layer: {type: AbsVal}
    bottoms: [[1, -1, 2, -2]]
    top_diffs: [[.inf, -.inf, .nan, .nan]]

  - name: two-bottoms
    why: The layer takes one bottom.
    rules: [layer.blob-counts]
    layer: {type: AbsVal}
    bottoms: [[[1, 2]], [[1, 2]]]
    expect: rejected

  - name: two-tops
    why: The layer makes one top.
    rules: [layer.blob-counts]
    layer: {type: AbsVal}
    bottoms: [[[1, 2]]]
    tops: 2
    expect: rejected
