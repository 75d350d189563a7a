cases:
  - name: two-classes
    why: The plain formula and its gradient.
    rules: [softmax_with_loss.forward, softmax_with_loss.backward]
    layer: {type: SoftmaxWithLoss}
    bottoms: [[[1, 2]], [1]]

  - name: mean-of-two
    why: The loss and the gradient are divided by the number of positions.
    rules: [softmax_with_loss.forward, softmax_with_loss.backward]
    layer: {type: SoftmaxWithLoss}
    bottoms: [[[1, 2, 0], [0.5, -1, -2]], [1, 2]]

  - name: batches
    why: Batches of ordinary sizes, with repeated labels and scores of either sign.
    rules: [softmax_with_loss.forward, softmax_with_loss.backward]
    matrix:
      shape: [{id: 1x3, batch: 1, classes: 3}, {id: 3x3, batch: 3, classes: 3}, {id: 7x4, batch: 7, classes: 4},
              {id: 33x10, batch: 33, classes: 10}, {id: 2x37, batch: 2, classes: 37}]
      range: [{id: mixed, min: -4, max: 4}, {id: negative, min: -9, max: -1}, {id: unit, min: 0, max: 1}]
    layer: {type: SoftmaxWithLoss}
    bottoms:
      - {shape: [$shape.batch, $shape.classes], uniform: {min: $range.min, max: $range.max}}
      - {shape: [$shape.batch], choice: [1, 2]}

  - name: special-rows
    why: Equal scores, confident scores and scores that already sum to 1 get the same formula.
    rules: [softmax_with_loss.forward, softmax_with_loss.backward]
    matrix: {row: [[0, 0, 0], [2, 2, -1], [0.25, 0.25, 0.5], [0, 1, 0], [0, 8, 0], [8, 0, 0], [20, 21, 23]]}
    layer: {type: SoftmaxWithLoss}
    bottoms: [[$row], [1]]

  - name: settings-without-effect
    why: Neither the phase nor an engine that the CPU has changes the result.
    rules: [softmax_with_loss.forward, softmax_with_loss.backward]
    matrix: {phase: [TRAIN, TEST], engine: [DEFAULT, CAFFE]}
    phase: $phase
    layer: {type: SoftmaxWithLoss, loss_weight: [1], softmax_param: {engine: $engine, axis: 1}}
    bottoms: [{shape: [2, 3], normal: {}}, [1, 2]]

  - name: two-pixels
    why: The classes lie along axis 1, not along the last.
    rules: [softmax_with_loss.spatial]
    layer: {type: SoftmaxWithLoss}
    bottoms: [[[[0, 1], [2, 1.5]]], [[1, 1]]]

  - name: pixel-order
    why: Each label belongs to the pixel at the same row and column.
    rules: [softmax_with_loss.spatial]
    layer: {type: SoftmaxWithLoss}
    bottoms: [[[[[0, 1], [0.5, 0]], [[2, -1], [3, 1]], [[1, 2], [-2, 0]]]], [[[1, 2], [1, 1]]]]

  - name: images
    why: Every pixel has its own label, also where axes have size 1 or equal sizes.
    rules: [softmax_with_loss.spatial]
    matrix:
      in:
        - {id: 2x3x4, shape: [2, 3, 4], labels: [2, 4]}
        - {id: 3x3x3x3, shape: [3, 3, 3, 3], labels: [3, 3, 3]}
        - {id: 1x3x2x4, shape: [1, 3, 2, 4], labels: [1, 2, 4]}
        - {id: 2x3x4x2, shape: [2, 3, 4, 2], labels: [2, 4, 2]}
        - {id: 2x3x1x4, shape: [2, 3, 1, 4], labels: [2, 1, 4]}
        - {id: 4x3x1x1, shape: [4, 3, 1, 1], labels: [4, 1, 1]}
        - {id: 1x3x1x1, shape: [1, 3, 1, 1], labels: [1, 1, 1]}
      mode: [null, NONE]
    layer: {type: SoftmaxWithLoss, loss_param: {normalization: $mode}}
    bottoms: [{shape: $in.shape, normal: {}}, {shape: $in.labels, labels: {classes: 3}}]

  - name: columns
    why: With axis 0 each column is a position.
    rules: [softmax_with_loss.axis]
    layer: {type: SoftmaxWithLoss, softmax_param: {axis: 0}}
    bottoms: [[[0, 1], [2, 1.5]], [1, 1]]

  - name: last-axis
    why: Axis -1 is the last.
    rules: [softmax_with_loss.negative-axis]
    layer: {type: SoftmaxWithLoss, softmax_param: {axis: -1}}
    bottoms: [[[0, 1], [2, 1.5]], [1, 1]]

  - name: vector
    why: A vector has one label, so the first axes agree only if it has one class.
    rules: [softmax_with_loss.axis, softmax_with_loss.one-class]
    matrix: {axis: [0, -1]}
    layer: {type: SoftmaxWithLoss, softmax_param: {axis: $axis}}
    bottoms: [[2], [0]]

  - name: every-axis
    why: Any axis can hold the classes, under each normalization.
    rules: [softmax_with_loss.axis]
    matrix:
      in:
        - {id: 2x4x3@2, shape: [2, 4, 3], axis: 2, labels: [2, 4]}
        - {id: 3x3x3@2, shape: [3, 3, 3], axis: 2, labels: [3, 3]}
        - {id: 2x4x3x2@2, shape: [2, 4, 3, 2], axis: 2, labels: [2, 4, 2]}
        - {id: 2x2x4x3@3, shape: [2, 2, 4, 3], axis: 3, labels: [2, 2, 4]}
        - {id: 3x3x3x3@2, shape: [3, 3, 3, 3], axis: 2, labels: [3, 3, 3]}
        - {id: 3x3x3x3@3, shape: [3, 3, 3, 3], axis: 3, labels: [3, 3, 3]}
        - {id: 3x3@0, shape: [3, 3], axis: 0, labels: [3]}
        - {id: 3x3x2@0, shape: [3, 3, 2], axis: 0, labels: [3, 2]}
      mode: [null, FULL, BATCH_SIZE, NONE]
    layer: {type: SoftmaxWithLoss, softmax_param: {axis: $in.axis}, loss_param: {normalization: $mode}}
    bottoms: [{shape: $in.shape, normal: {}}, {shape: $in.labels, labels: {classes: 3}}]

  - name: every-negative-axis
    why: A negative axis counts from the end, for the batch size too.
    rules: [softmax_with_loss.negative-axis]
    matrix:
      in:
        - {id: 4x3@-1, shape: [4, 3], axis: -1, labels: [4]}
        - {id: 3x3@-2, shape: [3, 3], axis: -2, labels: [3]}
        - {id: 2x4x3@-1, shape: [2, 4, 3], axis: -1, labels: [2, 4]}
        - {id: 2x3x4@-2, shape: [2, 3, 4], axis: -2, labels: [2, 4]}
        - {id: 3x3x2@-3, shape: [3, 3, 2], axis: -3, labels: [3, 2]}
        - {id: 2x2x4x3@-1, shape: [2, 2, 4, 3], axis: -1, labels: [2, 2, 4]}
        - {id: 2x4x3x2@-2, shape: [2, 4, 3, 2], axis: -2, labels: [2, 4, 2]}
        - {id: 2x3x2x4@-3, shape: [2, 3, 2, 4], axis: -3, labels: [2, 2, 4]}
        - {id: 3x3x2x2@-4, shape: [3, 3, 2, 2], axis: -4, labels: [3, 2, 2]}
      mode: [null, BATCH_SIZE]
    layer: {type: SoftmaxWithLoss, softmax_param: {axis: $in.axis}, loss_param: {normalization: $mode}}
    bottoms: [{shape: $in.shape, normal: {}}, {shape: $in.labels, labels: {classes: 3}}]

  - name: five-and-six-axes
    why: Any of five or six axes can hold the classes.
    rules: [softmax_with_loss.many-axes]
    matrix:
      in:
        - {id: 2x3x2x2x2@1, shape: [2, 3, 2, 2, 2], axis: 1, labels: [2, 2, 2, 2]}
        - {id: 3x3x2x1x2@0, shape: [3, 3, 2, 1, 2], axis: 0, labels: [3, 2, 1, 2]}
        - {id: 2x2x3x2x2@2, shape: [2, 2, 3, 2, 2], axis: 2, labels: [2, 2, 2, 2]}
        - {id: 2x2x2x3x2@3, shape: [2, 2, 2, 3, 2], axis: 3, labels: [2, 2, 2, 2]}
        - {id: 2x2x2x2x3@4, shape: [2, 2, 2, 2, 3], axis: 4, labels: [2, 2, 2, 2]}
        - {id: 2x2x2x2x3@-1, shape: [2, 2, 2, 2, 3], axis: -1, labels: [2, 2, 2, 2]}
        - {id: 2x3x2x2x2@-4, shape: [2, 3, 2, 2, 2], axis: -4, labels: [2, 2, 2, 2]}
        - {id: 2x3x2x1x2x2@1, shape: [2, 3, 2, 1, 2, 2], axis: 1, labels: [2, 2, 1, 2, 2]}
        - {id: 3x3x1x2x1x2@0, shape: [3, 3, 1, 2, 1, 2], axis: 0, labels: [3, 1, 2, 1, 2]}
        - {id: 2x2x3x1x2x2@2, shape: [2, 2, 3, 1, 2, 2], axis: 2, labels: [2, 2, 1, 2, 2]}
        - {id: 2x1x2x3x2x2@3, shape: [2, 1, 2, 3, 2, 2], axis: 3, labels: [2, 1, 2, 2, 2]}
        - {id: 2x2x1x2x3x2@4, shape: [2, 2, 1, 2, 3, 2], axis: 4, labels: [2, 2, 1, 2, 2]}
        - {id: 2x2x2x1x2x3@5, shape: [2, 2, 2, 1, 2, 3], axis: 5, labels: [2, 2, 2, 1, 2]}
        - {id: 2x1x2x3x2x2@-3, shape: [2, 1, 2, 3, 2, 2], axis: -3, labels: [2, 1, 2, 2, 2]}
    layer: {type: SoftmaxWithLoss, softmax_param: {axis: $in.axis}}
    bottoms: [{shape: $in.shape, normal: {}}, {shape: $in.labels, labels: {classes: 3}}]

  - name: column-of-labels
    why: Labels of shape (N, 1) do not broadcast against N rows.
    rules: [softmax_with_loss.label-shape]
    layer: {type: SoftmaxWithLoss}
    bottoms: [[[1, 3, 2], [1, 2, 4]], [[1], [2]]]

  - name: label-shapes
    why: After the first axis only the number of labels matters.
    rules: [softmax_with_loss.label-shape]
    matrix: {labels: [[2, 6], [2, 1, 2, 3], [2, 2, 3, 1], [2, 3, 2], [2, 6, 1, 1]]}
    layer: {type: SoftmaxWithLoss}
    bottoms: [{shape: [2, 3, 2, 3], normal: {}}, {shape: $labels, labels: {classes: 3}}]

  - name: label-shapes-of-a-batch
    why: Data layers and global pooling give these shapes.
    rules: [softmax_with_loss.label-shape]
    matrix:
      in:
        - {id: flat-scores, shape: [4, 3], labels: [4, 1, 1, 1]}
        - {id: flat-labels, shape: [4, 3, 1, 1], labels: [4]}
        - {id: four-axes, shape: [4, 3, 1, 1], labels: [4, 1, 1, 1]}
    layer: {type: SoftmaxWithLoss}
    bottoms: [{shape: $in.shape, normal: {}}, {shape: $in.labels, labels: {classes: 3}}]

  - name: one-class
    why: A lone score has probability 1, whatever its value.
    rules: [softmax_with_loss.one-class]
    layer: {type: SoftmaxWithLoss}
    bottoms: [[[0.3], [-2]], [0, 0]]

  - name: many-classes
    why: Each label is too large for int8, uint8, float16, int16 or uint16.
    rules: [softmax_with_loss.many-classes]
    matrix:
      in: [{id: 200, label: 199}, {id: 300, label: 257}, {id: 1000, label: 999}, {id: 2100, label: 2049},
           {id: 70001, label: 65537}]
    layer: {type: SoftmaxWithLoss}
    bottoms: [{shape: [1, $in.id], normal: {}}, [$in.label]]

  - name: many-classes-in-a-batch
    why: Offsets into the scores pass 65,535.
    rules: [softmax_with_loss.many-classes]
    matrix: {in: [{id: batch, shape: [70, 1000], labels: [70]}, {id: images, shape: [2, 1000, 3], labels: [2, 3]}]}
    layer: {type: SoftmaxWithLoss}
    bottoms: [{shape: $in.shape, normal: {}}, {shape: $in.labels, labels: {classes: 1000}}]

  - name: many-positions
    why: The counts pass the limits of 8-bit and 16-bit numbers, and fill no whole number of blocks.
    rules: [softmax_with_loss.many-positions]
    matrix: {batch: [129, 301, 1031, 4099, 66001]}
    layer: {type: SoftmaxWithLoss}
    bottoms: [{shape: [$batch, 2], normal: {}}, {shape: [$batch], labels: {classes: 2}}]

  - name: segmentation
    why: Twenty-one classes with a void label, under each normalization.
    rules: [softmax_with_loss.many-positions, softmax_with_loss.ignore-label]
    matrix: {mode: [VALID, FULL, BATCH_SIZE, NONE]}
    layer: {type: SoftmaxWithLoss, loss_param: {ignore_label: 255, normalization: $mode}}
    bottoms:
      - {shape: [2, 21, 11, 13], normal: {std: 3}}
      - {shape: [2, 11, 13], labels: {classes: 21, ignore: 255, share: 0.2}}

  - name: tiny-gradients
    why: Averaged over more than 100,000 pixels, every gradient is below 1e-5.
    rules: [softmax_with_loss.many-positions, softmax_with_loss.valid]
    layer: {type: SoftmaxWithLoss, loss_param: {ignore_label: 255}}
    bottoms:
      - {shape: [2, 3, 241, 251], normal: {}}
      - {shape: [2, 241, 251], labels: {classes: 3, ignore: 255, share: 0.1}}

  - name: large-sum
    why: The undivided loss of a large image is beyond the range of float16.
    rules: [softmax_with_loss.many-positions, softmax_with_loss.none]
    layer: {type: SoftmaxWithLoss, loss_param: {normalization: NONE}}
    bottoms: [{shape: [1, 2, 257, 301], normal: {}}, {shape: [1, 257, 301], labels: {classes: 2}}]

  - name: wrong-label-count
    why: Too many labels and one-hot labels are refused.
    rules: [softmax_with_loss.label-count]
    matrix: {labels: [[[1, 0, 1], [0, 1, 1]], [[0, 1], [1, 0]]]}
    layer: {type: SoftmaxWithLoss}
    bottoms: [[[1, 2], [4, 3]], $labels]
    expect: rejected

  - name: one-label-per-image
    why: An image needs a label for each pixel.
    rules: [softmax_with_loss.label-count]
    matrix: {labels: [[2], [2, 1, 2], [2, 3, 3]]}
    layer: {type: SoftmaxWithLoss}
    bottoms: [{shape: [2, 3, 2, 2], normal: {}}, {shape: $labels, fill: 1}]
    expect: rejected

  - name: labels-in-a-row
    why: The count is right, but the first axes differ.
    rules: [softmax_with_loss.label-batch]
    layer: {type: SoftmaxWithLoss}
    bottoms: [[[1, 2], [4, 3]], [[1, 0]]]
    expect: rejected

  - name: flat-labels
    why: Accuracy takes these labels, but a loss needs the batch size first.
    rules: [softmax_with_loss.label-batch]
    matrix: {labels: [[8], [4, 2], [1, 2, 2, 2]]}
    layer: {type: SoftmaxWithLoss}
    bottoms: [{shape: [2, 3, 2, 2], normal: {}}, {shape: $labels, fill: 1}]
    expect: rejected

  - name: classes-first
    why: With axis 0 the labels must still start with the size of that axis.
    rules: [softmax_with_loss.label-batch]
    matrix: {in: [{id: matrix, shape: [3, 2], labels: [2]}, {id: vector, shape: [3], labels: [1]}]}
    layer: {type: SoftmaxWithLoss, softmax_param: {axis: 0}}
    bottoms: [{shape: $in.shape, normal: {}}, {shape: $in.labels, fill: 1}]
    expect: rejected

  - name: axis-out-of-range
    why: An axis is neither wrapped nor clamped.
    rules: [layer.axis-range]
    matrix: {axis: [2, 3, -3]}
    layer: {type: SoftmaxWithLoss, softmax_param: {axis: $axis}}
    bottoms: [[[1, 2], [4, 3]], [1, 0]]
    expect: rejected

  - name: vector-without-an-axis
    why: A vector has no axis 1.
    rules: [layer.axis-range]
    layer: {type: SoftmaxWithLoss}
    bottoms: [[1, 2], [0, 0]]
    expect: rejected

  - name: two-weighted-tops
    why: Giving a loss_weight to each of the two tops aborts, because the inner Softmax inherits both weights.
    rules: [softmax_with_loss.second-top]
    layer: {type: SoftmaxWithLoss, loss_weight: [1, 0]}
    tops: 2
    bottoms: [[[1, 2]], [0]]
    expect: rejected

  - name: two-plain-tops
    why: Leaving the weights out does not help, because Caffe adds one default weight for the two tops.
    rules: [softmax_with_loss.second-top]
    layer: {type: SoftmaxWithLoss}
    tops: 2
    bottoms: [[[1, 2]], [0]]
    expect: rejected

  - name: two-tops-with-one-weight
    why: One weight is too few for two tops.
    rules: [softmax_with_loss.second-top]
    layer: {type: SoftmaxWithLoss, loss_weight: [1]}
    tops: 2
    bottoms: [[[1, 2]], [0]]
    expect: rejected

  - name: two-weights-for-one-top
    why: There is one loss_weight per top.
    rules: [layer.list-lengths]
    layer: {type: SoftmaxWithLoss, loss_weight: [1, 0]}
    bottoms: [[[1, 2]], [0]]
    expect: rejected

  - name: cudnn
    why: The engine chooses an implementation. A port may refuse it, but must not answer differently.
    rules: [softmax_with_loss.forward]
    layer: {type: SoftmaxWithLoss, softmax_param: {engine: CUDNN}}
    bottoms: [[[1, 2]], [0]]

  - name: wrong-number-of-bottoms
    why: The layer takes scores and labels, and no weights for the positions.
    rules: [layer.blob-counts]
    matrix: {bottoms: [{id: 1, list: [[[1, 2]]]}, {id: 3, list: [[[1, 2]], [1], [1]]}]}
    layer: {type: SoftmaxWithLoss}
    bottoms: $bottoms.list
    expect: rejected
