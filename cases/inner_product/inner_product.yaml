cases:
  - name: one-output
    why: The plain formula and its gradient.
    rules: [inner_product.forward, inner_product.backward]
    layer: {type: InnerProduct, inner_product_param: {num_output: 1}}
    bottoms: [[[1, 2, -3]]]
    blobs: [[[4, 0.5, 2]], [0]]

  - name: square-weights
    why: With as many outputs as inputs only the values show the layout.
    rules: [inner_product.weight-layout]
    layer: {type: InnerProduct, inner_product_param: {num_output: 2}}
    bottoms: [[[1, 10]]]
    blobs: [[[1, 2], [3, 4]], [0, 0]]

  - name: square-weights-transposed
    why: A port that drops transpose raises no error here.
    rules: [inner_product.transpose]
    layer: {type: InnerProduct, inner_product_param: {num_output: 2, transpose: true}}
    bottoms: [[[1, 10]]]
    blobs: [[[1, 2], [3, 4]], [0, 0]]

  - name: bias-by-default
    why: The bias needs no field.
    rules: [inner_product.bias]
    layer: {type: InnerProduct, inner_product_param: {num_output: 2}}
    bottoms: [[[3]]]
    blobs: [[[1], [2]], [10, -20]]

  - name: without-bias
    why: There is no second blob.
    rules: [inner_product.no-bias]
    layer: {type: InnerProduct, inner_product_param: {num_output: 1, bias_term: false}}
    bottoms: [[[1, 2]]]
    blobs: [[[3, 4]]]

  - name: channels-then-cells
    why: Each weight meets the value at its place in memory.
    rules: [inner_product.flatten]
    layer: {type: InnerProduct, inner_product_param: {num_output: 1}}
    bottoms: [{shape: [1, 2, 1, 2], values: [1, 10, 100, 1000]}]
    blobs: [[[1, 2, 3, 4]], [0]]

  - name: axis-0
    why: The whole bottom is one item, and the top has one axis.
    rules: [inner_product.axis]
    layer: {type: InnerProduct, inner_product_param: {num_output: 1, axis: 0}}
    bottoms: [[1, 2]]
    blobs: [[[3, 4]], [0]]

  - name: axis-2
    why: Each row is an item of its own.
    rules: [inner_product.axis]
    layer: {type: InnerProduct, inner_product_param: {num_output: 1, axis: 2}}
    bottoms: [[[[1, 2], [3, 4]]]]
    blobs: [[[3, 4]], [0]]

  - name: two-items
    why: Both items add to the gradients of the blobs.
    rules: [inner_product.batch-gradients]
    layer: {type: InnerProduct, inner_product_param: {num_output: 1}}
    bottoms: [[[3], [5]]]
    blobs: [[[2]], [0]]

  - name: non-finite-times-zero
    why: A weight of 0 does not hide a value that is not finite.
    rules: [inner_product.non-finite]
    matrix: {value: [nan, inf, -inf]}
    layer: {type: InnerProduct, inner_product_param: {num_output: 1}}
    bottoms: [[[$value, 1]]]
    blobs: [[[0, 2]], [0]]

  - name: non-finite-weight
    why: Only the output with that weight is affected.
    rules: [inner_product.non-finite]
    matrix: {value: [nan, inf, -inf]}
    layer: {type: InnerProduct, inner_product_param: {num_output: 2}}
    bottoms: [[[1, 2], [0, 3]]]
    blobs: [[[$value, 1], [2, 3]], [1, 2]]

  - name: shapes
    why: Every rank from two on flattens to one row per item.
    rules: [inner_product.forward, inner_product.backward]
    matrix:
      shape: [[1, 1], [3, 4], [5, 7], [2, 3, 4], [2, 5, 1, 1], [2, 3, 2, 4], [2, 2, 1, 3, 2]]
      transpose: [false, true]
      bias: [true, false]
    layer: {type: InnerProduct, inner_product_param: {num_output: 4, transpose: $transpose, bias_term: $bias}}
    bottoms: [{shape: $shape, normal: {}}]

  - name: axes
    why: The axes before the given one survive.
    rules: [inner_product.axis]
    matrix: {axis: [0, 2, 3, -1, -2, -3, -4], transpose: [false, true]}
    layer: {type: InnerProduct, inner_product_param: {num_output: 3, axis: $axis, transpose: $transpose}}
    bottoms: [{shape: [2, 3, 2, 3], normal: {}}]

  - name: settings-without-effect
    why: The phase, the fillers and the learning rates change nothing.
    rules: [inner_product.forward, inner_product.backward]
    layer:
      type: InnerProduct
      param: [{lr_mult: 0}, {lr_mult: 2}]
      inner_product_param: {num_output: 2, weight_filler: {type: xavier}, bias_filler: {value: 1}}
    bottoms: [{shape: [2, 3], normal: {}}]
    phase: TRAIN

  - name: magnitudes
    why: The tolerance follows the size of the values.
    rules: [inner_product.forward, inner_product.backward]
    matrix: {std: [1.0e-12, 0.001, 1000, 1.0e+12]}
    layer: {type: InnerProduct, inner_product_param: {num_output: 3, bias_term: false}}
    bottoms: [{shape: [2, 9], normal: {std: $std}}]

  - name: long-sums
    why: Sums of a thousand sparse products stay within the tolerance.
    rules: [inner_product.forward, inner_product.backward]
    matrix:
      at:
        - {id: inputs, shape: [1, 1024], outputs: 2}
        - {id: items, shape: [1000, 1], outputs: 1}
        - {id: outputs, shape: [1, 1], outputs: 1000}
    layer: {type: InnerProduct, inner_product_param: {num_output: $at.outputs}}
    bottoms: [{shape: $at.shape, choice: [0, 0, 0, 0, 0, 0.013, 0.21, 0.7, 1.9, 37.3]}]

  - name: unknown-filler
    why: The filler runs although the bias is then replaced.
    rules: [layer.filler]
    layer: {type: InnerProduct, inner_product_param: {num_output: 1, bias_filler: {type: zeros}}}
    bottoms: [[[1, 2]]]
    blobs: [[[3, 4]], [0]]
    expect: rejected

  - name: no-outputs
    why: num_output has no usable default.
    rules: [inner_product.needs-outputs]
    matrix: {outputs: [null, 0]}
    layer: {type: InnerProduct, inner_product_param: {num_output: $outputs}}
    bottoms: [[[1, 2]]]
    blobs: [[[3, 4]], [0]]
    expect: rejected

  - name: missing-axis
    why: The bottom has no such axis.
    rules: [layer.axis-range]
    matrix: {at: [{shape: [3]}, {shape: [2, 1], axis: 2}, {shape: [2, 1], axis: -3}, {shape: [], axis: 0}]}
    layer: {type: InnerProduct, inner_product_param: {num_output: 1, axis: $at.axis}}
    bottoms: [{shape: $at.shape, normal: {}}]
    blobs: [[[3]], [0]]
    expect: rejected

  - name: swapped-weights
    why: Transposed weights need the field.
    rules: [layer.blob-shapes]
    layer: {type: InnerProduct, inner_product_param: {num_output: 3}}
    bottoms: [[[1, 2]]]
    blobs: [{shape: [2, 3], normal: {}}, [0, 0, 0]]
    expect: rejected

  - name: two-bottoms
    why: Unlike Convolution, the layer takes one bottom.
    rules: [layer.blob-counts]
    layer: {type: InnerProduct, inner_product_param: {num_output: 1}}
    bottoms: [[[1, 2]], [[1, 2]]]
    blobs: [[[3, 4]], [0]]
    tops: 2
    expect: rejected
