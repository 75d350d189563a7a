cases:
  - name: huge-equal-scores
    why: Equal scores share the probability at any size, as in a masked row. Their logsumexp has no digits left for that.
    rules: [softmax.close-huge-scores]
    matrix: {row: [[1.0e+6, 1.0e+6, 1.0e+6, 1.0e+6], [1.0e+8, 1.0e+8], [-1.0e+9, -1.0e+9, -1.0e+9]]}
    layer: {type: Softmax}
    bottoms: [[$row]]
