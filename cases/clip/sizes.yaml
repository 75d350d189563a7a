cases:
  - name: vector-remainders
    why: Counts, channels and planes that fill vectors and unrolled loops, or leave a remainder.
    rules: [clip.forward]
    revision: master
    matrix:
      shape: [[31], [2, 4, 3, 3], [3, 8, 1, 5], [2, 16, 4, 2], [1, 19, 3, 5], [65, 33], [2, 263, 3, 3], [2, 16, 17, 19]]
    layer: {type: Clip, clip_param: {min: -0.7, max: 1.3}}
    bottoms: [{shape: $shape, uniform: {min: -4, max: 8}}]
    top_diffs: [{shape: $shape, uniform: {min: -1, max: 1}}]

  - name: special-parameters
    why: These values often have a kernel of their own, which has its own remainder.
    rules: [clip.forward]
    revision: master
    matrix:
      p: [{min: 0, max: 6}, {min: -1, max: 1}]
      shape: [[2, 8, 3, 3], [3, 37, 5, 9]]
    layer: {type: Clip, clip_param: {min: $p.min, max: $p.max}}
    bottoms: [{shape: $shape, uniform: {min: -4, max: 8}}]
    top_diffs: [{shape: $shape, uniform: {min: -1, max: 1}}]

  - name: past-16-bits
    why: Offsets and counts no longer fit in 16 bits.
    rules: [clip.forward]
    revision: master
    matrix:
      shape: [[3, 7, 57, 59]]
    layer: {type: Clip, clip_param: {min: -0.7, max: 1.3}}
    bottoms: [{shape: $shape, uniform: {min: -4, max: 8}}]
    top_diffs: [{shape: $shape, uniform: {min: -1, max: 1}}]

  - name: called-again
    why: The layer was just called with other values, in the same shape or another, and must keep nothing of that call.
    rules: [clip.forward]
    revision: master
    matrix:
      earlier: [[2, 4, 3, 5], [3, 5, 4, 7], [1, 3, 2, 2], [2, 5, 4, 3]]
    layer: {type: Clip, clip_param: {min: -0.7, max: 1.3}}
    after: [{shape: $earlier, uniform: {min: -4, max: 8}}]
    bottoms: [{shape: [2, 4, 3, 5], uniform: {min: -4, max: 8}}]

  - name: on-the-bounds
    why: Values lie exactly on the kink, in whole vectors and in the remainder.
    rules: [clip.forward]
    revision: master
    matrix:
      shape: [[2, 16, 3, 3], [3, 37, 5, 9]]
    layer: {type: Clip, clip_param: {min: 0, max: 6}}
    bottoms: [{shape: $shape, choice: [0, 6, -1, 3, 7]}]
