cases:
  - name: packed-channels
    why: Channels that fill vectors of 4, 8 or 16 or leave a remainder, on planes that do and do not.
    rules: [lrn.forward]
    matrix:
      shape: [[2, 4, 5, 7], [3, 8, 3, 6], [2, 12, 4, 4], [2, 16, 7, 11], [5, 19, 3, 5], [1, 24, 8, 8], [2, 32, 6, 7],
        [9, 39, 1, 1], [2, 64, 5, 7]]
    layer: {type: LRN, lrn_param: {local_size: 5, alpha: 0.8, beta: 0.75}}
    bottoms: [{shape: $shape, uniform: {min: -2, max: 2}}]

  - name: long-axes
    why: Each axis in turn runs past the usual blocks and leaves a remainder.
    rules: [lrn.forward]
    matrix:
      shape: [[3, 134, 2, 3], [2, 256, 1, 1], [2, 263, 3, 3], [2, 1031, 1, 2], [2, 4111, 1, 1], [37, 5, 2, 3],
        [263, 3, 1, 3], [1100, 2, 1, 1], [2, 3, 17, 31], [2, 5, 3, 263], [2, 2, 1031, 3], [2, 8, 32, 32]]
    layer: {type: LRN, lrn_param: {local_size: 5, alpha: 0.8, beta: 0.75}}
    bottoms: [{shape: $shape, uniform: {min: -2, max: 2}}]
    top_diffs: [{shape: $shape, uniform: {min: -1, max: 1}}]

  - name: other-parameters
    why: Each setting has a kernel of its own, for packed and for unpacked channels.
    rules: [lrn.forward]
    matrix:
      p: [{local_size: 3, alpha: 0.8, beta: 0.5}, {local_size: 5, alpha: 0.8, beta: 1, k: 2},
        {local_size: 7, alpha: 1.5, beta: 0.6}, {local_size: 9, alpha: 2, beta: 0.75, k: 2},
        {local_size: 19, alpha: 3, beta: 0.75}]
      shape: [[2, 16, 7, 11], [5, 19, 3, 5], [2, 70, 5, 13]]
    layer: {type: LRN, lrn_param: {local_size: $p.local_size, alpha: $p.alpha, beta: $p.beta, k: $p.k}}
    bottoms: [{shape: $shape, uniform: {min: -2, max: 2}}]
    top_diffs: [{shape: $shape, uniform: {min: -1, max: 1}}]

  - name: past-16-bits
    why: Offsets and counts no longer fit in 16 bits.
    rules: [lrn.forward]
    matrix:
      shape: [[2, 67, 23, 23], [1, 1, 257, 259]]
    layer: {type: LRN, lrn_param: {local_size: 5, alpha: 0.8, beta: 0.75}}
    bottoms: [{shape: $shape, uniform: {min: -2, max: 2}}]
    top_diffs: [{shape: $shape, uniform: {min: -1, max: 1}}]

  - name: called-again
    why: The layer was just called with other values, in the same shape or another, and must keep nothing of that call.
    rules: [lrn.forward]
    matrix:
      earlier: [[2, 8, 6, 10], [3, 8, 9, 13], [1, 8, 4, 5], [2, 8, 10, 6], [4, 8, 3, 10]]
    layer: {type: LRN, lrn_param: {local_size: 5, alpha: 0.8, beta: 0.75}}
    after: [{shape: $earlier, uniform: {min: -1, max: 1}}]
    bottoms: [{shape: [2, 8, 6, 10], uniform: {min: -1, max: 1}}]

  - name: within-channel
    why: The square window crosses tiles of the plane, for packed and for unpacked channels.
    rules: [lrn.forward]
    matrix:
      p: [{local_size: 3, beta: 0.75}, {local_size: 5, beta: 0.5}, {local_size: 7, beta: 0.6}]
      shape: [[2, 8, 7, 10], [2, 19, 9, 8], [1, 2, 35, 70]]
    layer: {type: LRN, lrn_param: {local_size: $p.local_size, beta: $p.beta, alpha: 0.8, norm_region: WITHIN_CHANNEL}}
    bottoms: [{shape: $shape, uniform: {min: -2, max: 2}}]

  - name: within-channel-called-again
    why: The layer was just called with other values, in the same shape or another, and must keep nothing of that call.
    rules: [lrn.forward]
    matrix:
      earlier: [[3, 8, 9, 13], [1, 8, 4, 5], [2, 8, 10, 6]]
    layer: {type: LRN, lrn_param: {local_size: 5, alpha: 0.8, beta: 0.75, norm_region: WITHIN_CHANNEL}}
    after: [{shape: $earlier, uniform: {min: -1, max: 1}}]
    bottoms: [{shape: [2, 8, 6, 10], uniform: {min: -1, max: 1}}]

  - name: zoo
    why: AlexNet, GoogLeNet and the CIFAR-10 net normalise large activations with a small alpha.
    rules: [lrn.forward]
    matrix:
      s:
        - {id: alexnet, shape: [1, 96, 5, 7], local_size: 5, alpha: 0.0001}
        - {id: googlenet, shape: [2, 192, 3, 3], local_size: 5, alpha: 0.0001}
        - {id: vgg-m, shape: [1, 256, 3, 3], local_size: 5, alpha: 0.0005, k: 2}
        - {id: cifar10, shape: [1, 32, 16, 16], local_size: 3, alpha: 5e-05, region: WITHIN_CHANNEL}
    layer: {type: LRN, lrn_param: {local_size: $s.local_size, alpha: $s.alpha, k: $s.k, norm_region: $s.region}}
    bottoms: [{shape: $s.shape, uniform: {min: 0, max: 200}}]

  - name: large-channels-among-small
    why: A sum that slides along the channels must let go of large squares that have left the window.
    rules: [lrn.forward]
    layer: {type: LRN, lrn_param: {local_size: 5, alpha: 0.8, beta: 0.75}}
    bottoms: [{shape: [2, 131, 3, 3], choice: [0.5, -1, 0.25, 1.5, -0.75, 1, 2, 9]}]
