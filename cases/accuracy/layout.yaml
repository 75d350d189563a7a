cases:
  - name: hit
    why: The label has the highest score.
    rules: [accuracy.forward]
    layer: {type: Accuracy}
    bottoms: [[[0.2, 0.8]], [1]]

  - name: miss
    why: The label does not have the highest score.
    rules: [accuracy.forward]
    layer: {type: Accuracy}
    bottoms: [[[0.8, 0.2]], [1]]

  - name: two-of-three
    why: The top is the share of hits, in either phase.
    rules: [accuracy.forward]
    matrix: {phase: [TEST, TRAIN]}
    phase: $phase
    layer: {type: Accuracy}
    bottoms: [[[0.1, 0.7, 0.2], [0.2, 0.3, 0.5], [0.6, 0.3, 0.1]], [1, 2, 1]]

  - name: one-of-seven
    why: Classes of unequal frequency are not balanced, and the share is not rounded.
    rules: [accuracy.forward]
    matrix: {labels: [[1, 1, 1, 1, 1, 1, 2], [2, 1, 1, 1, 1, 1, 1]]}
    layer: {type: Accuracy}
    bottoms: [[[1, 2, 3], [4, 2, 3], [5, 1, 3], [2, 1, 4], [3, 2, 1], [1, 3, 5], [3, 2, 4]], $labels]

  - name: batches
    why: Batches of ordinary sizes.
    rules: [accuracy.forward]
    matrix: {batch: [2, 9, 33, 100], classes: [2, 3, 10]}
    layer: {type: Accuracy}
    bottoms:
      - {shape: [$batch, $classes], uniform: {min: 0.1, max: 5}}
      - {shape: [$batch], labels: {classes: $classes}}

  - name: two-pixels
    why: The classes lie along axis 1, not along the last.
    rules: [accuracy.spatial]
    layer: {type: Accuracy}
    bottoms: [[[[2, 1], [3, 1.5]]], [[1, 1]]]

  - name: pixel-order
    why: Each label belongs to the pixel at the same place, so every one of these is a hit.
    rules: [accuracy.spatial]
    layer: {type: Accuracy}
    bottoms:
      - [[[[1, 1], [1, 1]], [[4, 2], [4, 4]], [[3, 3], [2, 3]]], [[[1, 1], [1, 1]], [[2, 2], [3, 2]], [[4, 3], [2, 5]]]]
      - [[[1, 2], [1, 1]], [[2, 2], [1, 2]]]

  - name: images
    why: Every pixel counts, also where axes have size 1 or equal sizes.
    rules: [accuracy.spatial]
    matrix:
      in:
        - {id: 4x3x7, shape: [4, 3, 7], labels: [4, 7]}
        - {id: 3x3x3x3, shape: [3, 3, 3, 3], labels: [3, 3, 3]}
        - {id: 1x3x5x6, shape: [1, 3, 5, 6], labels: [1, 5, 6]}
        - {id: 2x3x4x5, shape: [2, 3, 4, 5], labels: [2, 4, 5]}
        - {id: 3x3x1x9, shape: [3, 3, 1, 9], labels: [3, 1, 9]}
        - {id: 25x3x1x1, shape: [25, 3, 1, 1], labels: [25, 1, 1]}
      k: [null, 2]
    layer: {type: Accuracy, accuracy_param: {top_k: $k}}
    bottoms:
      - {shape: $in.shape, uniform: {min: 0.1, max: 5}}
      - {shape: $in.labels, labels: {classes: 3}}

  - name: columns
    why: With axis 0 each column is a position.
    rules: [accuracy.axis]
    layer: {type: Accuracy, accuracy_param: {axis: 0}}
    bottoms: [[[2, 1], [3, 1.5]], [1, 1]]

  - name: last-axis
    why: Axis -1 is the last.
    rules: [accuracy.negative-axis]
    layer: {type: Accuracy, accuracy_param: {axis: -1}}
    bottoms: [[[1, 2], [3, 4]], [1, 1]]

  - name: vector
    why: A vector of scores is one position, whose label is a scalar.
    rules: [accuracy.axis]
    matrix: {axis: [0, -1], label: [1, 2]}
    layer: {type: Accuracy, accuracy_param: {axis: $axis}}
    bottoms: [[1, 3, 2], $label]

  - name: every-axis
    why: Any axis can hold the classes, for either top and any top_k.
    rules: [accuracy.axis]
    matrix:
      in:
        - {id: 3x30@0, shape: [3, 30], axis: 0, labels: [30], classes: 3}
        - {id: 3x4x6@0, shape: [3, 4, 6], axis: 0, labels: [4, 6], classes: 3}
        - {id: 4x6x3@2, shape: [4, 6, 3], axis: 2, labels: [4, 6], classes: 3}
        - {id: 3x2x4x3@0, shape: [3, 2, 4, 3], axis: 0, labels: [2, 4, 3], classes: 3}
        - {id: 2x4x3x3@2, shape: [2, 4, 3, 3], axis: 2, labels: [2, 4, 3], classes: 3}
        - {id: 2x3x4x3@3, shape: [2, 3, 4, 3], axis: 3, labels: [2, 3, 4], classes: 3}
        - {id: 3x3x3x3@2, shape: [3, 3, 3, 3], axis: 2, labels: [3, 3, 3], classes: 3}
        - {id: 4x4x4@0, shape: [4, 4, 4], axis: 0, labels: [4, 4], classes: 4}
      k: [1, 2]
      tops: [1, 2]
    layer: {type: Accuracy, accuracy_param: {axis: $in.axis, top_k: $k}}
    tops: $tops
    bottoms:
      - {shape: $in.shape, uniform: {min: 0.1, max: 5}}
      - {shape: $in.labels, labels: {classes: $in.classes}}

  - name: every-negative-axis
    why: A negative axis counts from the end.
    rules: [accuracy.negative-axis]
    matrix:
      in:
        - {id: 24x3@-1, shape: [24, 3], axis: -1, labels: [24]}
        - {id: 3x24@-2, shape: [3, 24], axis: -2, labels: [24]}
        - {id: 4x6x3@-1, shape: [4, 6, 3], axis: -1, labels: [4, 6]}
        - {id: 4x3x6@-2, shape: [4, 3, 6], axis: -2, labels: [4, 6]}
        - {id: 3x4x6@-3, shape: [3, 4, 6], axis: -3, labels: [4, 6]}
        - {id: 2x3x4x3@-1, shape: [2, 3, 4, 3], axis: -1, labels: [2, 3, 4]}
        - {id: 2x4x3x3@-2, shape: [2, 4, 3, 3], axis: -2, labels: [2, 4, 3]}
        - {id: 2x3x4x3@-3, shape: [2, 3, 4, 3], axis: -3, labels: [2, 4, 3]}
        - {id: 3x2x3x4@-4, shape: [3, 2, 3, 4], axis: -4, labels: [2, 3, 4]}
      k: [1, 2]
    layer: {type: Accuracy, accuracy_param: {axis: $in.axis, top_k: $k}}
    bottoms:
      - {shape: $in.shape, uniform: {min: 0.1, max: 5}}
      - {shape: $in.labels, labels: {classes: 3}}

  - name: five-and-six-axes
    why: Any of five or six axes can hold the classes.
    rules: [accuracy.many-axes]
    matrix:
      in:
        - {id: 2x3x2x2x3@1, shape: [2, 3, 2, 2, 3], axis: 1, labels: [2, 2, 2, 3]}
        - {id: 3x2x2x2x3@0, shape: [3, 2, 2, 2, 3], axis: 0, labels: [2, 2, 2, 3]}
        - {id: 2x2x3x2x3@2, shape: [2, 2, 3, 2, 3], axis: 2, labels: [2, 2, 2, 3]}
        - {id: 2x2x2x3x3@3, shape: [2, 2, 2, 3, 3], axis: 3, labels: [2, 2, 2, 3]}
        - {id: 2x2x3x2x3@4, shape: [2, 2, 3, 2, 3], axis: 4, labels: [2, 2, 3, 2]}
        - {id: 2x2x3x2x3@-1, shape: [2, 2, 3, 2, 3], axis: -1, labels: [2, 2, 3, 2]}
        - {id: 3x2x2x2x3@-5, shape: [3, 2, 2, 2, 3], axis: -5, labels: [2, 2, 2, 3]}
        - {id: 2x3x2x2x2x2@1, shape: [2, 3, 2, 2, 2, 2], axis: 1, labels: [2, 2, 2, 2, 2]}
        - {id: 3x2x2x2x2x2@0, shape: [3, 2, 2, 2, 2, 2], axis: 0, labels: [2, 2, 2, 2, 2]}
        - {id: 2x2x3x2x2x2@2, shape: [2, 2, 3, 2, 2, 2], axis: 2, labels: [2, 2, 2, 2, 2]}
        - {id: 2x2x2x3x2x2@3, shape: [2, 2, 2, 3, 2, 2], axis: 3, labels: [2, 2, 2, 2, 2]}
        - {id: 2x2x2x2x3x2@4, shape: [2, 2, 2, 2, 3, 2], axis: 4, labels: [2, 2, 2, 2, 2]}
        - {id: 2x2x2x2x2x3@5, shape: [2, 2, 2, 2, 2, 3], axis: 5, labels: [2, 2, 2, 2, 2]}
        - {id: 2x2x2x3x2x2@-3, shape: [2, 2, 2, 3, 2, 2], axis: -3, labels: [2, 2, 2, 2, 2]}
    layer: {type: Accuracy, accuracy_param: {axis: $in.axis}}
    bottoms:
      - {shape: $in.shape, uniform: {min: 0.1, max: 5}}
      - {shape: $in.labels, labels: {classes: 3}}

  - name: column-of-labels
    why: Labels of shape (N, 1) do not broadcast against N predictions.
    rules: [accuracy.label-shape]
    layer: {type: Accuracy}
    bottoms: [[[1, 3, 2], [1, 2, 3]], [[1], [2]]]

  - name: label-shapes
    why: Only the number of labels matters, not even their first axis.
    rules: [accuracy.label-shape]
    matrix: {labels: [[24], [2, 12], [2, 1, 3, 4], [2, 3, 4, 1], [2, 4, 3], [24, 1], [1, 24], [4, 3, 2]]}
    layer: {type: Accuracy}
    bottoms:
      - {shape: [2, 3, 3, 4], uniform: {min: 0.1, max: 5}}
      - {shape: $labels, labels: {classes: 3}}

  - name: label-shapes-of-a-batch
    why: Data layers give labels of these shapes.
    rules: [accuracy.label-shape]
    matrix: {labels: [[20, 1], [20, 1, 1, 1], [1, 1, 1, 20]], scores: [[20, 3], [20, 3, 1, 1]]}
    layer: {type: Accuracy}
    bottoms:
      - {shape: $scores, uniform: {min: 0.1, max: 5}}
      - {shape: $labels, labels: {classes: 3}}

  - name: one-class
    why: A lone score wins whatever its value.
    rules: [accuracy.one-class]
    matrix: {score: [0.2, 0.9, -3]}
    layer: {type: Accuracy}
    bottoms: [[[$score]], [0]]

  - name: many-positions
    why: The counts pass the limits of 8-bit and 16-bit numbers, and fill no whole number of blocks.
    rules: [accuracy.many-positions]
    matrix:
      in:
        - {id: 301x2, shape: [301, 2], labels: [301]}
        - {id: 1031x2, shape: [1031, 2], labels: [1031]}
        - {id: 9001x2, shape: [9001, 2], labels: [9001]}
        - {id: 2x2x33x35, shape: [2, 2, 33, 35], labels: [2, 33, 35]}
      tops: [1, 2]
    layer: {type: Accuracy}
    tops: $tops
    bottoms:
      - {shape: $in.shape, uniform: {min: 0.1, max: 5}}
      - {shape: $in.labels, labels: {classes: 2}}

  - name: segmentation
    why: More than 65,536 positions are hits, and a single wrong one shows.
    rules: [accuracy.many-positions, accuracy.ignore-label]
    layer: {type: Accuracy, accuracy_param: {ignore_label: 255}}
    bottoms:
      - {shape: [2, 2, 271, 281], normal: {}}
      - {shape: [2, 271, 281], labels: {classes: 2, ignore: 255, share: 0.1}}

  - name: one-large-class
    why: More than 65,536 positions have the same label.
    rules: [accuracy.many-positions, accuracy.per-class]
    layer: {type: Accuracy}
    tops: 2
    bottoms: [{shape: [66001, 2], uniform: {}}, {shape: [66001], fill: 1}]

  - name: wrong-label-count
    why: Too few, too many and one-hot labels are all refused.
    rules: [accuracy.label-count]
    matrix: {labels: [[1], [1, 0, 1], [[0, 1], [1, 0]]]}
    layer: {type: Accuracy}
    bottoms: [[[1, 2], [4, 3]], $labels]
    expect: rejected

  - name: one-label-per-image
    why: An image needs a label for each pixel.
    rules: [accuracy.label-count]
    matrix: {labels: [[2], [2, 1, 2], [2, 3, 3]]}
    layer: {type: Accuracy}
    bottoms: [{shape: [2, 3, 2, 2], normal: {}}, {shape: $labels, fill: 1}]
    expect: rejected

  - name: axis-out-of-range
    why: An axis is neither wrapped nor clamped.
    rules: [layer.axis-range]
    matrix: {axis: [2, 3, -3]}
    layer: {type: Accuracy, accuracy_param: {axis: $axis}}
    bottoms: [[[1, 2], [4, 3]], [1, 0]]
    expect: rejected

  - name: vector-without-an-axis
    why: A vector has no axis 1.
    rules: [layer.axis-range]
    matrix: {labels: [[0], [0, 0]]}
    layer: {type: Accuracy}
    bottoms: [[1, 2], $labels]
    expect: rejected

  - name: three-tops
    why: Accuracy has one or two tops.
    rules: [layer.blob-counts]
    layer: {type: Accuracy}
    tops: 3
    bottoms: [[[1, 2]], [1]]
    expect: rejected

  - name: wrong-number-of-bottoms
    why: Accuracy takes scores and labels, and nothing else.
    rules: [layer.blob-counts]
    matrix: {bottoms: [{id: 1, list: [[[1, 2]]]}, {id: 3, list: [[[1, 2]], [1], [1]]}]}
    layer: {type: Accuracy}
    bottoms: $bottoms.list
    expect: rejected
