cases:
  - name: vector-remainders
    why: Counts, channels and planes that fill vectors and unrolled loops, or leave a remainder.
    rules: [log.forward]
    matrix:
      shape: [[31], [2, 4, 3, 3], [3, 8, 1, 5], [2, 16, 4, 2], [1, 19, 3, 5], [65, 33], [2, 263, 3, 3], [2, 16, 17, 19]]
    layer: {type: Log, log_param: {base: 10, scale: 0.7, shift: 0.4}}
    bottoms: [{shape: $shape, uniform: {min: 0.02, max: 20}}]
    top_diffs: [{shape: $shape, uniform: {min: -1, max: 1}}]

  - name: special-parameters
    why: These values often have a kernel of their own, which has its own remainder.
    rules: [log.forward]
    matrix:
      p: [{id: default}, {base: 2}, {base: 10}, {scale: 3}, {shift: 1}]
      shape: [[2, 8, 3, 3], [3, 37, 5, 9]]
    layer: {type: Log, log_param: {base: $p.base, scale: $p.scale, shift: $p.shift}}
    bottoms: [{shape: $shape, uniform: {min: 0.02, max: 20}}]
    top_diffs: [{shape: $shape, uniform: {min: -1, max: 1}}]

  - name: past-16-bits
    why: Offsets and counts no longer fit in 16 bits.
    rules: [log.forward]
    matrix:
      shape: [[3, 7, 57, 59]]
    layer: {type: Log, log_param: {base: 10, scale: 0.7, shift: 0.4}}
    bottoms: [{shape: $shape, uniform: {min: 0.02, max: 20}}]
    top_diffs: [{shape: $shape, uniform: {min: -1, max: 1}}]

  - name: called-again
    why: The layer was just called with other values, in the same shape or another, and must keep nothing of that call.
    rules: [log.forward]
    matrix:
      earlier: [[2, 4, 3, 5], [3, 5, 4, 7], [1, 3, 2, 2], [2, 5, 4, 3]]
    layer: {type: Log, log_param: {base: 10, scale: 0.7, shift: 0.4}}
    after: [{shape: $earlier, uniform: {min: 0.02, max: 20}}]
    bottoms: [{shape: [2, 4, 3, 5], uniform: {min: 0.02, max: 20}}]

  - name: wide-range
    why: A vectorised logarithm must hold over many powers of two.
    rules: [log.forward]
    matrix:
      r: [{min: 0.011, max: 1.5}, {min: 1, max: 60000}]
    layer: {type: Log}
    bottoms: [{shape: [3, 19, 7, 11], uniform: {min: $r.min, max: $r.max}}]
