cases:
  - name: plain
    why: The plain formula and its gradient.
    rules: [relu.forward, relu.backward]
    layer: {type: ReLU}
    bottoms: [[-1.5, 2]]

  - name: no-upper-bound
    why: Nothing is cut off at 6 or anywhere else.
    rules: [relu.forward]
    layer: {type: ReLU}
    bottoms: [[5.5, 6.5, 300, 60000, -60000]]

  - name: tiny-values
    why: The least positive value is on the positive side.
    rules: [relu.forward, relu.backward]
    layer: {type: ReLU}
    bottoms: [[1.0e-30, -1.0e-30, 1.0e-8, -1.0e-8, 1]]

  - name: leaky
    why: Negative values are multiplied by the slope.
    rules: [relu.negative-slope]
    layer: {type: ReLU, relu_param: {negative_slope: 0.1}}
    bottoms: [[-2, 3]]

  - name: leaky-under-the-same-type
    why: A ReLU with negative_slope is a leaky ReLU although its type name is the same.
    rules: [relu.negative-slope]
    layer: {type: ReLU, relu_param: {negative_slope: 0.25}}
    bottoms: [[[-2.0, 0.0, 3.0]]]
    top_diffs: [[[0.1, 0.43, 0.21]]]
    expect:
      tops: [[[-0.5, 0.0, 3.0]]]
      bottom_diffs: [[[0.025, 0.1075, 0.21]]]

  - name: slopes
    why: Any slope is allowed; -1 gives the absolute value and 1 the identity.
    rules: [relu.negative-slope]
    matrix: {slope: [0.001, 0.01, 0.2, 1, -0.5, -1, -3], shape: [[2, 7], [2, 3, 2, 3]]}
    layer: {type: ReLU, relu_param: {negative_slope: $slope}}
    bottoms: [{shape: $shape, normal: {std: 2}}]

  - name: steep
    why: Positive values keep the slope 1.
    rules: [relu.steep-slope]
    matrix: {slope: [1.5, 10]}
    layer: {type: ReLU, relu_param: {negative_slope: $slope}}
    bottoms: [[-2, 3]]

  - name: zero
    why: Both zeros are on the negative side.
    rules: [relu.gradient-at-zero]
    matrix: {slope: [null, 0, 0.25, -1]}
    layer: {type: ReLU, relu_param: {negative_slope: $slope}}
    bottoms: [[0, -0.0, 1, -1]]

  - name: nan
    why: NaN stays NaN and gets no gradient.
    rules: [relu.nan]
    matrix: {slope: [null, 0.25]}
    layer: {type: ReLU, relu_param: {negative_slope: $slope}}
    bottoms: [[.nan, 1, -1]]

  - name: nan-in-a-long-row
    why: Vector code and the loop that finishes the row must agree on NaN.
    rules: [relu.nan]
    matrix: {slope: [null, 0.25]}
    layer: {type: ReLU, relu_param: {negative_slope: $slope}}
    bottoms: [{shape: [71], choice: [.nan, 1, -1]}]

  - name: infinities
    why: The slope multiplies -inf, even if it is 0.
    rules: [relu.infinity]
    matrix: {slope: [null, 0.25, -1]}
    layer: {type: ReLU, relu_param: {negative_slope: $slope}}
    bottoms: [[.inf, -.inf, 1]]

  - name: shapes
    why: The top has the shape of the bottom.
    rules: [relu.forward, relu.backward]
    matrix: {shape: [[1], [67], [3, 5], [2, 1, 7], [2, 3, 4, 5]]}
    layer: {type: ReLU}
    bottoms: [{shape: $shape, normal: {std: 2}}]

  - name: any-rank
    why: Scalars and blobs of more than four axes work too.
    rules: [layer.any-rank]
    matrix: {shape: [[], [2, 1, 3, 2, 2], [1, 2, 1, 2, 1, 2, 3]]}
    layer: {type: ReLU}
    bottoms: [{shape: $shape, normal: {std: 2}}]

  - name: non-finite-diffs
    why: The diff is multiplied, so what is not finite stays so.
    rules: [layer.non-finite-diffs]
    layer: {type: ReLU}
    bottoms: [[1, -1, 2, -2]]
    top_diffs: [[.inf, -.inf, .nan, .nan]]

  - name: engine
    why: The engine CAFFE is the default one.
    rules: [relu.forward]
    matrix: {engine: [DEFAULT, CAFFE]}
    layer: {type: ReLU, relu_param: {engine: $engine}}
    bottoms: [[-1, 0.5]]

  - name: cudnn
    why: The engine chooses an implementation. A port may refuse it, but must not answer differently.
    rules: [relu.forward]
    layer: {type: ReLU, relu_param: {engine: CUDNN}}
    bottoms: [[-1, 0.5]]

  - name: two-bottoms
    why: The layer takes one bottom.
    rules: [layer.blob-counts]
    layer: {type: ReLU}
    bottoms: [[[1, 2]], [[1, 2]]]
    expect: rejected

  - name: two-tops
    why: The layer makes one top.
    rules: [layer.blob-counts]
    layer: {type: ReLU}
    bottoms: [[[1, 2]]]
    tops: 2
    expect: rejected
