rules:
  - id: accuracy.forward
    level: core
    says: The top is a scalar from 0 to 1, the share of positions whose label has the highest score.
    fix: >-
      Divide the number of hits by the number of positions. Return a fraction with shape (), not a percentage or a
      count.
    source: src/caffe/layers/accuracy_layer.cpp
  - id: accuracy.ties
    level: core
    says: >-
      Among equal scores, Caffe 1.0 ranks the higher class index first, and master ranks every tied rival above the
      label.
    fix: >-
      Count the rivals ahead instead of calling argmax, topk or sort. In 1.0 they are those with score > own, or score
      == own and index > label; on master those with score >= own. A hit has fewer than top_k.
    source: src/caffe/layers/accuracy_layer.cpp
  - id: accuracy.top-k
    level: core
    says: >-
      A position is a hit if its label is among the top_k highest scores; top_k defaults to 1 and may equal the number
      of classes.
    fix: Read accuracy_param.top_k, and count a hit when fewer than top_k rivals rank ahead of the label.
    source: src/caffe/layers/accuracy_layer.cpp
  - id: accuracy.spatial
    level: core
    says: >-
      With more than two axes, every position along the others is classified on its own, with the classes on axis 1 by
      default.
    fix: >-
      Fold the scores to (outer, classes, inner) and the labels to (outer, inner). Move the class axis before any
      reshape to rows.
    source: src/caffe/layers/accuracy_layer.cpp
  - id: accuracy.axis
    level: core
    says: accuracy_param.axis picks the class axis, and the labels follow the remaining axes in order.
    fix: Fold the scores to (axes before, classes, axes after). Move the axis; do not swap it with another.
    source: src/caffe/layers/accuracy_layer.cpp
  - id: accuracy.negative-axis
    level: core
    says: A negative axis counts from the end of the scores' shape.
    fix: Add the rank of the scores to a negative axis before you slice the shape with it.
    source: src/caffe/layers/accuracy_layer.cpp
  - id: accuracy.many-axes
    level: core
    says: The scores may have more than four axes.
    fix: Fold the shape around the class axis instead of unpacking it as N, C, H, W.
    source: src/caffe/layers/accuracy_layer.cpp
  - id: accuracy.label-shape
    level: core
    says: The labels may have any shape that holds one value per position, such as (N, 1, H, W) or a flat list.
    fix: Reshape the labels to (outer, inner) before comparing, so that nothing broadcasts.
    source: src/caffe/layers/accuracy_layer.cpp
  - id: accuracy.ignore-label
    level: core
    says: >-
      A position whose label is ignore_label counts neither as a hit nor in the divisor, which is one count over the
      whole batch.
    fix: Mask those positions out of both sums, then divide once. Do not average the accuracies of the images.
    source: src/caffe/layers/accuracy_layer.cpp
  - id: accuracy.ignore-any-value
    level: core
    says: ignore_label may be 0, negative or a real class; that class still competes at the other positions.
    fix: Test HasField("ignore_label"), not the value's truth or sign, and mask only the labels that equal it.
    source: src/caffe/layers/accuracy_layer.cpp
  - id: accuracy.nothing-ignored
    level: core
    says: Without accuracy_param.ignore_label every label counts, 0 and 255 included.
    fix: Ignore nothing unless accuracy_param.HasField("ignore_label"); the unset field reads as 0.
    source: src/caffe/layers/accuracy_layer.cpp
  - id: accuracy.per-class
    level: core
    says: The optional second top holds, for each class, the share of the positions with that label that are hits.
    fix: >-
      Count hits and positions by label, under the same top_k and ignore_label, and divide. It is the recall, not the
      precision.
    source: src/caffe/layers/accuracy_layer.cpp
  - id: accuracy.absent-class
    level: core
    says: A class that no counted label names has 0 in the second top.
    fix: Size the counts by the number of classes and divide by max(count, 1).
    source: src/caffe/layers/accuracy_layer.cpp
  - id: accuracy.raw-scores
    level: core
    says: The float32 scores are compared as they are, however close, large or small.
    fix: >-
      Do not apply a softmax, a clamp, rounding, a tolerance or a cast to 16 bits first, and do not add anything to
      break ties.
    source: src/caffe/layers/accuracy_layer.cpp
  - id: accuracy.negative-scores
    level: core
    says: Scores of zero or below rank like any others.
    fix: Start a running maximum at the first score, and do not mask or pad scores with 0.
    source: src/caffe/layers/accuracy_layer.cpp
  - id: accuracy.many-classes
    level: core
    about_size: true
    says: Labels and class indices are 32-bit integers.
    fix: Keep them in int32 or int64; uint8 and bfloat16 fail above 256 classes, and float16 above 2,048.
    source: src/caffe/layers/accuracy_layer.cpp
  - id: accuracy.many-positions
    level: core
    about_size: true
    says: Every position of a large blob counts once.
    fix: Count in int32 or wider, and add up the counts of all chunks before you divide.
    source: src/caffe/layers/accuracy_layer.cpp
  - id: accuracy.label-truncation
    level: edge
    says: A label is truncated toward zero before it is compared with a class or with ignore_label.
    fix: Cast the labels to integers first; do not round or floor them.
    source: src/caffe/layers/accuracy_layer.cpp
  - id: accuracy.all-ignored
    level: edge
    says: When every label is ignored, the accuracy is NaN in Caffe 1.0 and 0 on master.
    fix: Divide by the bare count for 1.0, and by max(count, 1) for master.
    source: src/caffe/layers/accuracy_layer.cpp
  - id: accuracy.one-class
    level: edge
    says: A single score per position is one class, so label 0 always hits.
    fix: Do not treat one score as a binary prediction with a threshold.
    source: src/caffe/layers/accuracy_layer.cpp
  - id: accuracy.top-0
    level: edge
    says: A top_k of 0 is accepted, and no finite score is a hit.
    fix: Do not replace 0 with the default, and beware that the slice [-0:] is the whole list.
    source: src/caffe/layers/accuracy_layer.cpp
  - id: accuracy.non-finite
    level: edge
    says: >-
      Infinities rank as numbers and an ignored position may hold anything; on master a label whose score is NaN hits,
      and a NaN rival never ranks ahead.
    fix: Compare the scores directly, without subtracting them, replacing them or multiplying them by a mask.
    source: src/caffe/layers/accuracy_layer.cpp
  - id: accuracy.top-k-limit
    level: edge
    says: A top_k above the number of classes is rejected.
    fix: Raise instead of clamping top_k.
    source: src/caffe/layers/accuracy_layer.cpp
  - id: accuracy.label-count
    level: edge
    says: The number of labels must equal the number of positions.
    fix: Raise for any other count; do not broadcast, cut or read the labels as one-hot rows.
    source: src/caffe/layers/accuracy_layer.cpp
