cases:
  - name: plain
    why: Positive values give 1.
    rules: [threshold.forward]
    layer: {type: Threshold}
    bottoms: [[-1.5, 0.25, 2]]

  - name: threshold
    why: Only values above the threshold give 1.
    rules: [threshold.threshold]
    layer: {type: Threshold, threshold_param: {threshold: 0.5}}
    bottoms: [[-1, 0.25, 2]]

  - name: thresholds
    why: The threshold may have either sign.
    rules: [threshold.threshold]
    matrix: {threshold: [0.1, 1.5, -0.7, 100, -100], shape: [[2, 7], [2, 3, 2, 3]]}
    layer: {type: Threshold, threshold_param: {threshold: $threshold}}
    bottoms: [{shape: $shape, normal: {std: 2}}]

  - name: zero
    why: Neither zero exceeds 0.
    rules: [threshold.strict]
    layer: {type: Threshold}
    bottoms: [[0, -0.0, 1]]

  - name: equal
    why: A decimal threshold rounds as the bottom does, whether up or down.
    rules: [threshold.strict]
    matrix: {threshold: [0.5, 0.1, 0.7, -0.1, -2]}
    layer: {type: Threshold, threshold_param: {threshold: $threshold}}
    bottoms: [[$threshold, 5]]

  - name: neighbours
    why: The next float32 is enough.
    rules: [threshold.strict]
    layer: {type: Threshold, threshold_param: {threshold: 1}}
    bottoms: [[0.99999994, 1, 1.0000001]]

  - name: tiny
    why: Any positive value exceeds 0.
    rules: [threshold.strict]
    layer: {type: Threshold}
    bottoms: [[1.0e-30, -1.0e-30, 1.0e-8]]

  - name: non-finite
    why: NaN exceeds nothing.
    rules: [threshold.non-finite]
    matrix: {threshold: [null, -1, .inf, -.inf]}
    layer: {type: Threshold, threshold_param: {threshold: $threshold}}
    bottoms: [[.nan, .inf, -.inf, 1]]

  - name: shapes
    why: The top has the shape of the bottom.
    rules: [threshold.forward]
    matrix: {shape: [[1], [67], [3, 5], [2, 1, 7], [2, 3, 4, 5]]}
    layer: {type: Threshold}
    bottoms: [{shape: $shape, normal: {std: 2}}]

  - name: any-rank
    why: Scalars and blobs of more than four axes work too.
    rules: [layer.any-rank]
    matrix: {shape: [[], [2, 1, 3, 2, 2], [1, 2, 1, 2, 1, 2, 3]]}
    layer: {type: Threshold}
    bottoms: [{shape: $shape, normal: {std: 2}}]

  - name: two-bottoms
    why: The layer takes one bottom.
    rules: [layer.blob-counts]
    layer: {type: Threshold}
    bottoms: [[[1, 2]], [[1, 2]]]
    expect: rejected

  - name: two-tops
    why: The layer makes one top.
    rules: [layer.blob-counts]
    layer: {type: Threshold}
    bottoms: [[[1, 2]]]
    tops: 2
    expect: rejected
