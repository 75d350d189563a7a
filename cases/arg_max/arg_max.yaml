cases:
  - name: best-of-three
    why: The index is a float in a top of shape (1, 1, 1).
    rules: [arg_max.forward]
    layer: {type: ArgMax}
    bottoms: [[[1, 3, 2]]]

  - name: batch
    why: Each item has its own index.
    rules: [arg_max.forward]
    matrix: {shape: [[4, 5], [3, 1], [2, 300]]}
    layer: {type: ArgMax}
    bottoms: [{shape: $shape, uniform: {min: 1, max: 9}}]

  - name: whole-item
    why: Without an axis the index runs over the whole item.
    rules: [arg_max.flattened]
    layer: {type: ArgMax}
    bottoms: [[[[1, 2], [4, 3]]]]

  - name: any-rank
    why: The top has the bottom's rank, but at least three axes. The items of a vector have one value.
    rules: [arg_max.flattened]
    matrix: {shape: [[3], [2, 3, 4], [2, 3, 2, 4], [2, 2, 1, 3, 2]], values: [false, true]}
    layer: {type: ArgMax, argmax_param: {out_max_val: $values}}
    bottoms: [{shape: $shape, normal: {std: 1}}]

  - name: axis-0
    why: An axis of 0 is not the same as none.
    rules: [arg_max.axis]
    layer: {type: ArgMax, argmax_param: {axis: 0}}
    bottoms: [[[1, 4, 5], [2, 3, 6]]]

  - name: vector
    why: A vector keeps its one axis.
    rules: [arg_max.axis]
    matrix: {axis: [0, -1]}
    layer: {type: ArgMax, argmax_param: {axis: $axis}}
    bottoms: [[2, 5, 1]]

  - name: every-axis
    why: Only the named axis changes its size.
    rules: [arg_max.axis]
    matrix: {axis: [0, 1, 2, 3, -1, -3], k: [1, 2], values: [false, true]}
    layer: {type: ArgMax, argmax_param: {axis: $axis, top_k: $k, out_max_val: $values}}
    bottoms: [{shape: [2, 4, 3, 5], normal: {std: 1}}]

  - name: segmentation
    why: A class map from the scores of 21 classes.
    rules: [arg_max.axis]
    layer: {type: ArgMax, argmax_param: {axis: 1}}
    bottoms: [{shape: [2, 21, 6, 7], normal: {std: 3}}]

  - name: best-first
    why: The results are sorted by value, not by index.
    rules: [arg_max.top-k]
    matrix: {k: [2, 3, 4]}
    layer: {type: ArgMax, argmax_param: {top_k: $k}}
    bottoms: [[[2, 1, 4, 3]]]

  - name: top-5
    why: Five of many, with and without their values.
    rules: [arg_max.top-k]
    matrix: {shape: [[3, 100], [2, 3, 2, 2]], values: [false, true]}
    layer: {type: ArgMax, argmax_param: {top_k: 5, out_max_val: $values}}
    bottoms: [{shape: $shape, normal: {std: 1}}]

  - name: index-and-value
    why: The index comes first.
    rules: [arg_max.indices-then-values]
    layer: {type: ArgMax, argmax_param: {out_max_val: true}}
    bottoms: [[[5, 7, 6]]]

  - name: value-alone
    why: With an axis there is no index.
    rules: [arg_max.values-only]
    layer: {type: ArgMax, argmax_param: {axis: 1, out_max_val: true}}
    bottoms: [[[5, 7, 6]]]

  - name: tie
    why: The last of equal values wins.
    rules: [arg_max.ties]
    layer: {type: ArgMax}
    bottoms: [[[5, 7, 7, 1]]]

  - name: signed-zeros-tie
    why: 0 and -0 are equal.
    rules: [arg_max.ties]
    matrix: {k: [1, 2]}
    layer: {type: ArgMax, argmax_param: {top_k: $k}}
    bottoms: [[[0, -0.0], [-0.0, 0]]]

  - name: many-ties
    why: Equal values are ranked from the highest index down.
    rules: [arg_max.ties]
    matrix: {axis: [null, 0, 1, 2], k: [1, 3]}
    layer: {type: ArgMax, argmax_param: {axis: $axis, top_k: $k}}
    bottoms: [{shape: [3, 20, 4], choice: [1, 2, 3]}]

  - name: ties-across-the-cut
    why: Some of the equal values are among the best, and some are not.
    rules: [arg_max.ties]
    matrix: {k: [5, 17, 30]}
    layer: {type: ArgMax, argmax_param: {top_k: $k, out_max_val: true}}
    bottoms: [{shape: [4, 30], choice: [1, 2, 3, 4, 5, 6, 7, 8, 9]}]

  - name: close-values
    why: Values one step apart do not tie.
    rules: [arg_max.forward]
    layer: {type: ArgMax}
    bottoms: [[[1.0000001, 1, 0.99999994]]]

  - name: all-negative
    why: The best of negative values.
    rules: [arg_max.negative-values]
    layer: {type: ArgMax}
    bottoms: [[[-3, -1, -2]]]

  - name: infinities
    why: Infinite values rank and tie.
    rules: [arg_max.non-finite]
    matrix: {k: [1, 3]}
    layer: {type: ArgMax, argmax_param: {top_k: $k, out_max_val: true}}
    bottoms: [[[-inf, -inf, -inf], [inf, 1, inf], [-inf, 2, -inf]]]

  - name: lone-nan
    why: A single candidate is never compared, so it may be NaN.
    rules: [arg_max.non-finite]
    layer: {type: ArgMax, argmax_param: {out_max_val: true}}
    bottoms: [[[nan], [1]]]

  - name: top-k-out-of-range
    why: There must be 1 to 6 results here.
    rules: [arg_max.top-k-limit]
    matrix: {k: [0, 7]}
    layer: {type: ArgMax, argmax_param: {top_k: $k}}
    bottoms: [{shape: [2, 3, 2], normal: {std: 1}}]
    expect: rejected

  - name: top-k-beyond-the-axis
    why: With an axis, only its values are candidates.
    rules: [arg_max.top-k-limit]
    layer: {type: ArgMax, argmax_param: {top_k: 3, axis: 2}}
    bottoms: [{shape: [2, 3, 2], normal: {std: 1}}]
    expect: rejected

  - name: no-such-axis
    why: A matrix has two axes.
    rules: [layer.axis-range]
    matrix: {axis: [2, -3]}
    layer: {type: ArgMax, argmax_param: {axis: $axis}}
    bottoms: [[[1, 2]]]
    expect: rejected

  - name: scalar
    why: A scalar has no items.
    rules: [layer.axis-range]
    layer: {type: ArgMax}
    bottoms: [3]
    expect: rejected

  - name: two-tops
    why: The values never get a top of their own.
    rules: [layer.blob-counts]
    layer: {type: ArgMax, argmax_param: {out_max_val: true}}
    bottoms: [[[1, 2]]]
    tops: 2
    expect: rejected
