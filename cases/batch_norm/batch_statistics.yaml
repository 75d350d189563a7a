cases:
  - name: first-batch
    why: The biased variance of 1 and 3 is 1. Only the top is compared.
    rules: [batch_norm.batch-statistics]
    layer: {type: BatchNorm}
    phase: TRAIN
    bottoms: [[[[[1, 3]]]]]
    blobs: [[0], [0], [0]]
    expect: {blobs: [null, null, null], bottom_diffs: [null]}

  - name: over-batch-and-positions
    why: The statistics span the batch and the plane, not each sample.
    rules: [batch_norm.batch-statistics]
    matrix: {shape: [[4, 3, 1, 1], [1, 3, 2, 3], [2, 3, 3, 3], [3, 3, 2, 5]], stated: [null, false]}
    layer: {type: BatchNorm, batch_norm_param: {use_global_stats: $stated}}
    phase: TRAIN
    bottoms: [{shape: $shape, normal: {mean: 10, std: 30}}]
    blobs: [[0, 0, 0], [0, 0, 0], [0]]
    expect: {blobs: [null, null, null], bottom_diffs: [null]}

  - name: gradients-of-planes
    why: The means in the gradient span the batch and the plane too.
    rules: [batch_norm.batch-gradient]
    matrix: {shape: [[4, 3, 1, 1], [1, 3, 2, 3], [2, 3, 3, 3], [3, 3, 2, 5]]}
    layer: {type: BatchNorm}
    phase: TRAIN
    bottoms: [{shape: $shape, normal: {mean: 10, std: 30}}]
    blobs: [[0, 0, 0], [0, 0, 0], [0]]

  - name: through-the-statistics
    why: One diff reaches every value of its channel.
    rules: [batch_norm.batch-gradient]
    layer: {type: BatchNorm}
    phase: TRAIN
    bottoms: [[[[[1, 2, 6]]]]]
    blobs: [[0], [0], [0]]
    top_diffs: [[[[[1, 0, 0]]]]]

  - name: moving-sums
    why: The new statistics are added whole to 0.999 of the old.
    rules: [batch_norm.moving-sums]
    layer: {type: BatchNorm}
    phase: TRAIN
    bottoms: [[[[[1, 3, 8]]]]]
    blobs: [[4], [8], [2]]

  - name: old-sums-do-not-reach-the-top
    why: The blobs are updated and not read.
    rules: [batch_norm.moving-sums]
    matrix: {weight: [0, 1, 999.98]}
    layer: {type: BatchNorm}
    phase: TRAIN
    bottoms: [{shape: [2, 3, 2, 3], normal: {std: 2}}]
    blobs:
      - {shape: [3], normal: {std: 2}}
      - {shape: [3], uniform: {min: 1, max: 4}}
      - [$weight]

  - name: half-is-kept
    why: The blobs 4, 8 and 2 become 4, 6 and 2.
    rules: [batch_norm.fraction]
    layer: {type: BatchNorm, batch_norm_param: {moving_average_fraction: 0.5}}
    phase: TRAIN
    bottoms: [[[[[1, 3]]]]]
    blobs: [[4], [8], [2]]

  - name: fractions
    why: 0 keeps the last batch only, and 1 forgets nothing.
    rules: [batch_norm.fraction]
    matrix: {fraction: [0, 0.1, 0.9, 0.99, 1], shape: [[2, 3, 2, 2], [5, 3]]}
    layer: {type: BatchNorm, batch_norm_param: {moving_average_fraction: $fraction}}
    phase: TRAIN
    bottoms: [{shape: $shape, normal: {std: 2}}]

  - name: stored-variance-is-unbiased
    why: The count is 4, from the batch and the plane together. Only the blobs are compared.
    rules: [batch_norm.unbiased-variance]
    matrix: {shape: [[2, 1, 1, 2], [4, 1, 1, 1], [1, 1, 2, 2]]}
    layer: {type: BatchNorm}
    phase: TRAIN
    bottoms: [{shape: $shape, values: [1, 3, 4, 8]}]
    blobs: [[0], [0], [0]]
    expect: {tops: [null], bottom_diffs: [null]}

  - name: batch-statistics-in-test
    why: The field beats the phase, and even TEST updates the blobs.
    rules: [batch_norm.use-global-stats]
    matrix: {shape: [[1, 3, 1, 3], [2, 3, 2, 2]], weight: [0, 2]}
    layer: {type: BatchNorm, batch_norm_param: {use_global_stats: false}}
    bottoms: [{shape: $shape, normal: {std: 2}}]
    blobs:
      - {shape: [3], normal: {std: 2}}
      - {shape: [3], uniform: {min: 1, max: 4}}
      - [$weight]

  - name: eps-in-training
    why: eps reaches the top and the gradient, and not the stored variance.
    rules: [batch_norm.eps]
    matrix: {eps: [0, 1.0e-3, 1], std: [0.02, 2]}
    layer: {type: BatchNorm, batch_norm_param: {eps: $eps}}
    phase: TRAIN
    bottoms: [{shape: [2, 3, 2, 2], normal: {std: $std}}]
    blobs: [[0, 0, 0], [0, 0, 0], [0]]

  - name: quiet-channels
    why: With a variance near eps the top is smaller than 1.
    rules: [batch_norm.eps-inside-root]
    matrix: {std: [1.0e-6, 3.0e-3, 0.1]}
    layer: {type: BatchNorm}
    phase: TRAIN
    bottoms: [{shape: [2, 3, 2, 2], normal: {std: $std}}]
    blobs: [[0, 0, 0], [0, 0, 0], [0]]

  - name: other-ranks-in-training
    why: All axes but the second are reduced.
    rules: [batch_norm.any-rank]
    matrix: {shape: [[3, 3], [2, 3, 3], [2, 3, 2, 1, 3], [1, 3, 2, 1, 2, 3]]}
    layer: {type: BatchNorm}
    phase: TRAIN
    bottoms: [{shape: $shape, normal: {std: 2}}]

  - name: one-value
    why: A batch of one value is accepted, and adds a variance of 0.
    rules: [batch_norm.one-value]
    matrix: {shape: [[1, 3], [1, 3, 1, 1]]}
    layer: {type: BatchNorm}
    phase: TRAIN
    bottoms: [{shape: $shape, normal: {std: 2}}]

  - name: constant-channel
    why: A dead channel gives zeros.
    rules: [batch_norm.constant]
    matrix: {value: [0, 0.5]}
    layer: {type: BatchNorm}
    phase: TRAIN
    bottoms: [[[[[$value, $value, $value, $value]], [[1, 2, 4, 8]]]]]
    blobs: [[0, 0], [0, 0], [0]]

  - name: far-from-zero
    why: The mean of the squares would keep no digit of the variance.
    rules: [batch_norm.large-mean]
    matrix: {mean: [100, -1000]}
    layer: {type: BatchNorm}
    phase: TRAIN
    bottoms: [{shape: [2, 3, 2, 2], normal: {mean: $mean, std: 0.7}}]
    blobs: [[0, 0, 0], [0, 0, 0], [0]]

  - name: large-values
    why: Pixel values and beyond.
    rules: [batch_norm.batch-gradient]
    matrix: {std: [100, 1.0e+12]}
    layer: {type: BatchNorm}
    phase: TRAIN
    bottoms: [{shape: [2, 3, 2, 2], normal: {std: $std}}]
    blobs: [[0, 0, 0], [0, 0, 0], [0]]

  - name: long-sums
    why: A thousand values a channel, where the two variances differ by one part in a thousand.
    rules: [batch_norm.batch-gradient, batch_norm.unbiased-variance]
    matrix: {shape: [[4, 1, 16, 16], [1000, 1]]}
    layer: {type: BatchNorm}
    phase: TRAIN
    bottoms: [{shape: $shape, uniform: {min: 0, max: 4}}]

  - name: nan-spoils-its-channel
    why: The other channel and its blobs are untouched.
    rules: [batch_norm.non-finite]
    layer: {type: BatchNorm}
    phase: TRAIN
    bottoms: [[[[[1, .nan, 3]], [[1, 2, 4]]]]]
    blobs: [[0, 0], [0, 0], [0]]
