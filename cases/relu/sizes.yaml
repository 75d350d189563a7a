cases:
  - name: vector-remainders
    why: Counts, channels and planes that fill vectors and unrolled loops, or leave a remainder.
    rules: [relu.forward]
    matrix:
      shape: [[31], [2, 4, 3, 3], [3, 8, 1, 5], [2, 16, 4, 2], [1, 19, 3, 5], [65, 33], [2, 263, 3, 3], [2, 16, 17, 19]]
      p: [{id: default}, {slope: 0.1}]
    layer: {type: ReLU, relu_param: {negative_slope: $p.slope}}
    bottoms: [{shape: $shape, uniform: {min: -8, max: 8}}]
    top_diffs: [{shape: $shape, uniform: {min: -1, max: 1}}]

  - name: special-parameters
    why: These values often have a kernel of their own, which has its own remainder.
    rules: [relu.forward]
    matrix:
      p: [{slope: 0.01}, {slope: 1}, {slope: 2.5}, {slope: -0.5}]
      shape: [[2, 8, 3, 3], [3, 37, 5, 9]]
    layer: {type: ReLU, relu_param: {negative_slope: $p.slope}}
    bottoms: [{shape: $shape, uniform: {min: -8, max: 8}}]
    top_diffs: [{shape: $shape, uniform: {min: -1, max: 1}}]

  - name: past-16-bits
    why: Offsets and counts no longer fit in 16 bits.
    rules: [relu.forward]
    matrix:
      shape: [[1, 2, 257, 259]]
      p: [{id: default}, {slope: 0.1}]
    layer: {type: ReLU, relu_param: {negative_slope: $p.slope}}
    bottoms: [{shape: $shape, uniform: {min: -8, max: 8}}]
    top_diffs: [{shape: $shape, uniform: {min: -1, max: 1}}]

  - name: called-again
    why: The layer was just called with other values, in the same shape or another, and must keep nothing of that call.
    rules: [relu.forward]
    matrix:
      earlier: [[2, 4, 3, 5], [3, 5, 4, 7], [1, 3, 2, 2], [2, 5, 4, 3]]
    layer: {type: ReLU, relu_param: {negative_slope: 0.1}}
    after: [{shape: $earlier, uniform: {min: -8, max: 8}}]
    bottoms: [{shape: [2, 4, 3, 5], uniform: {min: -8, max: 8}}]

  - name: zeros
    why: Values lie exactly on the kink, in whole vectors and in the remainder.
    rules: [relu.forward]
    matrix:
      shape: [[2, 16, 3, 3], [3, 37, 5, 9]]
    layer: {type: ReLU, relu_param: {negative_slope: 0.1}}
    bottoms: [{shape: $shape, choice: [0, 0, -1.5, 2]}]
