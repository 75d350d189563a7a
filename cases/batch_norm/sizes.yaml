cases:
  - name: packed-channels
    why: Channels that fill vectors of 4, 8 or 16 or leave a remainder, on planes that do and do not.
    rules: [batch_norm.forward]
    matrix:
      shape: [[2, 4, 5, 7], [3, 8, 3, 6], [2, 12, 4, 4], [2, 16, 7, 11], [5, 19, 3, 5], [1, 24, 8, 8], [2, 32, 6, 7],
        [9, 39, 1, 1], [2, 64, 5, 7]]
    layer: {type: BatchNorm}
    bottoms: [{shape: $shape, uniform: {min: -2, max: 2}}]

  - name: long-axes
    why: Each axis in turn runs past the usual blocks and leaves a remainder.
    rules: [batch_norm.forward]
    matrix:
      shape: [[3, 134, 2, 3], [2, 256, 1, 1], [2, 263, 3, 3], [2, 1031, 1, 2], [2, 4111, 1, 1], [37, 5, 2, 3],
        [263, 3, 1, 3], [1100, 2, 1, 1], [2, 3, 17, 31], [2, 5, 3, 263], [2, 2, 1031, 3], [2, 8, 32, 32]]
    layer: {type: BatchNorm}
    bottoms: [{shape: $shape, uniform: {min: -2, max: 2}}]
    top_diffs: [{shape: $shape, uniform: {min: -1, max: 1}}]

  - name: other-parameters
    why: Each setting has a kernel of its own, for packed and for unpacked channels.
    rules: [batch_norm.forward]
    matrix:
      p: [{eps: 0.001}]
      shape: [[2, 16, 7, 11], [5, 19, 3, 5], [2, 70, 5, 13]]
    layer: {type: BatchNorm, batch_norm_param: {eps: $p.eps}}
    bottoms: [{shape: $shape, uniform: {min: -2, max: 2}}]
    top_diffs: [{shape: $shape, uniform: {min: -1, max: 1}}]

  - name: past-16-bits
    why: Offsets and counts no longer fit in 16 bits.
    rules: [batch_norm.forward]
    matrix:
      shape: [[2, 67, 23, 23], [1, 2, 257, 259]]
    layer: {type: BatchNorm}
    bottoms: [{shape: $shape, uniform: {min: -2, max: 2}}]
    top_diffs: [{shape: $shape, uniform: {min: -1, max: 1}}]

  - name: called-again
    why: The layer was just called with other values and weights, in the same shape or another, and must keep nothing of
      that call.
    rules: [batch_norm.forward]
    matrix:
      earlier: [[2, 8, 6, 10], [3, 8, 9, 13], [1, 8, 4, 5], [2, 8, 10, 6], [4, 8, 3, 10]]
    layer: {type: BatchNorm}
    after: [{shape: $earlier, uniform: {min: -1, max: 1}}]
    bottoms: [{shape: [2, 8, 6, 10], uniform: {min: -1, max: 1}}]

  - name: other-ranks-with-many-channels
    why: Fewer or more axes than an image has take another path.
    rules: [batch_norm.forward]
    phase: $phase
    matrix:
      phase: [TEST, TRAIN]
      shape: [[19, 67], [3, 16, 37], [2, 8, 3, 5, 7]]
    layer: {type: BatchNorm}
    bottoms: [{shape: $shape, uniform: {min: -1, max: 3}}]

  - name: packed-channels-in-training
    why: Channels that fill vectors of 4, 8 or 16 or leave a remainder, on planes that do and do not.
    rules: [batch_norm.forward]
    phase: TRAIN
    matrix:
      shape: [[2, 4, 5, 7], [3, 8, 3, 6], [2, 12, 4, 4], [2, 16, 7, 11], [5, 19, 3, 5], [1, 24, 8, 8], [2, 32, 6, 7],
        [9, 39, 1, 1], [2, 64, 5, 7]]
    layer: {type: BatchNorm}
    bottoms: [{shape: $shape, uniform: {min: -1, max: 3}}]

  - name: long-axes-in-training
    why: Each axis in turn runs past the usual blocks and leaves a remainder.
    rules: [batch_norm.forward]
    phase: TRAIN
    matrix:
      shape: [[3, 134, 2, 3], [2, 263, 3, 3], [5, 1031, 1, 2], [37, 5, 2, 3], [263, 3, 1, 3], [1100, 2, 1, 1],
        [2, 3, 17, 31], [2, 2, 1031, 3], [2, 8, 32, 32]]
    layer: {type: BatchNorm}
    bottoms: [{shape: $shape, uniform: {min: -1, max: 3}}]
    top_diffs: [{shape: $shape, uniform: {min: -1, max: 1}}]

  - name: other-parameters-in-training
    why: Each setting has a kernel of its own, for packed and for unpacked channels.
    rules: [batch_norm.forward]
    phase: TRAIN
    matrix:
      p: [{eps: 0.001, fraction: 0.95}]
      shape: [[2, 16, 7, 11], [5, 19, 3, 5], [2, 70, 5, 13]]
    layer: {type: BatchNorm, batch_norm_param: {eps: $p.eps, moving_average_fraction: $p.fraction}}
    bottoms: [{shape: $shape, uniform: {min: -1, max: 3}}]
    top_diffs: [{shape: $shape, uniform: {min: -1, max: 1}}]

  - name: past-16-bits-in-training
    why: Offsets and counts no longer fit in 16 bits.
    rules: [batch_norm.forward]
    phase: TRAIN
    matrix:
      shape: [[2, 67, 23, 23], [1, 2, 257, 259]]
    layer: {type: BatchNorm}
    bottoms: [{shape: $shape, uniform: {min: -1, max: 3}}]
    top_diffs: [{shape: $shape, uniform: {min: -1, max: 1}}]

  - name: called-again-in-training
    why: The layer was just called with other values and weights, in the same shape or another, and must keep nothing of
      that call.
    rules: [batch_norm.forward]
    phase: TRAIN
    matrix:
      earlier: [[2, 8, 6, 10], [3, 8, 9, 13], [1, 8, 4, 5], [2, 8, 10, 6], [4, 8, 3, 10]]
    layer: {type: BatchNorm}
    after: [{shape: $earlier, uniform: {min: -1, max: 1}}]
    bottoms: [{shape: [2, 8, 6, 10], uniform: {min: -1, max: 1}}]

  - name: many-values-far-from-zero
    why: The mean is many deviations from zero, so long sums of values and of squares must keep their digits.
    rules: [batch_norm.forward]
    phase: TRAIN
    layer: {type: BatchNorm}
    bottoms: [{shape: [4, 2, 47, 53], uniform: {min: 8, max: 12}}]

  - name: image
    why: The first layer of a net normalises a whole image of pixels.
    rules: [batch_norm.forward]
    layer: {type: BatchNorm}
    bottoms: [{shape: [1, 3, 112, 112], uniform: {min: 0, max: 255}}]
    blobs: [[104, 117, 123], [3300, 3200, 3400], [1]]
    top_diffs: [{shape: [1, 3, 112, 112], uniform: {min: -1, max: 1}}]

  - name: nine-axes
    why: There are more axes than an engine has loops or slots for.
    rules: [batch_norm.forward]
    layer: {type: BatchNorm}
    bottoms: [{shape: [2, 3, 2, 1, 2, 3, 2, 2, 3], uniform: {min: -1, max: 1}}]

  - name: planes-far-from-zero
    why: The mean of the squares would keep no digit of the variance, also in the kernel for larger planes.
    rules: [batch_norm.large-mean]
    phase: TRAIN
    layer: {type: BatchNorm}
    bottoms: [{shape: [4, 3, 12, 13], normal: {mean: 300, std: 0.7}}]
    blobs: [[0, 0, 0], [0, 0, 0], [0]]
