cases:
  - name: one-value
    why: Half the squared difference, and both gradients.
    rules: [euclidean_loss.forward, euclidean_loss.backward]
    layer: {type: EuclideanLoss}
    bottoms: [[[4]], [[1]]]

  - name: divisor-is-twice-the-batch
    why: EuclideanLoss divides by twice the batch size, not by the number of values.
    rules: [euclidean_loss.sum-over-item]
    layer: {type: EuclideanLoss}
    bottoms: [[[1, 2, 5]], [[0, 0, 0]]]
    expect: {tops: [15], bottom_diffs: [[[1, 2, 5]], [[-1, -2, -5]]]}

  - name: two-items
    why: The loss is averaged over the items.
    rules: [euclidean_loss.batch]
    layer: {type: EuclideanLoss}
    bottoms: [[[1], [5]], [[0], [2]]]

  - name: any-shape
    why: Only the first axis enters the divisor.
    rules: [euclidean_loss.sum-over-item]
    matrix: {shape: [[1, 7], [4, 3], [2, 3, 5], [3, 2, 4, 5], [1, 3, 1, 2]], std: [0.01, 1, 20]}
    layer: {type: EuclideanLoss}
    bottoms: [{shape: $shape, normal: {std: $std}}, {shape: $shape, normal: {std: $std}}]

  - name: vectors
    why: Each value of a vector is an item.
    rules: [euclidean_loss.batch]
    layer: {type: EuclideanLoss}
    bottoms: [{shape: [5], normal: {std: 1}}, {shape: [5], normal: {std: 1}}]

  - name: image
    why: A sum of some thousands of squares.
    rules: [euclidean_loss.sum-over-item]
    layer: {type: EuclideanLoss}
    bottoms: [{shape: [2, 3, 20, 24], normal: {std: 1}}, {shape: [2, 3, 20, 24], normal: {std: 1}}]

  - name: nearly-equal
    why: Expanding the square would cancel.
    rules: [euclidean_loss.sum-over-item]
    layer: {type: EuclideanLoss}
    bottoms: [[[1000.5, 2000.25]], [[1000, 2000]]]

  - name: equal
    why: Equal bottoms give 0 and gradient 0, with no root to differentiate.
    rules: [euclidean_loss.forward]
    layer: {type: EuclideanLoss}
    bottoms: [[[2]], [[2]]]

  - name: column-against-vector
    why: NumPy would make a matrix of these.
    rules: [euclidean_loss.no-broadcast]
    layer: {type: EuclideanLoss}
    bottoms: [[[1], [2]], [0, 5]]

  - name: other-shapes
    why: Only N and the count must agree.
    rules: [euclidean_loss.no-broadcast]
    matrix:
      s:
        - {id: flat, a: [2, 3, 2], b: [2, 6]}
        - {id: swapped, a: [2, 2, 3], b: [2, 3, 2]}
        - {id: padded, a: [3, 4], b: [3, 4, 1, 1]}
        - {id: crossed, a: [1, 3, 1], b: [1, 1, 3]}
    layer: {type: EuclideanLoss}
    bottoms: [{shape: $s.a, normal: {std: 1}}, {shape: $s.b, normal: {std: 1}}]

  - name: five-axes-second
    why: Forward accepts them in the second bottom. Backward aborts, so there is no gradient.
    rules: [euclidean_loss.no-broadcast]
    layer: {type: EuclideanLoss}
    bottoms: [{shape: [2, 4], normal: {std: 1}}, {shape: [2, 1, 2, 1, 2], normal: {std: 1}}]

  - name: loss-weight
    why: The weight scales the gradient and leaves the top alone.
    rules: [euclidean_loss.loss-weight]
    matrix: {weight: [0.25, -2, 0]}
    layer: {type: EuclideanLoss, loss_weight: $weight}
    bottoms: [[[4]], [[1]]]

  - name: top-diff
    why: The gradient follows the diff of the top.
    rules: [euclidean_loss.loss-weight]
    layer: {type: EuclideanLoss}
    bottoms: [[[4]], [[1]]]
    top_diffs: [3]

  - name: loss-param-is-not-read
    why: Neither the ignore label nor the normalization has an effect.
    rules: [euclidean_loss.no-loss-param]
    matrix: {mode: [NONE, FULL]}
    layer: {type: EuclideanLoss, loss_param: {ignore_label: 1, normalization: $mode}}
    bottoms: [[[4, 2]], [[1, 0]]]

  - name: non-finite
    why: The other value keeps its gradient.
    rules: [euclidean_loss.non-finite]
    matrix: {a: [inf, nan], b: [0, inf]}
    layer: {type: EuclideanLoss}
    bottoms: [[[$a, 1]], [[$b, 3]]]

  - name: other-batch
    why: The same count is not enough.
    rules: [euclidean_loss.same-batch]
    matrix: {shape: [[3, 2], [6], [1, 3]]}
    layer: {type: EuclideanLoss}
    bottoms: [{shape: [2, 3], normal: {std: 1}}, {shape: $shape, normal: {std: 1}}]
    expect: rejected

  - name: other-item-size
    why: Nothing broadcasts.
    rules: [euclidean_loss.item-size]
    matrix: {shape: [[2], [2, 1], [2, 4]]}
    layer: {type: EuclideanLoss}
    bottoms: [{shape: [2, 3], normal: {std: 1}}, {shape: $shape, normal: {std: 1}}]
    expect: rejected

  - name: five-axes
    why: Forward reads N from a blob of at most four axes.
    rules: [layer.four-axes]
    layer: {type: EuclideanLoss}
    bottoms:
      - {shape: [2, 1, 2, 1, 2], normal: {std: 1}}
      - {shape: [2, 1, 2, 1, 2], normal: {std: 1}}
    expect: rejected

  - name: scalars
    why: A scalar has no first axis.
    rules: [layer.axis-range]
    layer: {type: EuclideanLoss}
    bottoms: [1, 2]
    expect: rejected

  - name: one-bottom
    why: There is no default target.
    rules: [layer.blob-counts]
    layer: {type: EuclideanLoss}
    bottoms: [[[1]]]
    expect: rejected

  - name: loss-param-is-not-read-in-a-batch
    why: The loss is divided by the batch size, whatever the normalization says.
    rules: [euclidean_loss.no-loss-param]
    matrix: {mode: [NONE, FULL, VALID]}
    layer: {type: EuclideanLoss, loss_param: {ignore_label: 1, normalization: $mode}}
    bottoms: [[[4, 2], [3, 5]], [[1, 0], [2, 1]]]
