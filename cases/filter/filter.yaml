cases:
  - name: middle-row-dropped
    why: The dropped row is removed from the top and gets a zero gradient.
    rules: [filter.forward, filter.backward]
    layer: {type: Filter}
    bottoms: [[[10], [20], [30]], [1, 0, 1]]

  - name: every-rank
    why: Whole rows are kept, and a single one keeps its axis.
    rules: [filter.forward, filter.backward]
    matrix: {shape: [[4], [4, 3], [4, 2, 3, 2]], selector: [[0, 1, 0, 1], [0, 0, 1, 0], [1, 1, 0, 0], [1, 1, 1, 1]]}
    layer: {type: Filter}
    bottoms: [{shape: $shape, normal: {}}, $selector]

  - name: non-finite
    why: Rows are copied, so NaN and infinity in a dropped row reach nothing.
    rules: [filter.forward, filter.backward]
    layer: {type: Filter}
    bottoms: [[[.nan, .inf], [1, -.inf], [.nan, 2]], [0, 1, 1]]
    top_diffs: [[[.inf, 1], [2, .nan]]]

  - name: any-non-zero
    why: Only zero, of either sign, drops a row.
    rules: [filter.any-non-zero]
    matrix: {value: [-1, 0.25, 2, 256, 0.001, -.inf]}
    layer: {type: Filter}
    bottoms: [[[10], [20], [30]], [$value, -0.0, 1]]

  - name: two-filtered
    why: The last bottom selects for both others.
    rules: [filter.many-bottoms]
    layer: {type: Filter}
    bottoms: [[[10], [20]], [1, 0], [0, 1]]
    tops: 2

  - name: images-and-labels
    why: The filtered bottoms share only their number of rows.
    rules: [filter.many-bottoms]
    matrix: {selector: [[4], [4, 1, 1, 1]]}
    layer: {type: Filter}
    bottoms:
      - {shape: [4, 2, 2, 3], normal: {}}
      - [3, 0, 2, 1]
      - {shape: [4, 5], normal: {}}
      - {shape: $selector, values: [1, 0, 1, 1]}
    tops: 3

  - name: selector-with-more-axes
    why: Axes of size 1 in the selector change nothing, even beyond the rank of the data.
    rules: [filter.selector-axes]
    matrix: {shape: [[3, 1], [3, 1, 1, 1], [3, 1, 1, 1, 1]]}
    layer: {type: Filter}
    bottoms: [{shape: [3, 2], normal: {}}, {shape: $shape, values: [0, 1, 1]}]

  - name: nan-selects
    why: NaN is not zero.
    rules: [filter.nan-selects]
    layer: {type: Filter}
    bottoms: [[[10], [20], [30]], [.nan, 0, 1]]

  - name: nothing-selected
    why: The top has no rows. Caffe's backward then crashes, so only the forward pass is checked.
    rules: [filter.nothing-selected]
    matrix: {shape: [[2], [2, 3], [2, 3, 1, 2]]}
    layer: {type: Filter}
    bottoms: [{shape: $shape, normal: {}}, [0, 0]]

  - name: wide-selector
    why: The selector has one value per row.
    rules: [filter.selector-shape]
    matrix: {shape: [[2, 2], [2, 1, 2]]}
    layer: {type: Filter}
    bottoms: [[[1, 2], [3, 4]], {shape: $shape, fill: 1}]
    expect: rejected

  - name: other-number-of-rows
    why: The selector is neither broadcast nor cut to fit.
    rules: [filter.same-rows]
    matrix: {selector: [[1], [1, 0], [1, 0, 1, 0]]}
    layer: {type: Filter}
    bottoms: [[[10], [20], [30]], $selector]
    expect: rejected

  - name: scalar-selector
    why: A blob without axes has no rows.
    rules: [layer.axis-range]
    layer: {type: Filter}
    bottoms: [[[10]], 1]
    expect: rejected

  - name: wrong-number-of-tops
    why: The selector has no top, and every other bottom has one.
    rules: [layer.blob-counts]
    matrix: {tops: [1, 3]}
    layer: {type: Filter}
    bottoms: [[10], [20], [1]]
    tops: $tops
    expect: rejected
