cases:
  - name: sizes
    why: The vectors, the table and the number of indices each run past the usual blocks.
    rules: [embed.forward]
    matrix:
      s: [{shape: [3, 5], rows: 11, out: 4}, {shape: [2, 7], rows: 9, out: 16, bias: false},
        {shape: [19], rows: 37, out: 19}, {shape: [5, 3], rows: 20, out: 70},
        {shape: [4], rows: 7, out: 263, bias: false}, {shape: [3], rows: 4, out: 1031},
        {shape: [37], rows: 300, out: 8}, {shape: [263], rows: 50, out: 3}, {shape: [67, 35], rows: 9, out: 5},
        {shape: [263], rows: 1031, out: 67}]
    layer: {type: Embed, embed_param: {input_dim: $s.rows, num_output: $s.out, bias_term: $s.bias}}
    bottoms: [{shape: $s.shape, labels: {classes: $s.rows}}]

  - name: large-indices
    why: Indices run past 8, 11, 15 and 16 bits, and offsets into the table do too.
    rules: [embed.forward]
    matrix:
      s:
        - {id: 300, rows: 300, out: 3, indices: [0, 127, 128, 255, 256, 257, 299]}
        - {id: 5003, rows: 5003, out: 15, indices: [1, 2049, 4097, 4371, 5002]}
        - {id: 70001, rows: 70001, out: 1, indices: [3, 32769, 65535, 65537, 70000]}
    layer: {type: Embed, embed_param: {input_dim: $s.rows, num_output: $s.out}}
    bottoms: [{shape: [23], choice: $s.indices}]

  - name: many-repeats
    why: Each row of the gradient is a sum over many thousand indices.
    rules: [embed.forward]
    layer: {type: Embed, embed_param: {input_dim: 3, num_output: 1}}
    bottoms: [{shape: [66001], labels: {classes: 3}}]
    top_diffs: [{shape: [66001, 1], uniform: {min: -1, max: 1}}]

  - name: called-again
    why: The layer was just called with other values and weights, in the same shape or another, and must keep nothing of
      that call.
    rules: [embed.forward]
    matrix:
      earlier: [[4, 6], [7, 9], [2, 2], [6, 4]]
    layer: {type: Embed, embed_param: {input_dim: 19, num_output: 16}}
    after: [{shape: $earlier, labels: {classes: 19}}]
    bottoms: [{shape: [4, 6], labels: {classes: 19}}]
