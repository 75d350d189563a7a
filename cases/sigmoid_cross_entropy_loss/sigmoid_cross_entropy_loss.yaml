cases:
  - name: one-logit
    why: Both signs of the logit, with both targets.
    rules: [sigmoid_cross_entropy_loss.forward, sigmoid_cross_entropy_loss.backward]
    matrix: {x: [-1.5, 0.5], target: [0, 1]}
    layer: {type: SigmoidCrossEntropyLoss}
    bottoms: [[[$x]], [[$target]]]

  - name: divided-by-the-batch
    why: Six losses are divided by 3.
    rules: [sigmoid_cross_entropy_loss.default-divisor]
    layer: {type: SigmoidCrossEntropyLoss}
    bottoms: [[[0.5, -1], [2, -3], [1, 0.25]], [[1, 0], [0, 1], [1, 1]]]

  - name: any-shape
    why: Only the first axis enters the divisor.
    rules: [sigmoid_cross_entropy_loss.default-divisor]
    matrix: {shape: [[5], [1, 6], [2, 3, 4], [2, 1, 4, 5], [2, 2, 1, 3, 2], [2, 1, 24, 30]]}
    layer: {type: SigmoidCrossEntropyLoss}
    bottoms: [{shape: $shape, normal: {std: 2}}, {shape: $shape, labels: {classes: 2}}]

  - name: each-mode
    why: A present VALID differs from an absent one.
    rules: [sigmoid_cross_entropy_loss.normalization]
    matrix: {mode: [VALID, FULL, BATCH_SIZE, NONE]}
    layer: {type: SigmoidCrossEntropyLoss, loss_param: {normalization: $mode}}
    bottoms: [[[0.5, -1], [2, -3], [1, 0.25]], [[1, 0], [0, 1], [1, 1]]]

  - name: older-flag
    why: True divides by 6, and false by 3.
    rules: [sigmoid_cross_entropy_loss.normalize]
    matrix: {flag: [true, false]}
    layer: {type: SigmoidCrossEntropyLoss, loss_param: {normalize: $flag}}
    bottoms: [[[0.5, -1], [2, -3], [1, 0.25]], [[1, 0], [0, 1], [1, 1]]]

  - name: normalization-wins
    why: The newer field decides.
    rules: [sigmoid_cross_entropy_loss.normalization]
    matrix: {mode: [VALID, NONE], flag: [true, false]}
    layer: {type: SigmoidCrossEntropyLoss, loss_param: {normalization: $mode, normalize: $flag}}
    bottoms: [[[0.5, -1], [2, -3], [1, 0.25]], [[1, 0], [0, 1], [1, 1]]]

  - name: one-ignored
    why: The second value does not count.
    rules: [sigmoid_cross_entropy_loss.ignore-label]
    layer: {type: SigmoidCrossEntropyLoss, loss_param: {ignore_label: 255}}
    bottoms: [[[0.5, -1]], [[1, 255]]]

  - name: edge-map
    why: Every divisor, with some targets ignored.
    rules: [sigmoid_cross_entropy_loss.ignore-label]
    matrix: {mode: [null, VALID, FULL, BATCH_SIZE, NONE], ignore: [0, -1, 255]}
    layer: {type: SigmoidCrossEntropyLoss, loss_param: {ignore_label: $ignore, normalization: $mode}}
    bottoms:
      - {shape: [2, 1, 4, 5], normal: {std: 2}}
      - {shape: [2, 1, 4, 5], labels: {classes: 2, ignore: $ignore, share: 0.3}}

  - name: ignored-fraction
    why: 0.7 and -0.7 truncate to the ignore label.
    rules: [sigmoid_cross_entropy_loss.ignore-truncation]
    layer: {type: SigmoidCrossEntropyLoss, loss_param: {ignore_label: 0}}
    bottoms: [[[0.5, -1, 2]], [[1, 0.7, -0.7]]]

  - name: all-ignored
    why: The loss is 0, not NaN.
    rules: [sigmoid_cross_entropy_loss.all-ignored]
    layer: {type: SigmoidCrossEntropyLoss, loss_param: {ignore_label: 1, normalization: VALID}}
    bottoms: [[[0.5]], [[1]]]

  - name: ignored-non-finite
    why: The ignored logit is never read.
    rules: [sigmoid_cross_entropy_loss.ignored-non-finite]
    matrix: {x: [nan, inf]}
    layer: {type: SigmoidCrossEntropyLoss, loss_param: {ignore_label: -1}}
    bottoms: [[[0.5, $x]], [[1, -1]]]

  - name: soft-target
    why: The target is a probability.
    rules: [sigmoid_cross_entropy_loss.soft-targets]
    layer: {type: SigmoidCrossEntropyLoss}
    bottoms: [[[2]], [[0.25]]]

  - name: soft-targets
    why: Without an ignore label, no fraction is dropped.
    rules: [sigmoid_cross_entropy_loss.soft-targets]
    layer: {type: SigmoidCrossEntropyLoss}
    bottoms: [{shape: [3, 8], normal: {std: 2}}, {shape: [3, 8], uniform: {min: 0, max: 1}}]

  - name: target-out-of-range
    why: Nothing is ignored or clamped by default.
    rules: [sigmoid_cross_entropy_loss.any-target]
    matrix: {target: [-1, 2, 255]}
    layer: {type: SigmoidCrossEntropyLoss}
    bottoms: [[[0.5]], [[$target]]]

  - name: column-against-vector
    why: NumPy would make a matrix of these.
    rules: [sigmoid_cross_entropy_loss.target-shape]
    layer: {type: SigmoidCrossEntropyLoss}
    bottoms: [[[0.5], [-2]], [0, 1]]

  - name: other-shapes
    why: Only N and the count must agree.
    rules: [sigmoid_cross_entropy_loss.target-shape]
    matrix: {shape: [[2, 6], [2, 3, 2], [2, 1, 2, 3]]}
    layer: {type: SigmoidCrossEntropyLoss}
    bottoms: [{shape: [2, 2, 3], normal: {std: 2}}, {shape: $shape, labels: {classes: 2}}]

  - name: large-logit
    why: The loss keeps growing where the sigmoid has rounded to 0 or 1.
    rules: [sigmoid_cross_entropy_loss.large-logits]
    matrix: {s: [{id: 20, a: 20, b: 0}, {id: 200, a: 200, b: 0}, {id: -30, a: -30, b: 1}, {id: -200, a: -200, b: 1}]}
    layer: {type: SigmoidCrossEntropyLoss}
    bottoms: [[[$s.a]], [[$s.b]]]

  - name: large-logits
    why: Right and wrong answers of high confidence.
    rules: [sigmoid_cross_entropy_loss.large-logits]
    layer: {type: SigmoidCrossEntropyLoss}
    bottoms: [{shape: [3, 8], normal: {std: 40}}, {shape: [3, 8], labels: {classes: 2}}]

  - name: zero-logit
    why: The loss is smooth at 0.
    rules: [sigmoid_cross_entropy_loss.zero-logit]
    matrix: {target: [0, 1]}
    layer: {type: SigmoidCrossEntropyLoss}
    bottoms: [[[0]], [[$target]]]

  - name: loss-weight
    why: The weight scales the gradient and leaves the top alone.
    rules: [sigmoid_cross_entropy_loss.loss-weight]
    matrix: {weight: [0.25, -2, 0]}
    layer: {type: SigmoidCrossEntropyLoss, loss_weight: $weight}
    bottoms: [[[0.5]], [[1]]]

  - name: top-diff
    why: The gradient follows the diff of the top.
    rules: [sigmoid_cross_entropy_loss.loss-weight]
    layer: {type: SigmoidCrossEntropyLoss}
    bottoms: [[[0.5]], [[1]]]
    top_diffs: [3]

  - name: non-finite
    why: The loss is NaN even where the answer is right.
    rules: [sigmoid_cross_entropy_loss.non-finite]
    matrix: {x: [inf, -inf, nan], target: [0, 1]}
    layer: {type: SigmoidCrossEntropyLoss}
    bottoms: [[[$x]], [[$target]]]

  - name: other-batch
    why: The same count is not enough.
    rules: [sigmoid_cross_entropy_loss.same-batch]
    matrix: {shape: [[6], [2, 3]]}
    layer: {type: SigmoidCrossEntropyLoss}
    bottoms: [[[0.5, -1], [2, -3], [1, 0.25]], {shape: $shape, fill: 1}]
    expect: rejected

  - name: class-indices
    why: One label per item is not expanded.
    rules: [sigmoid_cross_entropy_loss.target-count]
    layer: {type: SigmoidCrossEntropyLoss}
    bottoms: [[[0.5, -1], [2, -3], [1, 0.25]], [0, 1, 1]]
    expect: rejected

  - name: scalars
    why: A scalar has no first axis.
    rules: [layer.axis-range]
    layer: {type: SigmoidCrossEntropyLoss}
    bottoms: [1, 0]
    expect: rejected
