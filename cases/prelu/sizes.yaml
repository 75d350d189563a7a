cases:
  - name: zeros
    why: Values lie exactly on the kink, in whole vectors and in the remainder.
    rules: [prelu.forward]
    matrix:
      shape: [[2, 16, 3, 3], [3, 37, 5, 9]]
    layer: {type: PReLU}
    bottoms: [{shape: $shape, choice: [0, 0, -1.5, 2]}]

  - name: packed-channels
    why: Channels that fill vectors of 4, 8 or 16 or leave a remainder, on planes that do and do not.
    rules: [prelu.forward]
    matrix:
      shape: [[2, 4, 5, 7], [3, 8, 3, 6], [2, 12, 4, 4], [2, 16, 7, 11], [5, 19, 3, 5], [1, 24, 8, 8], [2, 32, 6, 7],
        [9, 39, 1, 1], [2, 64, 5, 7]]
    layer: {type: PReLU}
    bottoms: [{shape: $shape, uniform: {min: -2, max: 2}}]

  - name: long-axes
    why: Each axis in turn runs past the usual blocks and leaves a remainder.
    rules: [prelu.forward]
    matrix:
      shape: [[3, 134, 2, 3], [2, 256, 1, 1], [2, 263, 3, 3], [2, 1031, 1, 2], [2, 4111, 1, 1], [37, 5, 2, 3],
        [263, 3, 1, 3], [1100, 2, 1, 1], [2, 3, 17, 31], [2, 5, 3, 263], [2, 2, 1031, 3], [2, 8, 32, 32]]
    layer: {type: PReLU}
    bottoms: [{shape: $shape, uniform: {min: -2, max: 2}}]
    top_diffs: [{shape: $shape, uniform: {min: -1, max: 1}}]

  - name: other-parameters
    why: Each setting has a kernel of its own, for packed and for unpacked channels.
    rules: [prelu.forward]
    matrix:
      p: [{shared: true}]
      shape: [[2, 16, 7, 11], [5, 19, 3, 5], [2, 70, 5, 13]]
    layer: {type: PReLU, prelu_param: {channel_shared: $p.shared}}
    bottoms: [{shape: $shape, uniform: {min: -2, max: 2}}]
    top_diffs: [{shape: $shape, uniform: {min: -1, max: 1}}]

  - name: past-16-bits
    why: Offsets and counts no longer fit in 16 bits.
    rules: [prelu.forward]
    matrix:
      shape: [[2, 67, 23, 23], [1, 2, 257, 259]]
    layer: {type: PReLU}
    bottoms: [{shape: $shape, uniform: {min: -2, max: 2}}]
    top_diffs: [{shape: $shape, uniform: {min: -1, max: 1}}]

  - name: called-again
    why: The layer was just called with other values and weights, in the same shape or another, and must keep nothing of
      that call.
    rules: [prelu.forward]
    matrix:
      earlier: [[2, 8, 6, 10], [3, 8, 9, 13], [1, 8, 4, 5], [2, 8, 10, 6], [4, 8, 3, 10]]
    layer: {type: PReLU}
    after: [{shape: $earlier, uniform: {min: -1, max: 1}}]
    bottoms: [{shape: [2, 8, 6, 10], uniform: {min: -1, max: 1}}]

  - name: other-ranks
    why: Fewer or more axes than an image has take another path.
    rules: [prelu.forward]
    matrix:
      shape: [[3, 67], [2, 16, 37]]
    layer: {type: PReLU}
    bottoms: [{shape: $shape, uniform: {min: -1, max: 1}}]

  - name: one-slope-for-many
    why: The gradient of a shared slope is one sum of many thousand terms.
    rules: [prelu.forward]
    layer: {type: PReLU, prelu_param: {channel_shared: true}}
    bottoms: [{shape: [2, 67, 23, 23], uniform: {min: -1, max: 1}}]
    top_diffs: [{shape: [2, 67, 23, 23], uniform: {min: -1, max: 1}}]

  - name: any-slope
    why: The larger of x and its product with the slope is right only for slopes from 0 to 1.
    rules: [prelu.forward]
    matrix:
      s: [{n: 2, c: 16, h: 7, w: 11}, {n: 3, c: 19, h: 1, w: 1}, {n: 1, c: 5, h: 17, w: 31}]
    layer: {type: PReLU}
    bottoms: [{shape: [$s.n, $s.c, $s.h, $s.w], uniform: {min: -2, max: 2}}]
    blobs: [{shape: [$s.c], uniform: {min: -3, max: 3}}]
