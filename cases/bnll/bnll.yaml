cases:
  - name: plain
    why: The plain formula and its gradient.
    rules: [bnll.forward, bnll.backward]
    layer: {type: BNLL}
    bottoms: [[-1.5, 2]]

  - name: ranges
    why: The curve is right near 0, at its bend and on both sides.
    rules: [bnll.forward, bnll.backward]
    matrix: {range: [{min: -0.01, max: 0.01}, {min: -1, max: 1}, {min: -7, max: -2}, {min: 2, max: 7}]}
    layer: {type: BNLL}
    bottoms: [{shape: [40], uniform: {min: $range.min, max: $range.max}}]

  - name: tails
    why: The tails have not yet met their asymptotes.
    rules: [bnll.large-values]
    layer: {type: BNLL}
    bottoms: [[-12, -8.5, 1, 8.5, 12]]

  - name: large
    why: The gradient caps the exponent at 50, and the top does not.
    rules: [bnll.large-values]
    matrix: {x: [20, -20, -40, 50, 60, 100, -100, 1.0e+30, -1.0e+30]}
    layer: {type: BNLL}
    bottoms: [[$x, 1]]

  - name: zero
    why: The function is smooth at 0.
    rules: [bnll.gradient-at-zero]
    layer: {type: BNLL}
    bottoms: [[0, -0.0]]

  - name: non-finite
    why: The limits, and NaN.
    rules: [bnll.non-finite]
    layer: {type: BNLL}
    bottoms: [[.nan, .inf, -.inf, 1]]

  - name: shapes
    why: The top has the shape of the bottom.
    rules: [bnll.forward, bnll.backward]
    matrix: {shape: [[1], [67], [3, 5], [2, 1, 7], [2, 3, 4, 5]]}
    layer: {type: BNLL}
    bottoms: [{shape: $shape, normal: {std: 2}}]

  - name: any-rank
    why: Scalars and blobs of more than four axes work too.
    rules: [layer.any-rank]
    matrix: {shape: [[], [2, 1, 3, 2, 2], [1, 2, 1, 2, 1, 2, 3]]}
    layer: {type: BNLL}
    bottoms: [{shape: $shape, normal: {std: 2}}]

  - name: non-finite-diffs
    why: The diff is multiplied, so what is not finite stays so.
    rules: [layer.non-finite-diffs]
    layer: {type: BNLL}
    bottoms: [[1, -1, 2, -2]]
    top_diffs: [[.inf, -.inf, .nan, .nan]]

  - name: two-bottoms
    why: The layer takes one bottom.
    rules: [layer.blob-counts]
    layer: {type: BNLL}
    bottoms: [[[1, 2]], [[1, 2]]]
    expect: rejected

  - name: two-tops
    why: The layer makes one top.
    rules: [layer.blob-counts]
    layer: {type: BNLL}
    bottoms: [[[1, 2]]]
    tops: 2
    expect: rejected
