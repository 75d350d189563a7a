cases:
  - name: valid
    why: By default the divisor is the number of labels that count, here 2 of 3.
    rules: [softmax_with_loss.valid]
    matrix: {mode: [null, VALID]}
    layer: {type: SoftmaxWithLoss, loss_param: {ignore_label: 255, normalization: $mode}}
    bottoms: [[[1, 2], [0, 3], [2, 0]], [1, 255, 1]]

  - name: unevenly-ignored
    why: The images have 3, 1 and 0 labels that count, and are pooled rather than averaged.
    rules: [softmax_with_loss.valid]
    matrix: {last: [[255, 255, 255], [1, 255, 255]]}
    layer: {type: SoftmaxWithLoss, loss_param: {ignore_label: 255}}
    bottoms: [{shape: [3, 2, 3], normal: {}}, [[1, 1, 1], [1, 255, 255], $last]]

  - name: full
    why: FULL counts the ignored position too.
    rules: [softmax_with_loss.full]
    layer: {type: SoftmaxWithLoss, loss_param: {ignore_label: 255, normalization: FULL}}
    bottoms: [[[1, 2], [0, 3]], [1, 255]]

  - name: batch-size
    why: BATCH_SIZE divides four pixels by two images.
    rules: [softmax_with_loss.batch-size]
    layer: {type: SoftmaxWithLoss, loss_param: {normalization: BATCH_SIZE}}
    bottoms: [[[[0, 1], [2, 1.5]], [[1, 0], [0, 3]]], [[1, 1], [1, 1]]]

  - name: batch-is-outer
    why: With the classes on axis 2, one sequence of two steps is a batch of 2.
    rules: [softmax_with_loss.batch-is-outer]
    layer: {type: SoftmaxWithLoss, softmax_param: {axis: 2}, loss_param: {normalization: BATCH_SIZE}}
    bottoms: [[[[0, 1], [2, 1.5]]], [[1, 1]]]

  - name: none
    why: NONE is the plain sum.
    rules: [softmax_with_loss.none]
    layer: {type: SoftmaxWithLoss, loss_param: {normalization: NONE}}
    bottoms: [[[1, 2], [0, 3]], [1, 1]]

  - name: modes
    why: Each normalization on batches and images, with nothing to ignore.
    rules: [softmax_with_loss.forward]
    matrix:
      mode: [VALID, FULL, BATCH_SIZE, NONE]
      in: &layouts
        - {id: batch, shape: [12, 4], labels: [12]}
        - {id: images, shape: [3, 4, 2, 3], labels: [3, 2, 3]}
    layer: {type: SoftmaxWithLoss, loss_param: {normalization: $mode}}
    bottoms: [{shape: $in.shape, normal: {}}, {shape: $in.labels, labels: {classes: 4}}]

  - name: modes-when-ignoring
    why: Each normalization with each kind of ignore_label.
    rules: [$ignore.rule]
    matrix:
      mode: [null, VALID, FULL, BATCH_SIZE, NONE]
      ignore:
        - {id: 0, rule: softmax_with_loss.ignore-any-value}
        - {id: 2, rule: softmax_with_loss.ignore-any-value}
        - {id: -1, rule: softmax_with_loss.ignore-any-value}
        - {id: 255, rule: softmax_with_loss.ignore-label}
      in: *layouts
    layer: {type: SoftmaxWithLoss, loss_param: {normalization: $mode, ignore_label: $ignore.id}}
    bottoms:
      - {shape: $in.shape, normal: {}}
      - {shape: $in.labels, labels: {classes: 4, ignore: $ignore.id, share: 0.4}}

  - name: modes-on-another-axis
    why: The four divisors differ from each other and from the first axis.
    rules: [softmax_with_loss.axis, softmax_with_loss.ignore-label]
    matrix: {mode: [VALID, FULL, BATCH_SIZE, NONE]}
    layer: {type: SoftmaxWithLoss, softmax_param: {axis: 2}, loss_param: {normalization: $mode, ignore_label: 255}}
    bottoms: [{shape: [2, 2, 3, 2], normal: {}}, [[[1, 255], [2, 0]], [[255, 255], [1, 1]]]]

  - name: modes-on-a-volume
    why: Every axis after the classes counts toward the positions.
    rules: [softmax_with_loss.many-axes, softmax_with_loss.ignore-label]
    matrix: {mode: [VALID, FULL, BATCH_SIZE, NONE], axis: [1, -2]}
    layer: {type: SoftmaxWithLoss, softmax_param: {axis: $axis}, loss_param: {normalization: $mode, ignore_label: -1}}
    bottoms:
      - {shape: [2, 2, 2, 2, 3], normal: {}}
      - {shape: [2, 2, 2, 3], labels: {classes: 2, ignore: -1, share: 0.3}}

  - name: normalize-false
    why: The older field's false means BATCH_SIZE, not NONE, FULL or VALID.
    rules: [softmax_with_loss.normalize]
    layer: {type: SoftmaxWithLoss, loss_param: {normalize: false}}
    bottoms: [[[[0, 1], [2, 1.5]], [[1, 0], [0, 3]]], [[1, 1], [1, 1]]]

  - name: normalize
    why: The older field selects VALID or BATCH_SIZE, whose divisors differ here from FULL's.
    rules: [softmax_with_loss.normalize]
    matrix: {normalize: [true, false], axis: [1, 2], ignore: [null, 0]}
    layer: {type: SoftmaxWithLoss, softmax_param: {axis: $axis}, loss_param: {normalize: $normalize, ignore_label: $ignore}}
    bottoms: [{shape: [2, 3, 3, 2], normal: {}}, [[[1, 0], [2, 1], [0, 2]], [[0, 0], [1, 1], [0, 2]]]]

  - name: explicit-default-wins
    why: VALID overrides normalize although it is the default value.
    rules: [softmax_with_loss.normalization-wins]
    layer: {type: SoftmaxWithLoss, loss_param: {normalize: false, normalization: VALID}}
    bottoms: [[[[0, 1], [2, 1.5]]], [[1, 1]]]

  - name: both-fields
    why: Whatever normalize says, normalization decides.
    rules: [softmax_with_loss.normalization-wins]
    matrix: {normalize: [true, false], mode: [VALID, FULL, BATCH_SIZE, NONE]}
    layer: {type: SoftmaxWithLoss, loss_param: {normalize: $normalize, normalization: $mode, ignore_label: 255}}
    bottoms: [{shape: [2, 3, 2], normal: {}}, [[1, 255], [2, 1]]]

  - name: loss-weight
    why: A loss_weight scales the gradient but not the value in the loss top.
    rules: [softmax_with_loss.loss-weight]
    layer: {type: SoftmaxWithLoss, loss_weight: [0.25]}
    bottoms: [[[1, 2]], [0]]
    expect: {tops: [1.3132616], bottom_diffs: [[[-0.18276465, 0.18276465]], null]}

  - name: loss-weights
    why: Any weight is a plain factor of the gradient, under each normalization.
    rules: [softmax_with_loss.loss-weight]
    matrix: {weight: [0, -2, 0.3, 1.0e-9, 100000], mode: [null, FULL, BATCH_SIZE, NONE]}
    layer: {type: SoftmaxWithLoss, loss_weight: [$weight], loss_param: {normalization: $mode}}
    bottoms: [{shape: [3, 3], normal: {}}, [1, 2, 1]]

  - name: top-diff
    why: The backward pass reads the top's diff, which the weight only initialises.
    rules: [softmax_with_loss.loss-weight]
    matrix: {weight: [null, 0.5]}
    layer: {type: SoftmaxWithLoss, loss_weight: $weight}
    bottoms: [[[1, 2]], [1]]
    top_diffs: [3]

  - name: weight-when-ignoring
    why: The weight scales the gradient of the pixels that count.
    rules: [softmax_with_loss.loss-weight, softmax_with_loss.ignore-label]
    layer: {type: SoftmaxWithLoss, loss_weight: [0.4], loss_param: {ignore_label: 255}}
    bottoms: [{shape: [2, 3, 2], normal: {}}, [[1, 255], [2, 1]]]
