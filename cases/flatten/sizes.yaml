cases:
  - name: packed-channels
    why: The values keep their order, however the engine has packed the channels before and after.
    rules: [flatten.forward]
    matrix:
      p: [{id: default}, {axis: 2}, {axis: 1, end_axis: 2}]
      shape: [[2, 4, 3, 5], [2, 8, 3, 3], [2, 16, 7, 11], [2, 19, 2, 4], [2, 263, 3, 3]]
    layer: {type: Flatten, flatten_param: {axis: $p.axis, end_axis: $p.end_axis}}
    bottoms: [{shape: $shape, uniform: {min: -1, max: 1}}]

  - name: past-16-bits
    why: Offsets and counts no longer fit in 16 bits.
    rules: [flatten.forward]
    layer: {type: Flatten}
    bottoms: [{shape: [2, 67, 23, 23], uniform: {min: -1, max: 1}}]
    top_diffs: [{shape: [2, 35443], uniform: {min: -1, max: 1}}]

  - name: called-again
    why: The layer was just called with other values, in the same shape or another, and must keep nothing of that call.
    rules: [flatten.forward]
    matrix:
      earlier: [[2, 4, 3, 5], [3, 5, 4, 7], [1, 3, 2, 2], [4, 2, 5, 3]]
    layer: {type: Flatten}
    after: [{shape: $earlier, uniform: {min: -1, max: 1}}]
    bottoms: [{shape: [2, 4, 3, 5], uniform: {min: -1, max: 1}}]

  - name: nine-axes
    why: There are more axes than an engine has loops or slots for.
    rules: [flatten.forward]
    layer: {type: Flatten, flatten_param: {axis: 4, end_axis: 7}}
    bottoms: [{shape: [2, 3, 2, 1, 2, 3, 2, 2, 3], uniform: {min: -1, max: 1}}]
