cases:
  - name: vector-remainders
    why: Counts, channels and planes that fill vectors and unrolled loops, or leave a remainder.
    rules: [exp.forward]
    matrix:
      shape: [[31], [2, 4, 3, 3], [3, 8, 1, 5], [2, 16, 4, 2], [1, 19, 3, 5], [65, 33], [2, 263, 3, 3], [2, 16, 17, 19]]
    layer: {type: Exp, exp_param: {base: 2, scale: 0.7, shift: -0.4}}
    bottoms: [{shape: $shape, uniform: {min: -12, max: 12}}]
    top_diffs: [{shape: $shape, uniform: {min: -1, max: 1}}]

  - name: special-parameters
    why: These values often have a kernel of their own, which has its own remainder.
    rules: [exp.forward]
    matrix:
      p: [{id: default}, {base: 2}, {base: 10}, {scale: -1.5}, {shift: 0.5}]
      shape: [[2, 8, 3, 3], [3, 37, 5, 9]]
    layer: {type: Exp, exp_param: {base: $p.base, scale: $p.scale, shift: $p.shift}}
    bottoms: [{shape: $shape, uniform: {min: -12, max: 12}}]
    top_diffs: [{shape: $shape, uniform: {min: -1, max: 1}}]

  - name: past-16-bits
    why: Offsets and counts no longer fit in 16 bits.
    rules: [exp.forward]
    matrix:
      shape: [[3, 7, 57, 59]]
    layer: {type: Exp, exp_param: {base: 2, scale: 0.7, shift: -0.4}}
    bottoms: [{shape: $shape, uniform: {min: -12, max: 12}}]
    top_diffs: [{shape: $shape, uniform: {min: -1, max: 1}}]

  - name: called-again
    why: The layer was just called with other values, in the same shape or another, and must keep nothing of that call.
    rules: [exp.forward]
    matrix:
      earlier: [[2, 4, 3, 5], [3, 5, 4, 7], [1, 3, 2, 2], [2, 5, 4, 3]]
    layer: {type: Exp, exp_param: {base: 2, scale: 0.7, shift: -0.4}}
    after: [{shape: $earlier, uniform: {min: -12, max: 12}}]
    bottoms: [{shape: [2, 4, 3, 5], uniform: {min: -12, max: 12}}]

  - name: wide-range-in-vectors
    why: A vectorised exponential must reduce and clamp its argument as the scalar one does.
    rules: [exp.forward]
    layer: {type: Exp}
    bottoms: [{shape: [3, 19, 7, 11], uniform: {min: -75, max: 75}}]
