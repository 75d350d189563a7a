cases:
  - name: two-channels
    why: Each channel has its own mean and variance.
    rules: [batch_norm.forward, batch_norm.backward]
    layer: {type: BatchNorm}
    bottoms: [[[[[3, 5]], [[1, -2]]]]]
    blobs: [[1, -1], [400, 900], [1]]

  - name: planes
    why: The batch's own statistics play no part, and the blobs stay as they are.
    rules: [batch_norm.forward, batch_norm.backward]
    matrix: {shape: [[1, 3, 1, 1], [2, 3, 3, 3], [3, 3, 2, 5], [1, 3, 9, 1]], stated: [null, true]}
    layer: {type: BatchNorm, batch_norm_param: {use_global_stats: $stated}}
    bottoms: [{shape: $shape, normal: {std: 2}}]
    blobs:
      - {shape: [3], normal: {std: 2}}
      - {shape: [3], uniform: {min: 100, max: 400}}
      - [1]

  - name: weight-of-two
    why: The blobs are sums, so the mean is 1 and the variance 400.
    rules: [batch_norm.weight]
    layer: {type: BatchNorm}
    bottoms: [[[[[3, 5]]]]]
    blobs: [[2], [800], [2]]

  - name: weights
    why: Any weight divides both statistics.
    rules: [batch_norm.weight]
    matrix: {weight: [0.25, 1.01, 1.999, 7], shape: [[2, 3, 2, 2], [1, 3, 1, 4]]}
    layer: {type: BatchNorm}
    bottoms: [{shape: $shape, normal: {std: 2}}]
    blobs:
      - {shape: [3], normal: {std: 2}}
      - {shape: [3], uniform: {min: 1, max: 4}}
      - [$weight]

  - name: trained-weight
    why: After long training the weight settles at 999.98.
    rules: [batch_norm.weight]
    layer: {type: BatchNorm}
    bottoms: [{shape: [2, 2, 2, 3], normal: {std: 2}}]
    blobs: [[731.5, -1204.25], [2210.75, 415.5], [999.98236]]

  - name: negative-weight
    why: Only an exact 0 is special.
    rules: [batch_norm.weight]
    layer: {type: BatchNorm}
    bottoms: [[[[[3, 5]]]]]
    blobs: [[2], [-8], [-2]]

  - name: tiny-weight
    why: No epsilon guards the division by the weight.
    rules: [batch_norm.weight]
    matrix: {sums: [{id: 1.0e-6, mean: 2.0e-6, variance: 4.0e-6}, {id: 1.0e-20, mean: 2.0e-20, variance: 4.0e-20}]}
    layer: {type: BatchNorm}
    bottoms: [[[[[3, 5]]]]]
    blobs: [[$sums.mean], [$sums.variance], [$sums.id]]

  - name: fresh-layer
    why: Untrained blobs divide by the root of eps.
    rules: [batch_norm.zero-weight]
    layer: {type: BatchNorm}
    bottoms: [[[[[1, -2]]]]]
    blobs: [[0], [0], [0]]

  - name: zero-weight-hides-the-sums
    why: The stored sums are multiplied by 0.
    rules: [batch_norm.zero-weight]
    matrix: {eps: [null, 1]}
    layer: {type: BatchNorm, batch_norm_param: {eps: $eps}}
    bottoms: [[[[[1, -2]]]]]
    blobs: [[3], [4], [0]]

  - name: stated-eps
    why: The layer's eps replaces the default.
    rules: [batch_norm.eps]
    layer: {type: BatchNorm, batch_norm_param: {eps: 5}}
    bottoms: [[[[[3, 5]]]]]
    blobs: [[1], [4], [1]]

  - name: eps-values
    why: eps is not divided by the weight, and has no lower limit.
    rules: [batch_norm.eps]
    matrix: {eps: [0, 1.0e-8, 2.0e-5, 1.0e-3, 0.1], weight: [1, 50]}
    layer: {type: BatchNorm, batch_norm_param: {eps: $eps}}
    bottoms: [{shape: [2, 3, 2, 2], normal: {std: 2}}]
    blobs: [[0.5, -1, 0], [0.001, 0.05, 2], [$weight]]

  - name: negative-eps
    why: eps is not checked.
    rules: [batch_norm.unchecked-eps]
    layer: {type: BatchNorm, batch_norm_param: {eps: -3}}
    bottoms: [[[[[3, 5]]]]]
    blobs: [[1], [4], [1]]

  - name: no-eps-and-no-variance
    why: Only the value at the mean is NaN; the others are infinite.
    rules: [batch_norm.unchecked-eps]
    layer: {type: BatchNorm, batch_norm_param: {eps: 0}}
    bottoms: [[[[[3, 1, -5]]]]]
    blobs: [[1], [0], [1]]

  - name: eps-cancels-the-variance
    why: A division by 0 gives infinity, which a scale and a shift folded from the statistics turn into NaN.
    rules: [batch_norm.unchecked-eps]
    layer: {type: BatchNorm, batch_norm_param: {eps: 1}}
    bottoms: [[[[[1, -2]]]]]
    blobs: [[0], [-1], [1]]

  - name: small-variances
    why: In a nearly dead channel the default eps decides the scale.
    rules: [batch_norm.eps-inside-root]
    matrix: {variance: [0, 1.0e-7, 1.0e-5, 1.0e-3, 0.05]}
    layer: {type: BatchNorm}
    bottoms: [[[[[0.03, -0.01]]]]]
    blobs: [[0.01], [$variance], [1]]

  - name: stored-statistics-in-training
    why: A frozen layer uses its blobs in TRAIN, and leaves them alone.
    rules: [batch_norm.use-global-stats]
    layer: {type: BatchNorm, batch_norm_param: {use_global_stats: true, moving_average_fraction: 0.5}}
    phase: TRAIN
    bottoms: [[[[[3, 5]]]]]
    blobs: [[1], [400], [1]]

  - name: frozen-planes
    why: Fine-tuned ResNets freeze their statistics.
    rules: [batch_norm.use-global-stats]
    matrix: {weight: [1, 3]}
    layer: {type: BatchNorm, batch_norm_param: {use_global_stats: true}}
    phase: TRAIN
    bottoms: [{shape: [2, 3, 2, 2], normal: {std: 2}}]
    blobs:
      - {shape: [3], normal: {std: 2}}
      - {shape: [3], uniform: {min: 1, max: 4}}
      - [$weight]

  - name: phase-of-the-layer
    why: The layer's own phase beats the net's.
    rules: [batch_norm.forward]
    layer: {type: BatchNorm, phase: TEST}
    phase: TRAIN
    bottoms: [[[[[3, 5]]]]]
    blobs: [[1], [400], [1]]

  - name: other-ranks
    why: The channels are axis 1, also where another axis has the same size.
    rules: [batch_norm.any-rank]
    matrix: {shape: [[1, 3], [3, 3], [2, 3, 3], [2, 3, 2, 1, 3], [1, 3, 2, 1, 2, 3]]}
    layer: {type: BatchNorm}
    bottoms: [{shape: $shape, normal: {std: 2}}]
    blobs:
      - {shape: [3], normal: {std: 2}}
      - {shape: [3], uniform: {min: 100, max: 400}}
      - [1]

  - name: many-channels
    why: Channel counts that are no multiple of a vector's width.
    rules: [batch_norm.weight]
    matrix: {channels: [1, 17, 67]}
    layer: {type: BatchNorm}
    bottoms: [{shape: [2, $channels, 1, 2], normal: {std: 2}}]

  - name: non-finite-value
    why: With stored statistics a NaN stays where it is.
    rules: [batch_norm.non-finite]
    layer: {type: BatchNorm}
    bottoms: [[[[[.nan, .inf, -.inf, 5]]]]]
    blobs: [[1], [400], [1]]

  - name: bad-statistics
    why: Bad statistics spoil their own channel.
    rules: [batch_norm.non-finite]
    matrix: {bad: [{id: negative, mean: 1, variance: -4}, {id: nan, mean: .nan, variance: 4}, {id: inf, mean: 1, variance: .inf}]}
    layer: {type: BatchNorm}
    bottoms: [[[[[3, 5]], [[1, -2]]]]]
    blobs: [[$bad.mean, -1], [$bad.variance, 9], [1]]

  - name: param-entries
    why: Older models list three entries, which Caffe freezes itself.
    rules: [batch_norm.three-params]
    matrix:
      entries:
        - {id: three-learned, list: [{lr_mult: 1}, {lr_mult: 2}, {decay_mult: 1}]}
        - {id: three-frozen, list: [{lr_mult: 0}, {lr_mult: 0}, {lr_mult: 0}]}
        - {id: one-frozen, list: [{lr_mult: 0}]}
    layer: {type: BatchNorm, param: $entries.list}
    bottoms: [[[[[3, 5]]]]]
    blobs: [[1], [400], [1]]

  - name: learned-statistics
    why: With fewer than three entries nothing freezes them.
    rules: [batch_norm.lr-mult]
    matrix:
      entries:
        - {id: one, list: [{lr_mult: 1}]}
        - {id: by-default, list: [{decay_mult: 0}]}
        - {id: second, list: [{lr_mult: 0}, {lr_mult: 1}]}
    layer: {type: BatchNorm, param: $entries.list}
    bottoms: [[[[[3, 5]]]]]
    blobs: [[1], [400], [1]]
    expect: rejected

  - name: no-channel-axis
    why: A vector has no axis 1.
    rules: [batch_norm.two-axes]
    matrix: {shape: [[], [1], [3]]}
    layer: {type: BatchNorm}
    bottoms: [{shape: $shape, normal: {std: 2}}]
    blobs: [[1], [400], [1]]
    expect: rejected
