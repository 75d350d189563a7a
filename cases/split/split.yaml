cases:
  - name: two-tops
    why: Both tops are the whole bottom, and their diffs add up.
    rules: [split.forward, split.backward]
    layer: {type: Split}
    bottoms: [[[1, 2]]]
    tops: 2
    top_diffs: [[[1, 2]], [[10, 20]]]

  - name: every-rank
    why: The shape does not matter.
    rules: [split.forward, split.backward]
    matrix: {shape: [[], [3], [2, 3, 2], [2, 4, 3, 2], [2, 2, 1, 3, 2]]}
    layer: {type: Split}
    bottoms: [{shape: $shape, normal: {}}]
    tops: 2

  - name: non-finite
    why: Values are copied, and opposite infinite diffs add up to NaN.
    rules: [split.forward, split.backward]
    layer: {type: Split}
    bottoms: [[[.nan, .inf, -.inf, 1]]]
    tops: 2
    top_diffs: [[[1, .inf, .inf, .nan]], [[2, 1, -.inf, 1]]]

  - name: one-top
    why: One top passes the values and the diff through.
    rules: [split.one-top]
    matrix: {shape: [[], [2, 2], [2, 3, 2, 2]]}
    layer: {type: Split}
    bottoms: [{shape: $shape, normal: {}}]

  - name: many-tops
    why: The diffs of the third and later tops count too.
    rules: [split.many-tops]
    matrix: {tops: [3, 4, 12], shape: [[1, 2], [2, 3, 1, 2]]}
    layer: {type: Split}
    bottoms: [{shape: $shape, normal: {}}]
    tops: $tops

  - name: no-top
    why: Split needs a top.
    rules: [layer.blob-counts]
    layer: {type: Split}
    bottoms: [[1]]
    tops: 0
    expect: rejected

  - name: two-bottoms
    why: Split takes one bottom.
    rules: [layer.blob-counts]
    layer: {type: Split}
    bottoms: [[1], [2]]
    tops: 2
    expect: rejected
