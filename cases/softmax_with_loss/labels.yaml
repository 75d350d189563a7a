cases:
  - name: ignored-label
    why: The ignored position adds nothing and has gradient 0.
    rules: [softmax_with_loss.ignore-label]
    matrix: {ignore: [2, 255, 256, 65535, 1000000], mode: [null, NONE]}
    layer: {type: SoftmaxWithLoss, loss_param: {ignore_label: $ignore, normalization: $mode}}
    bottoms: [[[1, 2], [0, 3]], [1, $ignore]]

  - name: ignore-label-unused
    why: An ignore_label that no label has changes nothing.
    rules: [softmax_with_loss.forward, softmax_with_loss.backward]
    matrix: {ignore: [0, -1, 255]}
    layer: {type: SoftmaxWithLoss, loss_param: {ignore_label: $ignore}}
    bottoms: [[[1, 3, 2], [3, 1, 2]], [1, 2]]

  - name: ignore-any-value
    why: 0, a real class and negative values can all be ignored.
    rules: [softmax_with_loss.ignore-any-value]
    matrix: {ignore: [0, 2, -1, -100]}
    layer: {type: SoftmaxWithLoss, loss_param: {ignore_label: $ignore}}
    bottoms: [[[1, 3, 2], [0, -1, 2]], [1, $ignore]]

  - name: ignoring-among-many-classes
    why: Labels above the ignored one count, and -1 is not 255 or the last class.
    rules: [softmax_with_loss.ignore-any-value, softmax_with_loss.many-classes]
    matrix: {ignore: [255, -1, 0]}
    layer: {type: SoftmaxWithLoss, loss_param: {ignore_label: $ignore}}
    bottoms: [{shape: [5, 300], normal: {}}, [0, 255, 256, 299, $ignore]]

  - name: zero-counts
    why: An unset ignore_label reads as 0 but ignores nothing.
    rules: [softmax_with_loss.nothing-ignored]
    layer: {type: SoftmaxWithLoss}
    bottoms: [[[1, 2]], [0]]

  - name: 255-counts
    why: 255 is a class like any other.
    rules: [softmax_with_loss.nothing-ignored, softmax_with_loss.many-classes]
    layer: {type: SoftmaxWithLoss}
    bottoms: [{shape: [2, 256], normal: {}}, [255, 7]]

  - name: all-ignored
    why: The divisor is never below one, so a batch of only ignored labels has zero loss and zero gradient.
    rules: [softmax_with_loss.all-ignored]
    layer: {type: SoftmaxWithLoss, loss_param: {ignore_label: 9}}
    bottoms: [[[0.5, -0.5]], [9]]
    expect: {tops: [0.0], bottom_diffs: [[[0, 0]], null]}

  - name: all-pixels-ignored
    why: Under every normalization, nothing counted gives 0.
    rules: [softmax_with_loss.all-ignored]
    matrix: {ignore: [0, -1, 255], mode: [VALID, FULL, BATCH_SIZE, NONE]}
    layer: {type: SoftmaxWithLoss, loss_param: {ignore_label: $ignore, normalization: $mode}}
    bottoms: [{shape: [2, 3, 2], normal: {}}, {shape: [2, 2], fill: $ignore}]

  - name: ignored-non-finite
    why: Whatever an ignored position holds stays out of the loss and the gradient.
    rules: [softmax_with_loss.ignored-non-finite]
    matrix: {row: [[.nan, 1], [1, .nan], [.inf, 1], [-.inf, 1], [-.inf, -.inf]]}
    layer: {type: SoftmaxWithLoss, loss_param: {ignore_label: 255}}
    bottoms: [[[1, 2], $row], [1, 255]]

  - name: ignored-nan-pixel
    why: A NaN in an ignored pixel stays out of its neighbours too.
    rules: [softmax_with_loss.ignored-non-finite]
    matrix: {ignore: [0, 255]}
    layer: {type: SoftmaxWithLoss, loss_param: {ignore_label: $ignore, normalization: FULL}}
    bottoms: [[[[0, .nan, 1], [2, 1, 0]]], [[1, $ignore, 1]]]

  - name: fractional-label
    why: 1.5 and 1.9 are class 1, not class 2 or a mixture.
    rules: [softmax_with_loss.label-truncation]
    matrix: {label: [1.2, 1.5, 1.9, 1.9999999]}
    layer: {type: SoftmaxWithLoss}
    bottoms: [[[1, 3, 2]], [$label]]

  - name: negative-fraction
    why: -0.9 is class 0, not -1.
    rules: [softmax_with_loss.label-truncation]
    matrix: {ignore: [null, -1]}
    layer: {type: SoftmaxWithLoss, loss_param: {ignore_label: $ignore}}
    bottoms: [[[3, 1, 2]], [-0.9]]

  - name: fraction-is-ignored
    why: A label is truncated before it is compared with ignore_label.
    rules: [softmax_with_loss.label-truncation, softmax_with_loss.ignore-label]
    matrix:
      in: [{id: 255.5, ignore: 255}, {id: 0.7, ignore: 0}, {id: -0.7, ignore: 0}, {id: -1.5, ignore: -1}]
    layer: {type: SoftmaxWithLoss, loss_param: {ignore_label: $in.ignore}}
    bottoms: [[[1, 3, 2], [0, -1, 2]], [1, $in.id]]
