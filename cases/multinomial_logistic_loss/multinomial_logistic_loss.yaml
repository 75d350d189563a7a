cases:
  - name: two-classes
    why: The logarithm of the label's probability, and its slope.
    rules: [multinomial_logistic_loss.forward, multinomial_logistic_loss.backward]
    matrix: {label: [0, 1]}
    layer: {type: MultinomialLogisticLoss}
    bottoms: [[[0.25, 0.75]], [$label]]

  - name: certain
    why: Probability 1 costs nothing, whatever the zeros beside it.
    rules: [multinomial_logistic_loss.forward]
    layer: {type: MultinomialLogisticLoss}
    bottoms: [[[0, 1, 0]], [1]]

  - name: two-items
    why: The loss is averaged over the items.
    rules: [multinomial_logistic_loss.batch]
    layer: {type: MultinomialLogisticLoss}
    bottoms: [[[0.25, 0.75], [0.5, 0.5]], [0, 1]]

  - name: classifier
    why: Several sizes.
    rules: [multinomial_logistic_loss.batch]
    matrix: {n: [2, 7, 30], classes: [1, 5, 20]}
    layer: {type: MultinomialLogisticLoss}
    bottoms:
      - {shape: [$n, $classes], uniform: {min: 0.01, max: 1}}
      - {shape: [$n], labels: {classes: $classes}}

  - name: not-a-distribution
    why: The value is used as it is.
    rules: [multinomial_logistic_loss.unnormalised]
    matrix: {p: [0.125, 3]}
    layer: {type: MultinomialLogisticLoss}
    bottoms: [[[$p, 0.25]], [0]]

  - name: grid
    why: Label 3 is the last of four values.
    rules: [multinomial_logistic_loss.flattened]
    layer: {type: MultinomialLogisticLoss}
    bottoms: [[[[0.125, 0.5], [0.125, 0.25]]], [3]]

  - name: vector
    why: Each value of a vector is an item with one class.
    rules: [multinomial_logistic_loss.flattened]
    layer: {type: MultinomialLogisticLoss}
    bottoms: [[0.25, 0.5], [0, 0]]

  - name: small
    why: Above 1e-20 nothing is clamped or added.
    rules: [multinomial_logistic_loss.floor]
    matrix: {p: [1e-6, 1e-10, 1e-19]}
    layer: {type: MultinomialLogisticLoss}
    bottoms: [[[$p, 1]], [0]]

  - name: below-the-floor
    why: Anything smaller costs 46.0517.
    rules: [multinomial_logistic_loss.floor]
    matrix: {p: [1e-30, -0.5]}
    layer: {type: MultinomialLogisticLoss}
    bottoms: [[[$p, 1]], [0]]

  - name: zero
    why: The gradient is -1e20.
    rules: [multinomial_logistic_loss.gradient-past-floor]
    layer: {type: MultinomialLogisticLoss}
    bottoms: [[[0, 1]], [0]]

  - name: non-finite
    why: Only the label's value is read.
    rules: [multinomial_logistic_loss.non-finite]
    matrix: {p: [nan, inf, -inf], label: [0, 1]}
    layer: {type: MultinomialLogisticLoss}
    bottoms: [[[$p, 0.5]], [$label]]

  - name: any-shape
    why: The label indexes the flattened item.
    rules: [multinomial_logistic_loss.flattened]
    matrix: {shape: [[3, 2, 6], [3, 2, 3, 2], [3, 12, 1, 1], [3, 1, 1, 12]]}
    layer: {type: MultinomialLogisticLoss}
    bottoms: [{shape: $shape, uniform: {min: 0.01, max: 1}}, {shape: [3], labels: {classes: 12}}]

  - name: labels-with-axes
    why: Trailing axes of 1 change nothing.
    rules: [multinomial_logistic_loss.label-shape]
    matrix: {shape: [[3, 1], [3, 1, 1], [3, 1, 1, 1]]}
    layer: {type: MultinomialLogisticLoss}
    bottoms: [{shape: [3, 4], uniform: {min: 0.01, max: 1}}, {shape: $shape, labels: {classes: 4}}]

  - name: fractional-label
    why: The fraction is cut off.
    rules: [multinomial_logistic_loss.label-truncation]
    matrix: {label: [1.9, 0.5, -0.9]}
    layer: {type: MultinomialLogisticLoss}
    bottoms: [[[0.125, 0.25, 0.625]], [$label]]

  - name: loss-weight
    why: The weight scales the gradient and leaves the top alone.
    rules: [multinomial_logistic_loss.loss-weight]
    matrix: {weight: [0.25, -2, 0]}
    layer: {type: MultinomialLogisticLoss, loss_weight: $weight}
    bottoms: [[[0.125, 0.25, 0.625]], [1]]

  - name: top-diff
    why: The gradient follows the diff of the top.
    rules: [multinomial_logistic_loss.loss-weight]
    layer: {type: MultinomialLogisticLoss}
    bottoms: [[[0.125, 0.25, 0.625]], [1]]
    top_diffs: [3]

  - name: loss-param-is-not-read
    why: Neither the ignore label nor the normalization has an effect.
    rules: [multinomial_logistic_loss.no-loss-param]
    matrix: {mode: [NONE, FULL]}
    layer: {type: MultinomialLogisticLoss, loss_param: {ignore_label: 1, normalization: $mode}}
    bottoms: [[[0.125, 0.25, 0.625]], [1]]

  - name: other-batch
    why: The labels need the first axis of the scores.
    rules: [multinomial_logistic_loss.same-batch]
    matrix: {shape: [[1], [3], [1, 2]]}
    layer: {type: MultinomialLogisticLoss}
    bottoms: [{shape: [2, 3], uniform: {min: 0.01, max: 1}}, {shape: $shape, fill: 0}]
    expect: rejected

  - name: five-axes
    why: Forward reads N from a blob of at most four axes.
    rules: [layer.four-axes]
    layer: {type: MultinomialLogisticLoss}
    bottoms: [{shape: [1, 2, 1, 1, 1], uniform: {min: 0.01, max: 1}}, [0]]
    expect: rejected

  - name: scalar-label
    why: A scalar has no first axis.
    rules: [layer.axis-range]
    layer: {type: MultinomialLogisticLoss}
    bottoms: [[[0.125, 0.25, 0.625]], 0]
    expect: rejected

  - name: labels-per-position
    why: There is no spatial form.
    rules: [multinomial_logistic_loss.label-count]
    matrix: {shape: [[1, 2], [1, 1, 2, 2], [1, 1, 1, 2]]}
    layer: {type: MultinomialLogisticLoss}
    bottoms: [{shape: [1, 2, 2, 2], uniform: {min: 0, max: 1}}, {shape: $shape, fill: 0}]
    expect: rejected

  - name: five-label-axes
    why: The labels are read as four axes too.
    rules: [layer.four-axes]
    layer: {type: MultinomialLogisticLoss}
    bottoms: [[[0.25, 0.75]], {shape: [1, 1, 1, 1, 1], fill: 0}]
    expect: rejected

  - name: loss-param-is-not-read-in-a-batch
    why: The loss is divided by the batch size, whatever the normalization says.
    rules: [multinomial_logistic_loss.no-loss-param]
    matrix: {mode: [NONE, FULL, VALID]}
    layer: {type: MultinomialLogisticLoss, loss_param: {ignore_label: 1, normalization: $mode}}
    bottoms: [[[0.125, 0.25, 0.625], [0.5, 0.25, 0.25]], [1, 0]]
