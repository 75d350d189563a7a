cases:
  - name: two-classes
    why: The plain formula and its gradient.
    rules: [softmax.forward, softmax.backward]
    layer: {type: Softmax}
    bottoms: [[[1, 2]]]

  - name: default-axis
    why: Without an axis the classes lie along axis 1, not along the last.
    rules: [softmax.spatial]
    layer: {type: Softmax}
    bottoms: [[[[0, 1], [2, 1]]]]

  - name: every-axis
    why: Only the named axis is normalised.
    rules: [softmax.axis]
    matrix: {shape: [[2, 3, 4], [2, 3, 2, 2]], axis: [0, 2, -1, -3]}
    layer: {type: Softmax, softmax_param: {axis: $axis}}
    bottoms: [{shape: $shape, normal: {std: 2}}]

  - name: no-such-axis
    why: A vector has no axis 1.
    rules: [layer.axis-range]
    layer: {type: Softmax}
    bottoms: [[1, 2]]
    expect: rejected
