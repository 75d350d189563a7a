cases:
  - name: vector-remainders
    why: Counts, channels and planes that fill vectors and unrolled loops, or leave a remainder.
    rules: [threshold.forward]
    matrix:
      shape: [[31], [2, 4, 3, 3], [3, 8, 1, 5], [2, 16, 4, 2], [1, 19, 3, 5], [65, 33], [2, 263, 3, 3], [2, 16, 17, 19]]
    layer: {type: Threshold, threshold_param: {threshold: 0.25}}
    bottoms: [{shape: $shape, uniform: {min: -1, max: 1}}]

  - name: special-parameters
    why: These values often have a kernel of their own, which has its own remainder.
    rules: [threshold.forward]
    matrix:
      p: [{id: default}, {threshold: -0.5}]
      shape: [[2, 8, 3, 3], [3, 37, 5, 9]]
    layer: {type: Threshold, threshold_param: {threshold: $p.threshold}}
    bottoms: [{shape: $shape, uniform: {min: -1, max: 1}}]

  - name: past-16-bits
    why: Offsets and counts no longer fit in 16 bits.
    rules: [threshold.forward]
    matrix:
      shape: [[3, 7, 57, 59]]
    layer: {type: Threshold, threshold_param: {threshold: 0.25}}
    bottoms: [{shape: $shape, uniform: {min: -1, max: 1}}]

  - name: called-again
    why: The layer was just called with other values, in the same shape or another, and must keep nothing of that call.
    rules: [threshold.forward]
    matrix:
      earlier: [[2, 4, 3, 5], [3, 5, 4, 7], [1, 3, 2, 2], [2, 5, 4, 3]]
    layer: {type: Threshold, threshold_param: {threshold: 0.25}}
    after: [{shape: $earlier, uniform: {min: -1, max: 1}}]
    bottoms: [{shape: [2, 4, 3, 5], uniform: {min: -1, max: 1}}]

  - name: on-the-threshold
    why: Values lie exactly on the kink, in whole vectors and in the remainder.
    rules: [threshold.forward]
    matrix:
      shape: [[2, 16, 3, 3], [3, 37, 5, 9]]
    layer: {type: Threshold, threshold_param: {threshold: 0.5}}
    bottoms: [{shape: $shape, choice: [0.5, 0.5, 0.25, 1]}]
