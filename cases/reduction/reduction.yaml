cases:
  - name: vector
    why: The sum has no axes.
    rules: [reduction.forward, reduction.backward]
    layer: {type: Reduction}
    bottoms: [[1, -2, 4]]

  - name: everything-by-default
    why: Axis 0 means all axes.
    rules: [reduction.later-axes]
    matrix: {shape: [[2, 3], [2, 1, 3, 2]]}
    layer: {type: Reduction}
    bottoms: [{shape: $shape, normal: {std: 2}}]

  - name: from-the-middle
    why: Axis 1 takes axis 2 with it.
    rules: [reduction.later-axes, reduction.axis]
    layer: {type: Reduction, reduction_param: {axis: 1}}
    bottoms: [[[[1, 2], [3, 4]], [[5, 6], [7, 9]]]]

  - name: last-axis
    why: The rows' sums form a vector.
    rules: [reduction.axis]
    matrix: {axis: [1, -1]}
    layer: {type: Reduction, reduction_param: {axis: $axis}}
    bottoms: [[[1, 2, 3], [4, 5, 7]]]

  - name: every-axis
    why: Each operation from each axis.
    rules: [reduction.axis]
    matrix: {operation: [SUM, ASUM, SUMSQ, MEAN], axis: [1, 2, 3, -1, -3, -4]}
    layer: {type: Reduction, reduction_param: {operation: $operation, axis: $axis}}
    bottoms: [{shape: [2, 3, 2, 4], normal: {std: 2}}]

  - name: unit-axes
    why: Earlier axes of size 1 stay, and one value is reduced like many.
    rules: [reduction.axis]
    matrix: {operation: [SUM, ASUM, SUMSQ, MEAN], shape: [[1, 3, 1], [2, 1, 2, 1, 3]]}
    layer: {type: Reduction, reduction_param: {operation: $operation, axis: 2}}
    bottoms: [{shape: $shape, normal: {std: 2}}]

  - name: absolute-values
    why: Signs do not cancel.
    rules: [reduction.asum]
    layer: {type: Reduction, reduction_param: {operation: ASUM}}
    bottoms: [[1, -2, 4]]

  - name: squares
    why: The sum is 21, neither halved nor rooted.
    rules: [reduction.sumsq]
    layer: {type: Reduction, reduction_param: {operation: SUMSQ}}
    bottoms: [[1, -2, 4]]

  - name: mean
    why: The sum is divided by 3.
    rules: [reduction.mean]
    layer: {type: Reduction, reduction_param: {operation: MEAN}}
    bottoms: [[1, -2, 4]]

  - name: mean-of-all-axes
    why: The divisor is the whole count.
    rules: [reduction.mean, reduction.later-axes]
    layer: {type: Reduction, reduction_param: {operation: MEAN}}
    bottoms: [{shape: [2, 3, 2], normal: {std: 2}}]

  - name: doubled
    why: The sum is scaled.
    rules: [reduction.coeff]
    layer: {type: Reduction, reduction_param: {coeff: 2}}
    bottoms: [[1, -2, 4]]

  - name: coefficients
    why: The coefficient is applied once, after the operation.
    rules: [reduction.coeff]
    matrix: {operation: [SUM, ASUM, SUMSQ, MEAN], coeff: [-1.5, 0.01, 0]}
    layer: {type: Reduction, reduction_param: {operation: $operation, axis: 1, coeff: $coeff}}
    bottoms: [{shape: [2, 5], normal: {std: 2}}]

  - name: as-a-loss
    why: A loss weight is the top's diff.
    rules: [reduction.backward]
    layer: {type: Reduction, loss_weight: 0.5}
    bottoms: [[1, -2, 4]]

  - name: sign-of-zero
    why: Neither zero gets a gradient.
    rules: [reduction.asum-at-zero]
    layer: {type: Reduction, reduction_param: {operation: ASUM}}
    bottoms: [[0, -0.0, 3, -2]]

  - name: non-finite
    why: The last row is untouched.
    rules: [reduction.non-finite]
    matrix: {operation: [SUM, ASUM, SUMSQ, MEAN]}
    layer: {type: Reduction, reduction_param: {operation: $operation, axis: 1}}
    bottoms: [[[1, .nan], [.inf, 2], [.inf, -.inf], [3, -4]]]

  - name: long-sum
    why: A 16-bit accumulator would stall.
    rules: [reduction.many-values]
    matrix: {operation: [SUM, ASUM, SUMSQ, MEAN]}
    layer: {type: Reduction, reduction_param: {operation: $operation, axis: 1}}
    bottoms: [{shape: [1, 3000], uniform: {min: -0.5, max: 2}}]

  - name: no-such-axis
    why: The axis may not equal the rank.
    rules: [layer.axis-range]
    matrix: {axis: [2, -3]}
    layer: {type: Reduction, reduction_param: {axis: $axis}}
    bottoms: [{shape: [2, 3], normal: {std: 2}}]
    expect: rejected

  - name: scalar
    why: A scalar has no axis 0.
    rules: [layer.axis-range]
    layer: {type: Reduction}
    bottoms: [3]
    expect: rejected
