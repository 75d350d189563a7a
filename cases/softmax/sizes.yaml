cases:
  - name: class-blocks
    why: The classes fill vectors and blocks or leave a remainder, in rows and across planes.
    rules: [softmax.forward]
    matrix:
      shape: [[3, 8], [5, 16], [3, 19], [2, 31], [4, 64], [3, 70], [3, 134], [2, 263], [2, 1000], [3, 1031], [2, 4111]]
    layer: {type: Softmax}
    bottoms: [{shape: $shape, uniform: {min: -4, max: 4}}]

  - name: packed-channels
    why: Channels that fill vectors of 4, 8 or 16 or leave a remainder, on planes that do and do not.
    rules: [softmax.forward]
    matrix:
      shape: [[2, 4, 5, 7], [3, 8, 3, 6], [2, 12, 4, 4], [2, 16, 7, 11], [5, 19, 3, 5], [1, 24, 8, 8], [2, 32, 6, 7],
        [9, 39, 1, 1], [2, 64, 5, 7], [2, 21, 9, 15], [2, 263, 3, 3]]
    layer: {type: Softmax}
    bottoms: [{shape: $shape, uniform: {min: -4, max: 4}}]

  - name: position-blocks
    why: Each axis in turn runs past the usual blocks and leaves a remainder.
    rules: [softmax.forward]
    matrix:
      shape: [[37, 5], [263, 2], [1100, 3], [2, 2, 17, 31], [2, 3, 3, 263], [1, 3, 67, 70]]
    layer: {type: Softmax}
    bottoms: [{shape: $shape, uniform: {min: -4, max: 4}}]

  - name: other-axes
    why: Each axis has a loop of its own, and detectors take the softmax over the last.
    rules: [softmax.forward]
    matrix:
      p: [{axis: 0}, {axis: 2}, {axis: -1}]
      shape: [[3, 8, 21], [19, 4, 5, 37], [2, 16, 70, 2]]
    layer: {type: Softmax, softmax_param: {axis: $p.axis}}
    bottoms: [{shape: $shape, uniform: {min: -4, max: 4}}]

  - name: past-16-bits
    why: Offsets and counts no longer fit in 16 bits.
    rules: [softmax.forward]
    matrix:
      s: [{shape: [1, 66001]}, {shape: [1, 2, 257, 259]}, {shape: [1, 3301, 21], axis: 2}]
    layer: {type: Softmax, softmax_param: {axis: $s.axis}}
    bottoms: [{shape: $s.shape, uniform: {min: -4, max: 4}}]
    top_diffs: [{shape: $s.shape, uniform: {min: -1, max: 1}}]

  - name: one-score-dominates
    why: The best score dwarfs the others, so the maximum must be taken over every block and the remainder.
    rules: [softmax.forward]
    matrix:
      shape: [[37, 19], [35, 70], [19, 263], [9, 1500], [2, 21, 5, 7]]
    layer: {type: Softmax}
    bottoms: [{shape: $shape, normal: {std: 400}}]

  - name: all-far-below-zero
    why: Lanes past the last class must not take part in the maximum or in the sum.
    rules: [softmax.forward]
    matrix:
      shape: [[3, 19], [2, 263], [2, 21, 3, 5]]
    layer: {type: Softmax}
    bottoms: [{shape: $shape, uniform: {min: -125, max: -120}}]

  - name: called-again
    why: The layer was just called with other values, in the same shape or another, and must keep nothing of that call.
    rules: [softmax.forward]
    matrix:
      earlier: [[2, 8, 6, 10], [3, 8, 9, 13], [1, 8, 4, 5], [2, 8, 10, 6], [4, 8, 3, 10]]
    layer: {type: Softmax}
    after: [{shape: $earlier, uniform: {min: -4, max: 4}}]
    bottoms: [{shape: [2, 8, 6, 10], uniform: {min: -4, max: 4}}]

  - name: nine-axes
    why: There are more axes than an engine has loops or slots for.
    rules: [softmax.forward]
    layer: {type: Softmax, softmax_param: {axis: 5}}
    bottoms: [{shape: [2, 3, 2, 1, 2, 3, 2, 2, 3], uniform: {min: -1, max: 1}}]
