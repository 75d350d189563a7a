cases:
  - name: two-indices
    why: The plain lookup and its gradient, for the first row too.
    rules: [embed.forward, embed.backward]
    layer: {type: Embed, embed_param: {input_dim: 3, num_output: 2}}
    bottoms: [[2, 0]]
    blobs: [[[1, 2], [3, 4], [5, 6]], [0, 0]]

  - name: square-weights
    why: With as many rows as outputs only the values show the layout.
    rules: [embed.forward, embed.backward]
    layer: {type: Embed, embed_param: {input_dim: 2, num_output: 2}}
    bottoms: [[1, 0]]
    blobs: [[[1, 2], [3, 4]], [0, 0]]

  - name: bias-by-default
    why: The bias needs no field.
    rules: [embed.bias]
    layer: {type: Embed, embed_param: {input_dim: 3, num_output: 2}}
    bottoms: [[1]]
    blobs: [[[1, 2], [3, 4], [5, 6]], [10, -20]]

  - name: without-bias
    why: There is no second blob.
    rules: [embed.no-bias]
    layer: {type: Embed, embed_param: {input_dim: 3, num_output: 2, bias_term: false}}
    bottoms: [[1]]
    blobs: [[[1, 2], [3, 4], [5, 6]]]

  - name: unit-axes
    why: A column of indices gives three axes.
    rules: [embed.appended-axis]
    layer: {type: Embed, embed_param: {input_dim: 3, num_output: 2}}
    bottoms: [[[2], [0]]]
    blobs: [[[1, 2], [3, 4], [5, 6]], [0, 0]]

  - name: same-index-twice
    why: Both diffs go to one row.
    rules: [embed.repeated-indices]
    layer: {type: Embed, embed_param: {input_dim: 3, num_output: 2}}
    bottoms: [[1, 1]]
    blobs: [[[1, 2], [3, 4], [5, 6]], [0, 0]]

  - name: fractions
    why: The fraction is dropped, also below 0.
    rules: [embed.truncation]
    matrix: {index: [0.5, 1.875, 2.75, -0.875]}
    layer: {type: Embed, embed_param: {input_dim: 3, num_output: 2}}
    bottoms: [[$index]]
    blobs: [[[1, 2], [3, 4], [5, 6]], [0, 0]]

  - name: non-finite-row
    why: The other rows stay finite.
    rules: [embed.non-finite]
    matrix: {value: [nan, inf, -inf]}
    layer: {type: Embed, embed_param: {input_dim: 3, num_output: 2}}
    bottoms: [[0, 2]]
    blobs: [[[$value, 2], [3, $value], [5, 6]], [0, 0]]

  - name: non-finite-diff
    why: Only the picked row's gradient is affected.
    rules: [embed.non-finite]
    layer: {type: Embed, embed_param: {input_dim: 3, num_output: 2}}
    bottoms: [[0, 2]]
    blobs: [[[1, 2], [3, 4], [5, 6]], [0, 0]]
    top_diffs: [[[nan, 1], [inf, 2]]]

  - name: shapes
    why: Indices may have any rank.
    rules: [embed.forward, embed.backward]
    matrix: {shape: [[], [6], [4, 3], [3, 1, 1, 1], [2, 1, 2, 1, 2]], rows: [1, 7], bias: [true, false]}
    layer: {type: Embed, embed_param: {input_dim: $rows, num_output: 3, bias_term: $bias}}
    bottoms: [{shape: $shape, labels: {classes: $rows}}]

  - name: large-vocabulary
    why: Indices above 2048 do not fit in 16-bit floats.
    rules: [embed.forward, embed.backward]
    layer: {type: Embed, embed_param: {input_dim: 2052, num_output: 1, bias_term: false}}
    bottoms: [[2049, 257, 2051]]

  - name: long-sums
    why: Hundreds of diffs in one row stay within the tolerance.
    rules: [embed.repeated-indices]
    layer: {type: Embed, embed_param: {input_dim: 3, num_output: 2}}
    bottoms: [{shape: [500], labels: {classes: 2}}]

  - name: settings-without-effect
    why: The phase and the fillers change nothing.
    rules: [embed.forward, embed.backward]
    layer:
      type: Embed
      embed_param: {input_dim: 3, num_output: 2, weight_filler: {type: uniform}, bias_filler: {value: 1}}
    bottoms: [[2, 1]]
    phase: TRAIN

  - name: unknown-filler
    why: The filler runs although the weights are then replaced.
    rules: [layer.filler]
    layer: {type: Embed, embed_param: {input_dim: 3, num_output: 2, weight_filler: {type: normal}}}
    bottoms: [[0]]
    blobs: [[[1, 2], [3, 4], [5, 6]], [0, 0]]
    expect: rejected

  - name: missing-size
    why: Neither size has a usable default.
    rules: [embed.needs-sizes]
    matrix: {of: [{rows: 3}, {outputs: 2}]}
    layer: {type: Embed, embed_param: {input_dim: $of.rows, num_output: $of.outputs}}
    bottoms: [[0]]
    blobs: [[[1, 2], [3, 4], [5, 6]], [0, 0]]
    expect: rejected

  - name: swapped-weights
    why: The weights have InnerProduct's layout.
    rules: [layer.blob-shapes]
    layer: {type: Embed, embed_param: {input_dim: 3, num_output: 2}}
    bottoms: [[0]]
    blobs: [{shape: [2, 3], normal: {}}, [0, 0]]
    expect: rejected
