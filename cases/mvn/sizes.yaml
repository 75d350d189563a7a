cases:
  - name: packed-channels
    why: Channels that fill vectors of 4, 8 or 16 or leave a remainder, on planes that do and do not.
    rules: [mvn.forward]
    matrix:
      shape: [[2, 4, 5, 7], [3, 8, 3, 6], [2, 12, 4, 4], [2, 16, 7, 11], [5, 19, 3, 5], [1, 24, 8, 8], [2, 32, 6, 7],
        [2, 64, 5, 7]]
    layer: {type: MVN}
    bottoms: [{shape: $shape, uniform: {min: -1, max: 3}}]

  - name: long-axes
    why: Each axis in turn runs past the usual blocks and leaves a remainder.
    rules: [mvn.forward]
    matrix:
      shape: [[3, 134, 2, 3], [2, 263, 3, 3], [1, 1031, 2, 3], [37, 5, 2, 3], [263, 2, 2, 3], [2, 3, 17, 31],
        [2, 2, 1031, 3], [2, 8, 32, 32]]
    layer: {type: MVN}
    bottoms: [{shape: $shape, uniform: {min: -1, max: 3}}]
    top_diffs: [{shape: $shape, uniform: {min: -1, max: 1}}]

  - name: other-parameters
    why: Each setting has a kernel of its own, for packed and for unpacked channels.
    rules: [mvn.forward]
    matrix:
      p: [{across: true}, {variance: false}, {across: true, variance: false}]
      shape: [[2, 16, 7, 11], [5, 19, 3, 5], [2, 70, 5, 13]]
    layer: {type: MVN, mvn_param: {across_channels: $p.across, normalize_variance: $p.variance}}
    bottoms: [{shape: $shape, uniform: {min: -1, max: 3}}]
    top_diffs: [{shape: $shape, uniform: {min: -1, max: 1}}]

  - name: past-16-bits
    why: Offsets and counts no longer fit in 16 bits.
    rules: [mvn.forward]
    matrix:
      shape: [[2, 67, 23, 23], [1, 2, 257, 259]]
    layer: {type: MVN}
    bottoms: [{shape: $shape, uniform: {min: -1, max: 3}}]
    top_diffs: [{shape: $shape, uniform: {min: -1, max: 1}}]

  - name: called-again
    why: The layer was just called with other values, in the same shape or another, and must keep nothing of that call.
    rules: [mvn.forward]
    matrix:
      earlier: [[2, 8, 6, 10], [3, 8, 9, 13], [1, 8, 4, 5], [2, 8, 10, 6], [4, 8, 3, 10]]
    layer: {type: MVN}
    after: [{shape: $earlier, uniform: {min: -1, max: 1}}]
    bottoms: [{shape: [2, 8, 6, 10], uniform: {min: -1, max: 1}}]

  - name: long-items
    why: Across channels, one mean and one variance cover many thousand values.
    rules: [mvn.forward]
    matrix:
      shape: [[2, 1031, 1, 1], [37, 5, 2, 3], [1, 67, 31, 33]]
    layer: {type: MVN, mvn_param: {across_channels: true}}
    bottoms: [{shape: $shape, uniform: {min: -1, max: 3}}]
    top_diffs: [{shape: $shape, uniform: {min: -1, max: 1}}]

  - name: many-values-far-from-zero
    why: The mean is many deviations from zero, so long sums of values and of squares must keep their digits.
    rules: [mvn.forward]
    layer: {type: MVN}
    bottoms: [{shape: [1, 2, 97, 101], uniform: {min: 8, max: 12}}]
