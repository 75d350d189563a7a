cases:
  - name: plain
    why: The plain formula, and a slope that is taken at the top.
    rules: [mish.forward, mish.backward]
    layer: {type: Mish}
    bottoms: [[-1.5, 0, 2]]

  - name: flat-side
    why: The curve is nearly flat here and its derivative negative, but Caffe's slope is near 0.6.
    rules: [mish.backward]
    layer: {type: Mish}
    bottoms: [[-8, -6, -4, -2]]
    top_diffs: [[1, 1, 1, 1]]

  - name: top-equals-bottom
    why: At 0 and far above it the top is the bottom, so there the slope is the derivative.
    rules: [mish.backward]
    layer: {type: Mish}
    bottoms: [[0, 10, 15]]

  - name: near-zero
    why: The top is 0.6 times a small bottom, and keeps its digits.
    rules: [mish.forward]
    layer: {type: Mish}
    bottoms: [[1e-3, -1e-3, 1e-6, -1e-6, 1e-20]]

  - name: shapes
    why: The top has the shape of the bottom.
    rules: [mish.forward, mish.backward]
    matrix: {shape: [[1], [67], [3, 5], [2, 1, 7], [2, 3, 4, 5]]}
    layer: {type: Mish}
    bottoms: [{shape: $shape, uniform: {min: -4, max: 4}}]

  - name: vector-remainders
    why: Counts, channels and planes that fill vectors and unrolled loops, or leave a remainder, as YOLOv4's do.
    rules: [mish.forward]
    matrix: {shape: [[31], [2, 4, 3, 3], [3, 8, 1, 5], [1, 19, 3, 5], [65, 33], [1, 32, 19, 19], [3, 7, 57, 59]]}
    layer: {type: Mish}
    bottoms: [{shape: $shape, uniform: {min: -8, max: 8}}]

  - name: called-again
    why: The layer was just called with other values, in the same shape or another, and must keep nothing of that call.
    rules: [mish.forward]
    matrix: {earlier: [[2, 4, 3, 5], [1, 3, 2, 2]]}
    layer: {type: Mish}
    after: [{shape: $earlier, uniform: {min: -8, max: 8}}]
    bottoms: [{shape: [2, 4, 3, 5], uniform: {min: -8, max: 8}}]

  - name: engines
    why: The layer has one implementation, whichever engine is named.
    rules: [mish.forward]
    matrix: {engine: [DEFAULT, CAFFE, CUDNN]}
    layer: {type: Mish, mish_param: {engine: $engine}}
    bottoms: [[-1, 0.5, 3]]

  - name: saturated
    why: An exponential of the bottom, or its square, may overflow, and the top must not.
    rules: [mish.saturation]
    matrix: {x: [10, -10, 20, -20, 21, -21, 50, 100, -100, 1e30]}
    layer: {type: Mish}
    bottoms: [[$x, 1]]

  - name: wide-range
    why: A vectorised exponential must reduce and clamp its argument as the scalar one does.
    rules: [mish.saturation]
    matrix: {limit: [{id: 25, min: -25, max: 25}, {id: 100, min: -100, max: 100}]}
    layer: {type: Mish}
    bottoms: [{shape: [2, 9, 5, 11], uniform: {min: $limit.min, max: $limit.max}}]

  - name: non-finite
    why: Infinity meets a factor of 0.
    rules: [mish.non-finite]
    layer: {type: Mish}
    bottoms: [[.nan, .inf, -.inf, 1]]

  - name: non-finite-diffs
    why: The diff is multiplied, so what is not finite stays so.
    rules: [layer.non-finite-diffs]
    layer: {type: Mish}
    bottoms: [[1, -3, 2, -2]]
    top_diffs: [[.inf, -.inf, .nan, 1]]

  - name: any-rank
    why: Scalars and blobs of more than four axes work too.
    rules: [layer.any-rank]
    matrix: {shape: [[], [2, 1, 3, 2, 2]]}
    layer: {type: Mish}
    bottoms: [{shape: $shape, uniform: {min: -4, max: 4}}]

  - name: two-bottoms
    why: The layer takes one bottom.
    rules: [layer.blob-counts]
    layer: {type: Mish}
    bottoms: [[1, 2], [1, 2]]
    expect: rejected
