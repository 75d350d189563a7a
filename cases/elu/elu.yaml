cases:
  - name: plain
    why: The plain formula and its gradient.
    rules: [elu.forward, elu.backward]
    layer: {type: ELU}
    bottoms: [[-1.5, 2]]

  - name: near-zero
    why: exp(x) - 1 may lose its digits, as it does in Caffe, or keep them.
    rules: [elu.forward]
    layer: {type: ELU}
    bottoms: [[-1.0e-8, -1.0e-4, -0.01, 1.0e-8, 0.5]]

  - name: alpha
    why: Only the negative side is scaled.
    rules: [elu.alpha]
    layer: {type: ELU, elu_param: {alpha: 0.5}}
    bottoms: [[-1.5, 2]]

  - name: alphas
    why: With a negative alpha the top is positive on both sides.
    rules: [elu.alpha]
    matrix: {alpha: [0, 0.1, 1.6733, 5, -1], shape: [[2, 7], [2, 3, 2, 3]]}
    layer: {type: ELU, elu_param: {alpha: $alpha}}
    bottoms: [{shape: $shape, normal: {std: 2}}]

  - name: zero
    why: Both zeros are on the negative side.
    rules: [elu.gradient-at-zero]
    matrix: {alpha: [null, 0.25, 2, 0]}
    layer: {type: ELU, elu_param: {alpha: $alpha}}
    bottoms: [[0, -0.0, 1]]

  - name: large
    why: exp(100) is beyond float32.
    rules: [elu.large-values]
    matrix: {alpha: [null, 2]}
    layer: {type: ELU, elu_param: {alpha: $alpha}}
    bottoms: [[100, -100, 1000, -1000, -1]]

  - name: non-finite
    why: +inf is multiplied by 0 in the gradient.
    rules: [elu.non-finite]
    matrix: {alpha: [null, 0.5, 0]}
    layer: {type: ELU, elu_param: {alpha: $alpha}}
    bottoms: [[.nan, .inf, -.inf, 1]]

  - name: shapes
    why: The top has the shape of the bottom.
    rules: [elu.forward, elu.backward]
    matrix: {shape: [[1], [67], [3, 5], [2, 1, 7], [2, 3, 4, 5]]}
    layer: {type: ELU}
    bottoms: [{shape: $shape, normal: {std: 2}}]

  - name: any-rank
    why: Scalars and blobs of more than four axes work too.
    rules: [layer.any-rank]
    matrix: {shape: [[], [2, 1, 3, 2, 2], [1, 2, 1, 2, 1, 2, 3]]}
    layer: {type: ELU}
    bottoms: [{shape: $shape, normal: {std: 2}}]

  - name: non-finite-diffs
    why: The diff is multiplied, so what is not finite stays so.
    rules: [layer.non-finite-diffs]
    layer: {type: ELU}
    bottoms: [[1, -1, 2, -2]]
    top_diffs: [[.inf, -.inf, .nan, .nan]]

  - name: two-bottoms
    why: The layer takes one bottom.
    rules: [layer.blob-counts]
    layer: {type: ELU}
    bottoms: [[[1, 2]], [[1, 2]]]
    expect: rejected

  - name: two-tops
    why: The layer makes one top.
    rules: [layer.blob-counts]
    layer: {type: ELU}
    bottoms: [[[1, 2]]]
    tops: 2
    expect: rejected
