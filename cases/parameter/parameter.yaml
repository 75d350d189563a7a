cases:
  - name: vector
    why: The top is the blob, and the blob's gradient is the top's.
    rules: [parameter.forward, parameter.backward]
    layer: {type: Parameter, parameter_param: {shape: {dim: [3]}}}
    bottoms: []
    blobs: [[1, -2, 3]]

  - name: shapes
    why: The shape is kept, with its unit axes.
    rules: [parameter.forward, parameter.backward]
    matrix: {shape: [[1], [2, 3], [1, 4, 1], [2, 3, 2, 2], [2, 1, 2, 1, 2, 1]], phase: [TRAIN, TEST]}
    layer: {type: Parameter, parameter_param: {shape: {dim: $shape}}}
    bottoms: []
    phase: $phase

  - name: as-a-loss
    why: A loss weight is the diff of every value.
    rules: [parameter.backward, parameter.forward]
    layer: {type: Parameter, loss_weight: 3, parameter_param: {shape: {dim: [2]}}}
    bottoms: []

  - name: any-values
    why: The values are not touched.
    rules: [parameter.forward, parameter.backward]
    layer: {type: Parameter, parameter_param: {shape: {dim: [4]}}}
    bottoms: []
    blobs: [[nan, inf, -inf, 1.0e-30]]

  - name: no-shape
    why: Without a shape the blob is a scalar.
    rules: [parameter.scalar]
    layer: {type: Parameter}
    bottoms: []
    blobs: [2.5]

  - name: size-0
    why: An empty blob has no memory to share.
    rules: [parameter.empty]
    matrix: {shape: [[0], [2, 0]]}
    layer: {type: Parameter, parameter_param: {shape: {dim: $shape}}}
    bottoms: []
    blobs: [{shape: $shape, fill: 0}]
    expect: rejected

  - name: negative-size
    why: A size of -1 is not inferred.
    rules: [layer.blob-size]
    layer: {type: Parameter, parameter_param: {shape: {dim: [2, -1]}}}
    bottoms: []
    blobs: [[[1], [2]]]
    expect: rejected

  - name: with-a-bottom
    why: The layer takes no bottom.
    rules: [layer.blob-counts]
    layer: {type: Parameter, parameter_param: {shape: {dim: [1]}}}
    bottoms: [[1]]
    blobs: [[2]]
    expect: rejected
