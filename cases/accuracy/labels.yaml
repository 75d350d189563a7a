cases:
  - name: ignored-label
    why: An ignored label leaves the denominator instead of counting as a miss.
    rules: [accuracy.ignore-label]
    layer: {type: Accuracy, accuracy_param: {ignore_label: 7}}
    bottoms: [[[0.2, 0.8], [0.6, 0.4]], [1, 7]]
    expect: {tops: [1.0]}

  - name: ignored-is-no-hit
    why: An ignored label is no hit, whichever class wins there.
    rules: [accuracy.ignore-label]
    matrix: {ignore: [2, 255, 256, 65535, 1000000]}
    layer: {type: Accuracy, accuracy_param: {ignore_label: $ignore}}
    bottoms: [[[1, 2], [2, 1], [2, 1], [1, 2]], [1, 1, $ignore, $ignore]]

  - name: unevenly-ignored
    why: The images have 3, 1 and 0 labels that count, and are pooled rather than averaged.
    rules: [accuracy.ignore-label, accuracy.spatial]
    matrix: {last: [[255, 255, 255], [1, 255, 255]]}
    layer: {type: Accuracy, accuracy_param: {ignore_label: 255}}
    bottoms:
      - [[[1, 1, 1], [2, 2, 2]], [[2, 2, 2], [1, 1, 1]], [[2, 2, 2], [1, 1, 1]]]
      - [[1, 1, 1], [1, 255, 255], $last]

  - name: ignore-label-unused
    why: An ignore_label that no label has changes nothing.
    rules: [accuracy.forward]
    matrix: {ignore: [0, -1, 255]}
    layer: {type: Accuracy, accuracy_param: {ignore_label: $ignore}}
    bottoms: [[[1, 3, 2], [3, 1, 2], [1, 2, 3]], [1, 1, 2]]

  - name: ignore-any-value
    why: 0, a real class and negative values can all be ignored.
    rules: [accuracy.ignore-any-value]
    matrix: {ignore: [0, 2, -1, -100]}
    layer: {type: Accuracy, accuracy_param: {ignore_label: $ignore}}
    bottoms: [[[1, 3, 2], [1, 3, 2]], [1, $ignore]]

  - name: ignored-class-competes
    why: Where the ignored class has the best score, another label is a miss and still counts.
    rules: [accuracy.ignore-any-value]
    matrix: {ignore: [0, 2]}
    layer: {type: Accuracy, accuracy_param: {ignore_label: $ignore}}
    bottoms: [[[3, 2, 1], [1, 2, 3], [1, 3, 2], [3, 1, 2]], [1, 1, 1, $ignore]]

  - name: ignoring
    why: Each kind of ignore_label with each top and top_k.
    rules: [$ignore.rule]
    matrix:
      ignore:
        - {id: 0, rule: accuracy.ignore-any-value}
        - {id: 2, rule: accuracy.ignore-any-value}
        - {id: -1, rule: accuracy.ignore-any-value}
        - {id: 255, rule: accuracy.ignore-label}
      in: [{id: batch, shape: [40, 4], labels: [40]}, {id: images, shape: [3, 4, 3, 5], labels: [3, 3, 5]}]
      k: [1, 2]
      tops: [1, 2]
    layer: {type: Accuracy, accuracy_param: {ignore_label: $ignore.id, top_k: $k}}
    tops: $tops
    bottoms:
      - {shape: $in.shape, uniform: {min: 0.1, max: 5}}
      - {shape: $in.labels, labels: {classes: 4, ignore: $ignore.id, share: 0.3}}

  - name: ignoring-under-full-top-k
    why: When every class is in the top k, an ignored label is still no hit.
    rules: [accuracy.ignore-label, accuracy.top-k]
    layer: {type: Accuracy, accuracy_param: {ignore_label: 255, top_k: 2}}
    tops: 2
    bottoms: [[[2, 1], [2, 1]], [1, 255]]

  - name: ignoring-among-many-classes
    why: Labels above the ignored one count, and -1 is not 255 or the last class.
    rules: [accuracy.ignore-any-value, accuracy.many-classes]
    matrix: {ignore: [255, -1, 0]}
    layer: {type: Accuracy, accuracy_param: {ignore_label: $ignore, top_k: 150}}
    bottoms:
      - {shape: [40, 300], uniform: {min: 0.1, max: 5}}
      - {shape: [40], choice: [0, 254, 255, 256, 299, $ignore]}

  - name: zero-counts
    why: An unset ignore_label reads as 0 but ignores nothing.
    rules: [accuracy.nothing-ignored]
    layer: {type: Accuracy}
    bottoms: [[[1, 2], [1, 2]], [0, 1]]

  - name: 255-counts
    why: 255 is a class like any other.
    rules: [accuracy.nothing-ignored, accuracy.many-classes]
    layer: {type: Accuracy, accuracy_param: {top_k: 128}}
    bottoms:
      - {shape: [31, 256], uniform: {min: 0.1, max: 5}}
      - {shape: [31], choice: [255, 255, 7]}

  - name: loss-param-is-not-read
    why: The ignore_label of loss_param means nothing to Accuracy.
    rules: [accuracy.nothing-ignored]
    layer: {type: Accuracy, loss_param: {ignore_label: 0}}
    bottoms: [[[1, 2], [1, 2]], [0, 1]]

  - name: all-ignored
    why: When every label is ignored Caffe 1.0 divides zero by zero, while master returns zero.
    rules: [accuracy.all-ignored]
    revision: "1.0"
    layer: {type: Accuracy, accuracy_param: {ignore_label: 7}}
    bottoms: [[[0.2, 0.8]], [7]]
    expect: {tops: [.nan]}

  - name: all-pixels-ignored
    why: With nothing counted, the second top is 0 in both revisions.
    rules: [accuracy.all-ignored]
    matrix: {ignore: [0, -1, 255], tops: [1, 2]}
    layer: {type: Accuracy, accuracy_param: {ignore_label: $ignore}}
    tops: $tops
    bottoms: [{shape: [2, 3, 2], normal: {}}, {shape: [2, 2], fill: $ignore}]

  - name: ignored-non-finite
    why: The scores of an ignored position are never read.
    rules: [accuracy.non-finite, accuracy.ignore-label]
    matrix: {score: [.nan, .inf]}
    layer: {type: Accuracy, accuracy_param: {ignore_label: 255}}
    bottoms: [[[1, 2], [$score, 1]], [1, 255]]

  - name: fractional-label
    why: 1.5 and 1.9 are class 1.
    rules: [accuracy.label-truncation]
    matrix: {label: [1.2, 1.5, 1.9, 1.9999999]}
    layer: {type: Accuracy}
    bottoms: [[[1, 3, 2]], [$label]]

  - name: negative-fraction
    why: -0.9 is class 0, not -1.
    rules: [accuracy.label-truncation]
    matrix: {ignore: [null, -1]}
    layer: {type: Accuracy, accuracy_param: {ignore_label: $ignore}}
    bottoms: [[[3, 1, 2], [3, 1, 2]], [-0.9, 1]]

  - name: fraction-is-ignored
    why: A label is truncated before it is compared with ignore_label.
    rules: [accuracy.label-truncation, accuracy.ignore-label]
    matrix:
      in: [{id: 255.5, ignore: 255}, {id: 0.7, ignore: 0}, {id: -0.7, ignore: 0}, {id: -1.5, ignore: -1}]
    layer: {type: Accuracy, accuracy_param: {ignore_label: $in.ignore}}
    bottoms: [[[1, 3, 2], [1, 3, 2]], [1, $in.id]]

  - name: fractions-per-class
    why: The second top counts by the truncated label.
    rules: [accuracy.label-truncation, accuracy.per-class]
    layer: {type: Accuracy}
    tops: 2
    bottoms: [{shape: [40, 3], uniform: {min: 0.1, max: 5}}, {shape: [40], uniform: {min: -0.9, max: 2.99}}]

  - name: recall
    why: Class 0 has a recall of 1/2 but a precision of 1, and the first top is not the mean of the second.
    rules: [accuracy.per-class]
    layer: {type: Accuracy}
    tops: 2
    bottoms: [[[2, 1], [1, 2], [1, 2]], [0, 0, 1]]

  - name: per-class
    why: The second top follows top_k, on batches and on images.
    rules: [accuracy.per-class]
    matrix:
      in: [{id: batch, shape: [50, 5], labels: [50]}, {id: images, shape: [2, 5, 4, 6], labels: [2, 4, 6]}]
      k: [1, 2, 4, 5]
    layer: {type: Accuracy, accuracy_param: {top_k: $k}}
    tops: 2
    bottoms:
      - {shape: $in.shape, uniform: {min: 0.1, max: 5}}
      - {shape: $in.labels, labels: {classes: 5}}

  - name: absent-class
    why: Classes before and after the only label have 0, not NaN or 1.
    rules: [accuracy.absent-class]
    matrix: {scores: [[1, 3, 2], [1, 2, 3]]}
    layer: {type: Accuracy}
    tops: 2
    bottoms: [[$scores], [1]]
