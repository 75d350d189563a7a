cases:
  - name: vector-remainders
    why: Counts, channels and planes that fill vectors and unrolled loops, or leave a remainder.
    rules: [elu.forward]
    matrix:
      shape: [[31], [2, 4, 3, 3], [3, 8, 1, 5], [2, 16, 4, 2], [1, 19, 3, 5], [65, 33], [2, 263, 3, 3], [2, 16, 17, 19]]
    layer: {type: ELU, elu_param: {alpha: 1.6733}}
    bottoms: [{shape: $shape, uniform: {min: -8, max: 4}}]
    top_diffs: [{shape: $shape, uniform: {min: -1, max: 1}}]

  - name: special-parameters
    why: These values often have a kernel of their own, which has its own remainder.
    rules: [elu.forward]
    matrix:
      p: [{id: default}, {alpha: 0}, {alpha: 0.5}]
      shape: [[2, 8, 3, 3], [3, 37, 5, 9]]
    layer: {type: ELU, elu_param: {alpha: $p.alpha}}
    bottoms: [{shape: $shape, uniform: {min: -8, max: 4}}]
    top_diffs: [{shape: $shape, uniform: {min: -1, max: 1}}]

  - name: past-16-bits
    why: Offsets and counts no longer fit in 16 bits.
    rules: [elu.forward]
    matrix:
      shape: [[3, 7, 57, 59]]
    layer: {type: ELU, elu_param: {alpha: 1.6733}}
    bottoms: [{shape: $shape, uniform: {min: -8, max: 4}}]
    top_diffs: [{shape: $shape, uniform: {min: -1, max: 1}}]

  - name: called-again
    why: The layer was just called with other values, in the same shape or another, and must keep nothing of that call.
    rules: [elu.forward]
    matrix:
      earlier: [[2, 4, 3, 5], [3, 5, 4, 7], [1, 3, 2, 2], [2, 5, 4, 3]]
    layer: {type: ELU, elu_param: {alpha: 1.6733}}
    after: [{shape: $earlier, uniform: {min: -8, max: 4}}]
    bottoms: [{shape: [2, 4, 3, 5], uniform: {min: -8, max: 4}}]

  - name: zeros
    why: Values lie exactly on the kink, in whole vectors and in the remainder.
    rules: [elu.forward]
    matrix:
      shape: [[2, 16, 3, 3], [3, 37, 5, 9]]
    layer: {type: ELU, elu_param: {alpha: 0.5}}
    bottoms: [{shape: $shape, choice: [0, 0, -1.5, 2]}]

  - name: wide-range
    why: A vectorised exponential must reduce and clamp its argument as the scalar one does.
    rules: [elu.forward]
    layer: {type: ELU}
    bottoms: [{shape: [3, 19, 7, 11], uniform: {min: -75, max: 75}}]
