cases:
  - name: plain
    why: The plain formula and its gradient.
    rules: [tanh.forward, tanh.backward]
    layer: {type: TanH}
    bottoms: [[-1.5, 0, 0.5]]

  - name: ranges
    why: The curve is right at its bends and on both shoulders.
    rules: [tanh.forward, tanh.backward]
    matrix: {range: [{min: 0.2, max: 1}, {min: -1, max: -0.2}, {min: -4, max: -1}, {min: 1, max: 4}]}
    layer: {type: TanH}
    bottoms: [{shape: [40], uniform: {min: $range.min, max: $range.max}}]

  - name: tails
    why: The tails are not yet flat.
    rules: [tanh.saturation]
    layer: {type: TanH}
    bottoms: [[-6, -4.5, 1, 4.5, 6]]

  - name: saturated
    why: An exponential of the bottom may overflow, and the top must not.
    rules: [tanh.saturation]
    matrix: {x: [10, -10, 50, -50, 100, 1.0e+30, -1.0e+30]}
    layer: {type: TanH}
    bottoms: [[$x, 1]]

  - name: small
    why: tanh(x) is about x.
    rules: [tanh.small-values]
    layer: {type: TanH}
    bottoms: [[1.0e-3, -1.0e-5, 1.0e-8, -1.0e-20]]

  - name: many-small
    why: Enough values to reach a port's vectorised code, which is often less exact than its scalar tail.
    rules: [tanh.small-values]
    matrix: {std: [1.0e-2, 1.0e-4]}
    layer: {type: TanH}
    bottoms: [{shape: [1, 1, 8, 8], normal: {std: $std}}]

  - name: non-finite
    why: The limits, and NaN.
    rules: [tanh.non-finite]
    layer: {type: TanH}
    bottoms: [[.nan, .inf, -.inf, 1]]

  - name: shapes
    why: The top has the shape of the bottom.
    rules: [tanh.forward, tanh.backward]
    matrix: {shape: [[1], [67], [3, 5], [2, 1, 7], [2, 3, 4, 5]]}
    layer: {type: TanH}
    bottoms: [{shape: $shape, normal: {std: 2}}]

  - name: any-rank
    why: Scalars and blobs of more than four axes work too.
    rules: [layer.any-rank]
    matrix: {shape: [[], [2, 1, 3, 2, 2], [1, 2, 1, 2, 1, 2, 3]]}
    layer: {type: TanH}
    bottoms: [{shape: $shape, normal: {std: 2}}]

  - name: non-finite-diffs
    why: The diff is multiplied, so what is not finite stays so.
    rules: [layer.non-finite-diffs]
    layer: {type: TanH}
    bottoms: [[1, -1, 2, -2]]
    top_diffs: [[.inf, -.inf, .nan, .nan]]

  - name: engine
    why: The engine CAFFE is the default one.
    rules: [tanh.forward]
    matrix: {engine: [DEFAULT, CAFFE]}
    layer: {type: TanH, tanh_param: {engine: $engine}}
    bottoms: [[-1, 0.5]]

  - name: cudnn
    why: The engine chooses an implementation. A port may refuse it, but must not answer differently.
    rules: [tanh.forward]
    layer: {type: TanH, tanh_param: {engine: CUDNN}}
    bottoms: [[-1, 0.5]]

  - name: two-bottoms
    why: The layer takes one bottom.
    rules: [layer.blob-counts]
    layer: {type: TanH}
    bottoms: [[[1, 2]], [[1, 2]]]
    expect: rejected

  - name: two-tops
    why: The layer makes one top.
    rules: [layer.blob-counts]
    layer: {type: TanH}
    bottoms: [[[1, 2]]]
    tops: 2
    expect: rejected
