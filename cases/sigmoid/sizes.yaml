cases:
  - name: vector-remainders
    why: Counts, channels and planes that fill vectors and unrolled loops, or leave a remainder.
    rules: [sigmoid.forward]
    matrix:
      shape: [[31], [2, 4, 3, 3], [3, 8, 1, 5], [2, 16, 4, 2], [1, 19, 3, 5], [65, 33], [2, 263, 3, 3], [2, 16, 17, 19]]
    layer: {type: Sigmoid}
    bottoms: [{shape: $shape, uniform: {min: -9, max: 9}}]
    top_diffs: [{shape: $shape, uniform: {min: -1, max: 1}}]

  - name: past-16-bits
    why: Offsets and counts no longer fit in 16 bits.
    rules: [sigmoid.forward]
    matrix:
      shape: [[1, 2, 257, 259]]
    layer: {type: Sigmoid}
    bottoms: [{shape: $shape, uniform: {min: -9, max: 9}}]
    top_diffs: [{shape: $shape, uniform: {min: -1, max: 1}}]

  - name: called-again
    why: The layer was just called with other values, in the same shape or another, and must keep nothing of that call.
    rules: [sigmoid.forward]
    matrix:
      earlier: [[2, 4, 3, 5], [3, 5, 4, 7], [1, 3, 2, 2], [2, 5, 4, 3]]
    layer: {type: Sigmoid}
    after: [{shape: $earlier, uniform: {min: -9, max: 9}}]
    bottoms: [{shape: [2, 4, 3, 5], uniform: {min: -9, max: 9}}]

  - name: wide-range
    why: A vectorised exponential must reduce and clamp its argument as the scalar one does.
    rules: [sigmoid.forward]
    layer: {type: Sigmoid}
    bottoms: [{shape: [3, 19, 7, 11], uniform: {min: -100, max: 100}}]
