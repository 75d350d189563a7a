cases:
  - name: vector-remainders
    why: Counts, channels and planes that fill vectors and unrolled loops, or leave a remainder.
    rules: [power.forward]
    matrix:
      shape: [[31], [2, 4, 3, 3], [3, 8, 1, 5], [2, 16, 4, 2], [1, 19, 3, 5], [65, 33], [2, 263, 3, 3], [2, 16, 17, 19]]
    layer: {type: Power, power_param: {power: 1.5, scale: 0.7, shift: 0.4}}
    bottoms: [{shape: $shape, uniform: {min: 0.2, max: 4}}]
    top_diffs: [{shape: $shape, uniform: {min: -1, max: 1}}]

  - name: special-parameters
    why: These values often have a kernel of their own, which has its own remainder.
    rules: [power.forward]
    matrix:
      p: [{power: 2}, {power: 0.5}, {power: -1}, {power: -0.5}, {power: 3}, {power: -2, scale: 2, shift: 1},
        {power: 2, scale: -1.5, shift: 0.25}, {power: 0.5, scale: 2, shift: 1}, {scale: -1}, {shift: -127},
        {scale: 0.5, shift: 2}]
      shape: [[2, 8, 3, 3], [3, 37, 5, 9]]
    layer: {type: Power, power_param: {power: $p.power, scale: $p.scale, shift: $p.shift}}
    bottoms: [{shape: $shape, uniform: {min: 0.2, max: 4}}]
    top_diffs: [{shape: $shape, uniform: {min: -1, max: 1}}]

  - name: past-16-bits
    why: Offsets and counts no longer fit in 16 bits.
    rules: [power.forward]
    matrix:
      shape: [[3, 7, 57, 59]]
    layer: {type: Power, power_param: {power: 1.5, scale: 0.7, shift: 0.4}}
    bottoms: [{shape: $shape, uniform: {min: 0.2, max: 4}}]
    top_diffs: [{shape: $shape, uniform: {min: -1, max: 1}}]

  - name: called-again
    why: The layer was just called with other values, in the same shape or another, and must keep nothing of that call.
    rules: [power.forward]
    matrix:
      earlier: [[2, 4, 3, 5], [3, 5, 4, 7], [1, 3, 2, 2], [2, 5, 4, 3]]
    layer: {type: Power, power_param: {power: 1.5, scale: 0.7, shift: 0.4}}
    after: [{shape: $earlier, uniform: {min: 0.2, max: 4}}]
    bottoms: [{shape: [2, 4, 3, 5], uniform: {min: 0.2, max: 4}}]

  - name: negative-bases
    why: Whole powers keep or lose the sign of the base, in whole vectors and in the remainder.
    rules: [power.forward]
    matrix:
      p: [{power: 2}, {power: 3}, {power: 4}, {power: -1}]
    layer: {type: Power, power_param: {power: $p.power}}
    bottoms: [{shape: [3, 37, 5, 9], uniform: {min: -3, max: -0.2}}]
