cases:
  - name: packed-channels
    why: The values keep their order, however the engine has packed the channels before and after.
    rules: [reshape.forward]
    matrix:
      s: [{shape: [2, 16, 3, 5], to: [0, 4, -1, 5]}, {shape: [2, 4, 6, 6], to: [0, 16, 3, 3]},
        {shape: [2, 8, 3, 5], to: [0, 3, 5, 8]}, {shape: [2, 19, 4, 4], to: [0, 8, -1]},
        {shape: [2, 240], to: [0, 16, 3, 5]}, {shape: [2, 24, 5, 7], to: [0, 3, 8, 35]},
        {shape: [2, 18, 7, 11], to: [0, 2, -1, 0]}, {shape: [2, 1407], to: [0, -1, 21]},
        {shape: [8, 12, 3], to: [-1, 4]}, {shape: [2, 263, 3, 3], to: [0, 0, -1]}, {shape: [2, 67, 23, 23], to: [-1]},
        {shape: [2, 16, 4, 6], to: [0, 32, 4, 3]}, {shape: [2, 32, 3, 5], to: [0, 8, 12, 5]}]
    layer: {type: Reshape, reshape_param: {shape: {dim: $s.to}}}
    bottoms: [{shape: $s.shape, uniform: {min: -1, max: 1}}]

  - name: called-again
    why: The layer was just called with other values, in the same shape or another, and must keep nothing of that call.
    rules: [reshape.forward]
    matrix:
      earlier: [[2, 4, 3, 5], [3, 6, 4, 7], [1, 2, 2, 2], [4, 2, 5, 3]]
    layer: {type: Reshape, reshape_param: {shape: {dim: [0, 2, -1]}}}
    after: [{shape: $earlier, uniform: {min: -1, max: 1}}]
    bottoms: [{shape: [2, 4, 3, 5], uniform: {min: -1, max: 1}}]
