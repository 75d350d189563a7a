cases:
  - name: packed-channels
    why: Channels that fill vectors of 4, 8 or 16 or leave a remainder, on planes that do and do not.
    rules: [bias.forward]
    matrix:
      shape: [[2, 4, 5, 7], [3, 8, 3, 6], [2, 12, 4, 4], [2, 16, 7, 11], [5, 19, 3, 5], [1, 24, 8, 8], [2, 32, 6, 7],
        [9, 39, 1, 1], [2, 64, 5, 7]]
    layer: {type: Bias}
    bottoms: [{shape: $shape, uniform: {min: -2, max: 2}}]

  - name: long-axes
    why: Each axis in turn runs past the usual blocks and leaves a remainder.
    rules: [bias.forward]
    matrix:
      shape: [[3, 134, 2, 3], [2, 256, 1, 1], [2, 263, 3, 3], [2, 1031, 1, 2], [2, 4111, 1, 1], [37, 5, 2, 3],
        [263, 3, 1, 3], [1100, 2, 1, 1], [2, 3, 17, 31], [2, 5, 3, 263], [2, 2, 1031, 3], [2, 8, 32, 32]]
    layer: {type: Bias}
    bottoms: [{shape: $shape, uniform: {min: -2, max: 2}}]
    top_diffs: [{shape: $shape, uniform: {min: -1, max: 1}}]

  - name: past-16-bits
    why: Offsets and counts no longer fit in 16 bits.
    rules: [bias.forward]
    matrix:
      shape: [[2, 67, 23, 23], [1, 2, 257, 259]]
    layer: {type: Bias}
    bottoms: [{shape: $shape, uniform: {min: -2, max: 2}}]
    top_diffs: [{shape: $shape, uniform: {min: -1, max: 1}}]

  - name: called-again
    why: The layer was just called with other values and weights, in the same shape or another, and must keep nothing of
      that call.
    rules: [bias.forward]
    matrix:
      earlier: [[2, 8, 6, 10], [3, 8, 9, 13], [1, 8, 4, 5], [2, 8, 10, 6], [4, 8, 3, 10]]
    layer: {type: Bias}
    after: [{shape: $earlier, uniform: {min: -1, max: 1}}]
    bottoms: [{shape: [2, 8, 6, 10], uniform: {min: -1, max: 1}}]

  - name: other-axes
    why: The operand lies along the first axes, the last, all of them or none, and each has a loop of its own.
    rules: [bias.forward]
    matrix:
      p: [{axis: 0, num_axes: 1}, {axis: 0, num_axes: 2}, {axis: 3, num_axes: 1}, {axis: 2, num_axes: 2},
        {axis: 1, num_axes: -1}, {axis: 0, num_axes: 0}]
      shape: [[2, 16, 3, 8], [5, 19, 7, 37]]
    layer: {type: Bias, bias_param: {axis: $p.axis, num_axes: $p.num_axes}}
    bottoms: [{shape: $shape, uniform: {min: -1, max: 1}}]

  - name: second-bottom
    why: The operand is a bottom, as the gates of a squeeze-and-excitation block are.
    rules: [bias.forward]
    matrix:
      s: [{shape: [2, 16, 7, 7], by: [2, 16], axis: 0}, {shape: [3, 67, 5, 7], by: [3, 67], axis: 0},
        {shape: [2, 263, 1, 3], by: [263], axis: 1}, {shape: [2, 8, 9, 15], by: [8], axis: 1},
        {shape: [37, 5, 31], by: [31], axis: 2}, {shape: [3, 19, 9, 11], by: [3, 19, 9, 11], axis: 0},
        {shape: [2, 33001], by: [33001], axis: 1}]
    layer: {type: Bias, bias_param: {axis: $s.axis}}
    bottoms: [{shape: $s.shape, uniform: {min: -1, max: 1}}, {shape: $s.by, uniform: {min: -1, max: 1}}]

  - name: second-bottom-called-again
    why: The layer was just called with other values, in the same shape or another, and must keep nothing of that call.
    rules: [bias.forward]
    matrix:
      e: [{n: 2, c: 8}, {n: 3, c: 9}, {n: 8, c: 2}]
    layer: {type: Bias, bias_param: {axis: 0}}
    after: [{shape: [$e.n, $e.c, 3, 5], uniform: {min: -1, max: 1}}, {shape: [$e.n, $e.c], uniform: {min: -1, max: 1}}]
    bottoms: [{shape: [2, 8, 3, 5], uniform: {min: -1, max: 1}}, {shape: [2, 8], uniform: {min: -1, max: 1}}]
