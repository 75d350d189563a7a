cases:
  - name: two-classes
    why: Raw scores, and a symmetric H whose rows sum to 1.
    rules: [infogain_loss.forward, infogain_loss.backward]
    layer: {type: InfogainLoss}
    bottoms: [[[1, 2]], [1], [[0.75, 0.25], [0.25, 0.75]]]

  - name: identity
    why: With the identity this is SoftmaxWithLoss.
    rules: [infogain_loss.forward]
    layer: {type: InfogainLoss}
    bottoms: [[[0.5, -1, 2]], [1], [[1, 0, 0], [0, 1, 0], [0, 0, 1]]]

  - name: row-not-column
    why: H is not symmetric.
    rules: [infogain_loss.label-picks-row]
    layer: {type: InfogainLoss}
    bottoms: [[[1, 2]], [1], [[0.5, 0.5], [0.125, 0.875]]]

  - name: class-weights
    why: A diagonal H weights the classes, and does not change the divisor.
    rules: [infogain_loss.row-sums]
    layer: {type: InfogainLoss}
    bottoms: [[[1, 2]], [1], [[1, 0], [0, 3]]]

  - name: negative-gains
    why: H may have both signs.
    rules: [infogain_loss.row-sums]
    layer: {type: InfogainLoss}
    bottoms:
      - {shape: [4, 3], normal: {std: 2}}
      - {shape: [4], labels: {classes: 3}}
      - {shape: [3, 3], normal: {std: 1}}

  - name: matrix-shapes
    why: Only the count of H matters.
    rules: [infogain_loss.matrix-shape]
    matrix: {shape: [[4], [1, 1, 2, 2], [4, 1]]}
    layer: {type: InfogainLoss}
    bottoms: [[[1, 2]], [1], {shape: $shape, values: [0.75, 0.25, 0.25, 0.75]}]

  - name: source-is-not-opened
    why: The file does not exist, and is not needed.
    rules: [infogain_loss.bottom-wins]
    layer: {type: InfogainLoss, infogain_loss_param: {source: no-such-file.binaryproto}}
    bottoms: [[[1, 2]], [1], [[0.75, 0.25], [0.25, 0.75]]]

  - name: two-positions
    why: The classes lie along axis 1.
    rules: [infogain_loss.spatial]
    layer: {type: InfogainLoss}
    bottoms: [[[[0, 1], [2, 0.5]]], [[1, 1]], [[0.75, 0.25], [0.25, 0.75]]]

  - name: last-axis
    why: The classes lie along the last axis.
    rules: [infogain_loss.axis]
    layer: {type: InfogainLoss, infogain_loss_param: {axis: 2}}
    bottoms: [[[[1, 2]]], [[1]], [[0.75, 0.25], [0.25, 0.75]]]

  - name: every-axis
    why: BATCH_SIZE is the product of the axes before the class axis.
    rules: [infogain_loss.axis]
    matrix: {axis: [0, 2, 3, -1, -2], mode: [VALID, BATCH_SIZE]}
    layer: {type: InfogainLoss, infogain_loss_param: {axis: $axis}, loss_param: {normalization: $mode}}
    bottoms:
      - {shape: [3, 3, 3, 3], normal: {std: 2}}
      - {shape: [3, 3, 3], labels: {classes: 3}}
      - {shape: [3, 3], uniform: {min: 0, max: 2}}

  - name: softmax-axis-is-not-read
    why: The axis of softmax_param is overwritten.
    rules: [infogain_loss.spatial]
    layer: {type: InfogainLoss, softmax_param: {axis: 2}}
    bottoms:
      - {shape: [2, 3, 3], normal: {std: 2}}
      - {shape: [2, 3], labels: {classes: 3}}
      - {shape: [3, 3], uniform: {min: 0, max: 2}}

  - name: five-axes
    why: The rank is not limited to four.
    rules: [infogain_loss.spatial]
    layer: {type: InfogainLoss}
    bottoms:
      - {shape: [2, 3, 2, 1, 2], normal: {std: 2}}
      - {shape: [2, 2, 1, 2], labels: {classes: 3}}
      - {shape: [3, 3], uniform: {min: 0, max: 2}}

  - name: labels-with-axes
    why: Trailing axes of 1 change nothing.
    rules: [infogain_loss.label-shape]
    layer: {type: InfogainLoss}
    bottoms: [[[1, 2]], [[[[1]]]], [[0.75, 0.25], [0.25, 0.75]]]

  - name: fractional-label
    why: The fraction is cut off.
    rules: [infogain_loss.label-truncation]
    matrix: {label: [1.9, -0.9]}
    layer: {type: InfogainLoss}
    bottoms: [[[1, 2]], [$label], [[0.75, 0.25], [0.25, 0.75]]]

  - name: one-ignored
    why: The second item does not count.
    rules: [infogain_loss.ignore-label]
    layer: {type: InfogainLoss, loss_param: {ignore_label: 255}}
    bottoms: [[[1, 2], [3, 0]], [1, 255], [[0.75, 0.25], [0.25, 0.75]]]

  - name: label-0-counts
    why: Without the field, 0 is a class like any other.
    rules: [infogain_loss.nothing-ignored]
    layer: {type: InfogainLoss}
    bottoms: [[[1, 2]], [0], [[0.75, 0.25], [0.25, 0.75]]]

  - name: all-ignored
    why: The loss is 0, not NaN.
    rules: [infogain_loss.all-ignored]
    layer: {type: InfogainLoss, loss_param: {ignore_label: 1}}
    bottoms: [[[1, 2]], [1], [[0.75, 0.25], [0.25, 0.75]]]

  - name: ignored-nan
    why: The NaN is never read.
    rules: [infogain_loss.ignored-non-finite]
    layer: {type: InfogainLoss, loss_param: {ignore_label: -1}}
    bottoms: [[[1, 2], [nan, 0]], [1, -1], [[0.75, 0.25], [0.25, 0.75]]]

  - name: two-items
    why: The mean and the sum of two losses.
    rules: [infogain_loss.normalization]
    matrix: {mode: [null, NONE]}
    layer: {type: InfogainLoss, loss_param: {normalization: $mode}}
    bottoms: [[[1, 2], [3, 0]], [1, 1], [[0.75, 0.25], [0.25, 0.75]]]

  - name: segmentation
    why: Every divisor, with ignore labels inside and outside the classes.
    rules: [infogain_loss.normalization]
    matrix: {mode: [null, VALID, FULL, BATCH_SIZE, NONE], ignore: [null, 0, 255]}
    layer: {type: InfogainLoss, loss_param: {ignore_label: $ignore, normalization: $mode}}
    bottoms:
      - {shape: [2, 3, 2, 4], normal: {std: 2}}
      - {shape: [2, 1, 2, 4], labels: {classes: 3, ignore: $ignore, share: 0.3}}
      - {shape: [3, 3], uniform: {min: 0, max: 2}}

  - name: probabilities
    why: The second top holds the softmax, and its diff changes nothing.
    rules: [infogain_loss.probability-top]
    matrix: {weight: [0, 2]}
    layer: {type: InfogainLoss, loss_weight: [1, $weight]}
    bottoms: [[[1, 2]], [1], [[0.75, 0.25], [0.25, 0.75]]]
    tops: 2

  - name: probability-map
    why: The probabilities keep the shape of the scores, also where ignored.
    rules: [infogain_loss.probability-top]
    layer: {type: InfogainLoss, loss_weight: [2, 0], loss_param: {ignore_label: 9}}
    bottoms:
      - {shape: [2, 3, 4], normal: {std: 2}}
      - {shape: [2, 4], labels: {classes: 3, ignore: 9, share: 0.3}}
      - {shape: [3, 3], uniform: {min: 0, max: 2}}
    tops: 2

  - name: large-scores
    why: exp(100) is beyond float32.
    rules: [infogain_loss.large-scores]
    layer: {type: InfogainLoss}
    bottoms: [[[100, 101]], [1], [[0.75, 0.25], [0.25, 0.75]]]

  - name: small-probability
    why: Above 1e-20 nothing is clamped or added.
    rules: [infogain_loss.floor]
    layer: {type: InfogainLoss}
    bottoms: [[[-25, 0]], [1], [[0.75, 0.25], [0.25, 0.75]]]

  - name: below-the-floor
    why: The first class costs 46.0517, not 60.
    rules: [infogain_loss.floor]
    layer: {type: InfogainLoss}
    bottoms: [[[-60, 0]], [1], [[0.75, 0.25], [0.25, 0.75]]]

  - name: gradient-below-the-floor
    why: The floored class still has its gradient.
    rules: [infogain_loss.gradient-past-floor]
    layer: {type: InfogainLoss}
    bottoms: [[[0, -200]], [1], [[0.75, 0.25], [0.25, 0.75]]]

  - name: loss-weight
    why: The weight scales the gradient and leaves the top alone.
    rules: [infogain_loss.loss-weight]
    matrix: {weight: [0.25, -2, 0]}
    layer: {type: InfogainLoss, loss_weight: $weight}
    bottoms: [[[1, 2]], [1], [[0.75, 0.25], [0.25, 0.75]]]

  - name: top-diff
    why: The gradient follows the diff of the top.
    rules: [infogain_loss.loss-weight]
    layer: {type: InfogainLoss}
    bottoms: [[[1, 2]], [1], [[0.75, 0.25], [0.25, 0.75]]]
    top_diffs: [3]

  - name: non-finite
    why: Only -inf gives a finite loss.
    rules: [infogain_loss.non-finite]
    matrix: {x: [-inf, inf, nan]}
    layer: {type: InfogainLoss}
    bottoms: [[[$x, 1]], [1], [[0.75, 0.25], [0.25, 0.75]]]

  - name: flat-labels
    why: One label per position is not enough.
    rules: [infogain_loss.same-batch]
    layer: {type: InfogainLoss}
    bottoms:
      - {shape: [2, 2, 2], normal: {std: 1}}
      - {shape: [4], fill: 1}
      - [[0.75, 0.25], [0.25, 0.75]]
    expect: rejected

  - name: too-few-labels
    why: Each position needs a label.
    rules: [infogain_loss.label-count]
    layer: {type: InfogainLoss}
    bottoms:
      - {shape: [2, 2, 2], normal: {std: 1}}
      - {shape: [2], fill: 1}
      - [[0.75, 0.25], [0.25, 0.75]]
    expect: rejected

  - name: normalize
    why: The older field is refused.
    rules: [infogain_loss.normalize]
    matrix: {flag: [true, false]}
    layer: {type: InfogainLoss, loss_param: {normalize: $flag}}
    bottoms: [[[1, 2]], [1], [[0.75, 0.25], [0.25, 0.75]]]
    expect: rejected

  - name: no-matrix
    why: There is no default H.
    rules: [infogain_loss.matrix-required]
    layer: {type: InfogainLoss}
    bottoms: [[[1, 2]], [1]]
    expect: rejected

  - name: missing-source
    why: With two bottoms the file must exist.
    rules: [layer.source-file]
    layer: {type: InfogainLoss, infogain_loss_param: {source: no-such-file.binaryproto}}
    bottoms: [[[1, 2]], [1]]
    expect: rejected

  - name: wrong-matrix
    why: Two classes need four values.
    rules: [infogain_loss.matrix-size]
    matrix: {shape: [[2], [3, 3]]}
    layer: {type: InfogainLoss}
    bottoms: [[[1, 2]], [1], {shape: $shape, fill: 1}]
    expect: rejected

  - name: one-weight-for-two-tops
    why: The second top needs a loss weight of its own.
    rules: [layer.list-lengths]
    layer: {type: InfogainLoss}
    bottoms: [[[1, 2]], [1], [[0.75, 0.25], [0.25, 0.75]]]
    tops: 2
    expect: rejected

  - name: cudnn
    why: The engine chooses an implementation. A port may refuse it, but must not answer differently.
    rules: [infogain_loss.forward]
    layer: {type: InfogainLoss, softmax_param: {engine: CUDNN}}
    bottoms: [[[1, 2]], [1], [[0.75, 0.25], [0.25, 0.75]]]

  - name: no-such-axis
    why: A matrix has two axes.
    rules: [layer.axis-range]
    layer: {type: InfogainLoss, infogain_loss_param: {axis: 2}}
    bottoms: [[[1, 2]], [1], [[0.75, 0.25], [0.25, 0.75]]]
    expect: rejected
