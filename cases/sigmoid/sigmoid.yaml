cases:
  - name: plain
    why: The plain formula and its gradient.
    rules: [sigmoid.forward, sigmoid.backward]
    layer: {type: Sigmoid}
    bottoms: [[-1.5, 0, 2]]

  - name: ranges
    why: The curve is right near 0, at its bends and on both shoulders.
    rules: [sigmoid.forward, sigmoid.backward]
    matrix: {range: [{min: -0.01, max: 0.01}, {min: -1, max: 1}, {min: -7, max: -2}, {min: 2, max: 7}]}
    layer: {type: Sigmoid}
    bottoms: [{shape: [40], uniform: {min: $range.min, max: $range.max}}]

  - name: tails
    why: The tails are small but not yet flat.
    rules: [sigmoid.saturation]
    layer: {type: Sigmoid}
    bottoms: [[-12, -10, -8.5, 1, 8.5, 10, 12]]

  - name: saturated
    why: An exponential of the bottom may overflow, and the top must not.
    rules: [sigmoid.saturation]
    matrix: {x: [18, -20, -40, 100, -100, 1.0e+30, -1.0e+30]}
    layer: {type: Sigmoid}
    bottoms: [[$x, 1]]

  - name: non-finite
    why: The limits, and NaN.
    rules: [sigmoid.non-finite]
    layer: {type: Sigmoid}
    bottoms: [[.nan, .inf, -.inf, 1]]

  - name: shapes
    why: The top has the shape of the bottom.
    rules: [sigmoid.forward, sigmoid.backward]
    matrix: {shape: [[1], [67], [3, 5], [2, 1, 7], [2, 3, 4, 5]]}
    layer: {type: Sigmoid}
    bottoms: [{shape: $shape, normal: {std: 2}}]

  - name: any-rank
    why: Scalars and blobs of more than four axes work too.
    rules: [layer.any-rank]
    matrix: {shape: [[], [2, 1, 3, 2, 2], [1, 2, 1, 2, 1, 2, 3]]}
    layer: {type: Sigmoid}
    bottoms: [{shape: $shape, normal: {std: 2}}]

  - name: non-finite-diffs
    why: The diff is multiplied, so what is not finite stays so.
    rules: [layer.non-finite-diffs]
    layer: {type: Sigmoid}
    bottoms: [[1, -1, 2, -2]]
    top_diffs: [[.inf, -.inf, .nan, .nan]]

  - name: engine
    why: The engine CAFFE is the default one.
    rules: [sigmoid.forward]
    matrix: {engine: [DEFAULT, CAFFE]}
    layer: {type: Sigmoid, sigmoid_param: {engine: $engine}}
    bottoms: [[-1, 0.5]]

  - name: cudnn
    why: The engine chooses an implementation. A port may refuse it, but must not answer differently.
    rules: [sigmoid.forward]
    layer: {type: Sigmoid, sigmoid_param: {engine: CUDNN}}
    bottoms: [[-1, 0.5]]

  - name: two-bottoms
    why: The layer takes one bottom.
    rules: [layer.blob-counts]
    layer: {type: Sigmoid}
    bottoms: [[[1, 2]], [[1, 2]]]
    expect: rejected

  - name: two-tops
    why: The layer makes one top.
    rules: [layer.blob-counts]
    layer: {type: Sigmoid}
    bottoms: [[[1, 2]]]
    tops: 2
    expect: rejected
