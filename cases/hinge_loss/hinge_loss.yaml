cases:
  - name: three-classes
    why: One score is beyond its margin, and two are inside.
    rules: [hinge_loss.forward, hinge_loss.backward]
    layer: {type: HingeLoss}
    bottoms: [[[0.5, 0.25, -2]], [1]]

  - name: zeros
    why: Every class costs 1, the label's too.
    rules: [hinge_loss.forward]
    layer: {type: HingeLoss}
    bottoms: [[[0, 0, 0]], [2]]

  - name: satisfied
    why: Scores beyond their margins cost nothing.
    rules: [hinge_loss.forward]
    layer: {type: HingeLoss}
    bottoms: [[[-2, 3]], [1]]

  - name: squared
    why: The hinges are squared.
    rules: [hinge_loss.l2]
    layer: {type: HingeLoss, hinge_loss_param: {norm: L2}}
    bottoms: [[[0.5, 0.25, -2]], [1]]

  - name: two-items
    why: The loss is averaged over the items.
    rules: [hinge_loss.batch]
    layer: {type: HingeLoss}
    bottoms: [[[0.5, 2], [0.25, -3]], [0, 1]]

  - name: classifier
    why: Both norms at several sizes.
    rules: [hinge_loss.batch]
    matrix: {n: [2, 7], classes: [2, 5, 40], norm: [L1, L2]}
    layer: {type: HingeLoss, hinge_loss_param: {norm: $norm}}
    bottoms:
      - {shape: [$n, $classes], normal: {std: 2}}
      - {shape: [$n], labels: {classes: $classes}}

  - name: grid
    why: Label 3 is the last of four values.
    rules: [hinge_loss.flattened]
    layer: {type: HingeLoss}
    bottoms: [[[[0.5, 2], [-3, 0.25]]], [3]]

  - name: on-the-margin
    why: Scores of exactly 1 and -1 get no gradient.
    rules: [hinge_loss.on-the-margin]
    layer: {type: HingeLoss}
    bottoms: [[[1, -1, 0.5]], [0]]

  - name: whole-scores
    why: Many scores lie on a margin.
    rules: [hinge_loss.batch]
    matrix: {norm: [L1, L2]}
    layer: {type: HingeLoss, hinge_loss_param: {norm: $norm}}
    bottoms: [{shape: [4, 5], choice: [-2, -1, 0, 1, 2]}, {shape: [4], labels: {classes: 5}}]

  - name: one-class
    why: The only score is the label's.
    rules: [hinge_loss.one-class]
    layer: {type: HingeLoss}
    bottoms: [[[0.25]], [0]]

  - name: vector
    why: Each value of a vector is an item with one class.
    rules: [hinge_loss.one-class]
    matrix: {norm: [L1, L2]}
    layer: {type: HingeLoss, hinge_loss_param: {norm: $norm}}
    bottoms: [[0.25, -2, 3], [0, 0, 0]]

  - name: extra-labels
    why: The labels are 0 and 2, not the first of each row.
    rules: [hinge_loss.extra-labels]
    layer: {type: HingeLoss}
    bottoms: [[[0.5, 2, 0], [0.25, -3, 0.5]], [[0, 2], [1, 1]]]

  - name: non-finite
    why: NaN drops out, and an infinity counts on the wrong side of its margin.
    rules: [hinge_loss.non-finite]
    matrix: {x: [nan, inf, -inf], label: [0, 1], norm: [L1, L2]}
    layer: {type: HingeLoss, hinge_loss_param: {norm: $norm}}
    bottoms: [[[$x, 0.5]], [$label]]

  - name: any-shape
    why: The label indexes the flattened item.
    rules: [hinge_loss.flattened]
    matrix: {shape: [[3, 2, 6], [3, 2, 3, 2], [3, 12, 1, 1], [3, 1, 1, 12]], norm: [L1, L2]}
    layer: {type: HingeLoss, hinge_loss_param: {norm: $norm}}
    bottoms: [{shape: $shape, normal: {std: 2}}, {shape: [3], labels: {classes: 12}}]

  - name: labels-with-axes
    why: Trailing axes of 1 change nothing.
    rules: [hinge_loss.label-shape]
    matrix: {shape: [[3, 1], [3, 1, 1], [3, 1, 1, 1]]}
    layer: {type: HingeLoss}
    bottoms: [{shape: [3, 4], normal: {std: 2}}, {shape: $shape, labels: {classes: 4}}]

  - name: fractional-label
    why: The fraction is cut off.
    rules: [hinge_loss.label-truncation]
    matrix: {label: [1.9, 0.5, -0.9]}
    layer: {type: HingeLoss}
    bottoms: [[[0.5, 0.25, -2]], [$label]]

  - name: loss-weight
    why: The weight scales the gradient and leaves the top alone.
    rules: [hinge_loss.loss-weight]
    matrix: {weight: [0.25, -2, 0]}
    layer: {type: HingeLoss, loss_weight: $weight}
    bottoms: [[[0.5, 0.25, -2]], [1]]

  - name: top-diff
    why: The gradient follows the diff of the top.
    rules: [hinge_loss.loss-weight]
    layer: {type: HingeLoss}
    bottoms: [[[0.5, 0.25, -2]], [1]]
    top_diffs: [3]

  - name: loss-param-is-not-read
    why: Neither the ignore label nor the normalization has an effect.
    rules: [hinge_loss.no-loss-param]
    matrix: {mode: [NONE, FULL]}
    layer: {type: HingeLoss, loss_param: {ignore_label: 1, normalization: $mode}}
    bottoms: [[[0.5, 0.25, -2]], [1]]

  - name: other-batch
    why: The labels need the first axis of the scores.
    rules: [hinge_loss.same-batch]
    matrix: {shape: [[1], [3], [1, 2]]}
    layer: {type: HingeLoss}
    bottoms: [{shape: [2, 3], normal: {std: 2}}, {shape: $shape, fill: 0}]
    expect: rejected

  - name: five-axes
    why: Forward reads N from a blob of at most four axes.
    rules: [layer.four-axes]
    layer: {type: HingeLoss}
    bottoms: [{shape: [1, 2, 1, 1, 1], normal: {std: 2}}, [0]]
    expect: rejected

  - name: scalar-label
    why: A scalar has no first axis.
    rules: [layer.axis-range]
    layer: {type: HingeLoss}
    bottoms: [[[0.5, 0.25, -2]], 0]
    expect: rejected

  - name: loss-param-is-not-read-in-a-batch
    why: The loss is divided by the batch size, whatever the normalization says.
    rules: [hinge_loss.no-loss-param]
    matrix: {mode: [NONE, FULL, VALID]}
    layer: {type: HingeLoss, loss_param: {ignore_label: 1, normalization: $mode}}
    bottoms: [[[0.5, 0.25, -2], [0.75, -0.5, 0.5]], [1, 0]]
