cases:
  - name: rotation
    why: A permutation that is not its own inverse tells gathering from scattering.
    rules: [batch_reindex.forward, batch_reindex.backward]
    layer: {type: BatchReindex}
    bottoms: [[[10], [20], [30]], [1, 2, 0]]

  - name: every-rank
    why: Whole rows move, whatever their shape.
    rules: [batch_reindex.forward, batch_reindex.backward]
    matrix: {shape: [[4], [4, 4], [4, 2, 3], [4, 2, 3, 2], [4, 1, 2, 1, 2]]}
    layer: {type: BatchReindex}
    bottoms: [{shape: $shape, normal: {}}, [2, 0, 3, 1]]

  - name: non-finite
    why: Rows are copied, so NaN and infinity reach no other row as in a product with a one-hot matrix.
    rules: [batch_reindex.forward, batch_reindex.backward]
    layer: {type: BatchReindex}
    bottoms: [[[.nan, 1], [2, .inf], [3, 4]], [2, 0, 1]]
    top_diffs: [[[.inf, 1], [2, 3], [4, .nan]]]

  - name: other-batch-size
    why: The indices set the number of rows, and one index keeps its axis.
    rules: [batch_reindex.batch-size]
    matrix: {indices: [[1], [2, 0], [0, 1, 2, 1, 0]], shape: [[3, 2], [3, 2, 1, 2]]}
    layer: {type: BatchReindex}
    bottoms: [{shape: $shape, normal: {}}, $indices]

  - name: repeated-row
    why: A row that is read twice gets both diffs.
    rules: [batch_reindex.repeated-rows]
    matrix: {indices: [[1, 1], [0, 1, 0], [1, 1, 1, 0]]}
    layer: {type: BatchReindex}
    bottoms: [[[10], [20]], $indices]

  - name: unused-row
    why: A row that is not read gets zero.
    rules: [batch_reindex.unused-rows]
    matrix: {indices: [[0], [2], [2, 1]]}
    layer: {type: BatchReindex}
    bottoms: [[[10], [20], [30]], $indices]

  - name: sampling
    why: Rows are drawn with replacement.
    rules: [batch_reindex.repeated-rows, batch_reindex.batch-size]
    matrix: {shape: [[5], [5, 3], [5, 2, 1, 2]], count: [8, 40]}
    layer: {type: BatchReindex}
    bottoms: [{shape: $shape, normal: {}}, {shape: [$count], labels: {classes: 5}}]

  - name: fractions
    why: An index is truncated, and may lie just below the number of rows.
    rules: [batch_reindex.truncation]
    matrix: {indices: [[1.9, 0.6, 2], [2.9, 0.5, 1.5], [0.1, 2.2, 1.4]]}
    layer: {type: BatchReindex}
    bottoms: [[[10], [20], [30]], $indices]

  - name: indices-of-another-rank
    why: Even a column of indices is refused.
    rules: [batch_reindex.index-axes]
    matrix: {shape: [[], [2, 1], [1, 2], [2, 1, 1, 1]]}
    layer: {type: BatchReindex}
    bottoms: [[[10], [20]], {shape: $shape, fill: 0}]
    expect: rejected

  - name: index-out-of-range
    why: The range is checked before truncation, so -0.5 is refused too.
    rules: [batch_reindex.index-range]
    matrix: {index: [-1, -0.5, 2, .nan, .inf]}
    layer: {type: BatchReindex}
    bottoms: [[[10], [20]], [0, $index]]
    expect: rejected

  - name: scalar
    why: A blob without axes has no rows.
    rules: [layer.axis-range]
    layer: {type: BatchReindex}
    bottoms: [5, [0]]
    expect: rejected

  - name: no-indices
    why: BatchReindex needs two bottoms.
    rules: [layer.blob-counts]
    layer: {type: BatchReindex}
    bottoms: [[[10], [20]]]
    expect: rejected
