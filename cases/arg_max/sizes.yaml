cases:
  - name: many-values
    why: The best values lie in any vector or block, or in the remainder.
    rules: [arg_max.forward]
    matrix:
      p: [{id: default}, {top_k: 5, values: true}]
      shape: [[19, 8], [19, 16], [37, 19], [37, 31], [35, 70], [35, 263], [19, 1031], [5, 4111], [3, 8, 9, 15],
        [1100, 6]]
    layer: {type: ArgMax, argmax_param: {top_k: $p.top_k, out_max_val: $p.values}}
    bottoms: [{shape: $shape, uniform: {min: -3, max: 1}}]

  - name: along-an-axis
    why: Segmentation takes the best class at every position, for packed and for unpacked channels.
    rules: [arg_max.forward]
    matrix:
      p: [{axis: 1}, {axis: 1, top_k: 3, values: true}, {axis: -1, top_k: 2}]
      shape: [[2, 4, 5, 7], [2, 16, 7, 11], [2, 21, 9, 37], [2, 300, 3, 5]]
    layer: {type: ArgMax, argmax_param: {axis: $p.axis, top_k: $p.top_k, out_max_val: $p.values}}
    bottoms: [{shape: $shape, uniform: {min: -3, max: 1}}]

  - name: long-rankings
    why: Many of the values are wanted, so they are sorted and not picked one by one.
    rules: [arg_max.forward]
    matrix:
      s: [{shape: [3, 70], top_k: 19}, {shape: [2, 263], top_k: 263}, {shape: [2, 1031], top_k: 70}]
    layer: {type: ArgMax, argmax_param: {top_k: $s.top_k, out_max_val: true}}
    bottoms: [{shape: $s.shape, uniform: {min: -1, max: 1}}]

  - name: late-ties
    why: The last of equal values wins, whichever lane or block the others fall in.
    rules: [arg_max.forward]
    matrix:
      s: [{shape: [19, 19]}, {shape: [19, 70]}, {shape: [9, 263]}, {shape: [5, 1031]}, {shape: [5, 70], top_k: 5},
        {shape: [3, 1031], top_k: 19}, {shape: [2, 21, 5, 7], axis: 1}, {shape: [2, 300, 2, 3], top_k: 2, axis: 1},
        {shape: [1, 66001]}]
    layer: {type: ArgMax, argmax_param: {top_k: $s.top_k, axis: $s.axis}}
    bottoms: [{shape: $s.shape, choice: [0, 1, 2]}]

  - name: negative-remainders
    why: Lanes past the last value must not take part in the maximum.
    rules: [arg_max.forward]
    matrix:
      s: [{shape: [5, 19]}, {shape: [3, 263]}, {shape: [2, 21, 3, 5], axis: 1}]
    layer: {type: ArgMax, argmax_param: {axis: $s.axis}}
    bottoms: [{shape: $s.shape, uniform: {min: -9, max: -1}}]

  - name: past-16-bits
    why: Offsets and counts no longer fit in 16 bits.
    rules: [arg_max.forward]
    matrix:
      s: [{shape: [1, 100003], top_k: 9}, {shape: [1, 2, 257, 259], axis: 1}]
    layer: {type: ArgMax, argmax_param: {top_k: $s.top_k, axis: $s.axis}}
    bottoms: [{shape: $s.shape, uniform: {min: -1, max: 1}}]

  - name: called-again
    why: The layer was just called with other values, in the same shape or another, and must keep nothing of that call.
    rules: [arg_max.forward]
    matrix:
      earlier: [[2, 8, 6, 10], [3, 8, 9, 13], [1, 8, 4, 5], [2, 8, 10, 6], [4, 8, 3, 10]]
    layer: {type: ArgMax, argmax_param: {top_k: 2, axis: 1}}
    after: [{shape: $earlier, uniform: {min: -1, max: 1}}]
    bottoms: [{shape: [2, 8, 6, 10], uniform: {min: -1, max: 1}}]

  - name: nine-axes
    why: There are more axes than an engine has loops or slots for.
    rules: [arg_max.forward]
    layer: {type: ArgMax, argmax_param: {axis: 5}}
    bottoms: [{shape: [2, 3, 2, 1, 2, 3, 2, 2, 3], uniform: {min: -1, max: 1}}]
