cases:
  - name: below-the-cap
    why: Below 6 the layer is a ReLU.
    rules: [relu6.forward, relu6.backward]
    layer: {type: ReLU6}
    bottoms: [[-2, -0.5, 0.5, 5.5]]
    expect: {tops: [[0, 0, 0.5, 5.5]]}

  - name: cap
    why: Values above 6 become 6.
    rules: [relu6.cap]
    layer: {type: ReLU6}
    bottoms: [[5.75, 6.25, 100]]
    expect: {tops: [[5.75, 6, 6]]}

  - name: feature-maps
    why: A good share of the values lies on each of the three pieces, at sizes that leave a remainder in every block.
    rules: [relu6.forward, relu6.cap]
    matrix: {shape: [[7], [3, 5], [2, 3, 11], [2, 3, 4, 5], [1, 17, 19, 13], [1, 32, 11, 11]]}
    layer: {type: ReLU6}
    bottoms: [{shape: $shape, normal: {mean: 3, std: 5}}]

  - name: ranks
    why: The bottom may have any number of axes.
    rules: [layer.any-rank]
    matrix: {shape: [[], [2, 1, 3, 2, 2]]}
    layer: {type: ReLU6}
    bottoms: [{shape: $shape, uniform: {min: 1, max: 8}}]

  - name: slope
    why: Negative values are multiplied by the slope, and even they are capped.
    rules: [relu6.negative-slope]
    matrix: {slope: [0.1, 1, 2.5, -1]}
    layer: {type: ReLU6, relu6_param: {negative_slope: $slope}}
    bottoms: [[-9, -2, -0.5, 0.5, 5, 9]]

  - name: engine
    why: The layer has no cuDNN form, and ignores the engine.
    rules: [relu6.forward]
    layer: {type: ReLU6, relu6_param: {engine: CUDNN}}
    bottoms: [[-1, 2, 7]]

  - name: relu-param
    why: The layer does not read ReLU's parameters.
    rules: [relu6.own-param]
    layer: {type: ReLU6, relu_param: {negative_slope: 0.5}}
    bottoms: [[-2, 2]]
    expect: {tops: [[0, 2]]}

  - name: bounds
    why: Neither bound belongs to the piece of slope 1.
    rules: [relu6.gradient-at-bounds]
    matrix: {slope: [null, 0.25]}
    layer: {type: ReLU6, relu6_param: {negative_slope: $slope}}
    bottoms: [[0, 3, 6]]

  - name: non-finite
    why: NaN passes through, and -inf is multiplied by the slope.
    rules: [relu6.non-finite]
    matrix: {slope: [null, 0.25]}
    layer: {type: ReLU6, relu6_param: {negative_slope: $slope}}
    bottoms: [[nan, inf, -inf, 1]]

  - name: non-finite-diffs
    why: The diff is multiplied by 0 and not masked.
    rules: [layer.non-finite-diffs]
    layer: {type: ReLU6}
    bottoms: [[-1, 1, 7, 2]]
    top_diffs: [[inf, inf, nan, 1]]
