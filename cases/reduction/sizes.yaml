cases:
  - name: sizes
    why: The terms and the sums each fill vectors and blocks, or leave a remainder.
    rules: [reduction.forward]
    matrix:
      p: [{op: SUM}, {op: ASUM}, {op: SUMSQ}, {op: MEAN}]
      s: [{shape: [3, 16], axis: 1}, {shape: [5, 31], axis: 1}, {shape: [2, 8, 7, 11], axis: 2},
        {shape: [3, 263], axis: 1}, {shape: [2, 19, 5, 13], axis: 1}, {shape: [263, 9], axis: 1},
        {shape: [2, 3, 37, 47]}]
    layer: {type: Reduction, reduction_param: {operation: $p.op, axis: $s.axis, coeff: 0.5}}
    bottoms: [{shape: $s.shape, uniform: {min: -1, max: 2}}]

  - name: past-16-bits
    why: Offsets and counts no longer fit in 16 bits.
    rules: [reduction.forward]
    matrix:
      s: [{shape: [70001], op: SUM}, {shape: [70001], op: ASUM}, {shape: [70001], op: SUMSQ},
        {shape: [70001], op: MEAN}, {shape: [66001, 2], op: SUM, axis: 1}]
    layer: {type: Reduction, reduction_param: {operation: $s.op, axis: $s.axis}}
    bottoms: [{shape: $s.shape, uniform: {min: -1, max: 2}}]

  - name: called-again
    why: The layer was just called with other values, in the same shape or another, and must keep nothing of that call.
    rules: [reduction.forward]
    matrix:
      earlier: [[2, 8, 6, 10], [3, 8, 9, 13], [1, 8, 4, 5], [2, 8, 10, 6], [4, 8, 3, 10]]
    layer: {type: Reduction, reduction_param: {operation: MEAN, axis: 1}}
    after: [{shape: $earlier, uniform: {min: -1, max: 1}}]
    bottoms: [{shape: [2, 8, 6, 10], uniform: {min: -1, max: 1}}]

  - name: nine-axes
    why: There are more axes than an engine has loops or slots for.
    rules: [reduction.forward]
    layer: {type: Reduction, reduction_param: {axis: 6}}
    bottoms: [{shape: [2, 3, 2, 1, 2, 3, 2, 2, 3], uniform: {min: -1, max: 1}}]
