rules:
  - id: detection_output.forward
    level: core
    says: >-
      The top is (1, 1, rows, 7), with (image, label, score, xmin, ymin, xmax, ymax) in each row. Class 0 is left out.
      By default each corner is the prior's plus its variance times the offset. Boxes are not clipped. With
      share_location and a background_label_id of -1, the CPU code aborts and the GPU code runs.
    fix: Decode with the variances from the second half of the priors, and neither clip the boxes nor pad the rows.
    source: src/caffe/layers/detection_output_layer.cpp
  - id: detection_output.center-size
    level: core
    says: >-
      With CENTER_SIZE, the centre moves by variance * offset * the prior's side, and each side is multiplied by
      exp(variance * offset).
    fix: Read the offsets as (x, y, width, height), each with its own variance.
    source: src/caffe/util/bbox_util.cpp
  - id: detection_output.corner-size
    level: core
    says: With CORNER_SIZE, each corner moves by variance * offset * the prior's side.
    fix: Multiply by the prior's width for x and by its height for y.
    source: src/caffe/util/bbox_util.cpp
  - id: detection_output.variance-in-target
    level: core
    says: With variance_encoded_in_target, the variances are not applied.
    fix: Decode as if each variance were 1.
    source: src/caffe/util/bbox_util.cpp
  - id: detection_output.background
    level: core
    says: The class background_label_id is left out, and the others keep their numbers.
    fix: Skip that class, whichever it is, and none if there is no such class.
    source: src/caffe/layers/detection_output_layer.cpp
  - id: detection_output.own-boxes
    level: core
    says: Without share_location, the offsets are (prior, class, 4), and each class has its own boxes.
    fix: Decode each class's offsets, counting the background's.
    source: src/caffe/util/bbox_util.cpp
  - id: detection_output.confidence-threshold
    level: core
    says: Only scores above confidence_threshold count. Without one, all do.
    fix: Filter the scores before suppression, and have no default threshold.
    source: src/caffe/util/bbox_util.cpp
  - id: detection_output.on-the-threshold
    level: edge
    says: A score that equals confidence_threshold is dropped.
    fix: Compare with >, and not with >=.
    source: src/caffe/util/bbox_util.cpp
  - id: detection_output.non-finite-scores
    level: edge
    says: A score of NaN or minus infinity never passes, even without a threshold, and takes no place under top_k.
    fix: Drop such scores before sorting.
    source: src/caffe/util/bbox_util.cpp
  - id: detection_output.suppression
    level: core
    says: >-
      Within each class, boxes are visited by falling score. One is dropped if its intersection over union with a kept
      one exceeds nms_threshold, 0.3 by default. No 1 is added to the sides.
    fix: Suppress greedily, for each image and class on its own, on the unclipped boxes.
    source: src/caffe/util/bbox_util.cpp
  - id: detection_output.inverted-boxes
    level: edge
    says: A box whose maximum is below its minimum overlaps nothing, and is given as it is.
    fix: Do not turn such a box around, as ONNX's NonMaxSuppression does.
    source: src/caffe/util/bbox_util.cpp
  - id: detection_output.top-k
    level: core
    says: Only each class's top_k best scores enter suppression.
    fix: Cut the candidates before suppression, and not the survivors after it.
    source: src/caffe/util/bbox_util.cpp
  - id: detection_output.eta
    level: core
    says: While the overlap threshold is above 0.5, each box that is kept multiplies it by eta.
    fix: Start each class at nms_threshold, and compare a box with all kept ones under the current threshold.
    source: src/caffe/util/bbox_util.cpp
  - id: detection_output.keep-top-k
    level: core
    says: >-
      Each image keeps its keep_top_k best rows over all classes. Which of equal scores stay is left to the C++
      library's sort.
    fix: Cut after suppression, for each image on its own.
    source: src/caffe/layers/detection_output_layer.cpp
  - id: detection_output.order
    level: core
    says: The rows are ordered by image, then by label, then by falling score, also after keep_top_k.
    fix: Group the rows by label again instead of leaving them sorted by score.
    source: src/caffe/layers/detection_output_layer.cpp
  - id: detection_output.nothing-found
    level: core
    says: >-
      If the whole batch has no detection, each image gets one row of its index and six times -1. Otherwise an image
      without a detection has no row.
    fix: Return those rows instead of an empty top or zeros.
    source: src/caffe/layers/detection_output_layer.cpp
  - id: detection_output.prior-count
    level: edge
    says: Offsets or scores that do not fit the number of priors, or each other in the batch size, are rejected.
    fix: Raise unless each image has 4 offsets for each box and one score for each prior and class.
    source: src/caffe/layers/detection_output_layer.cpp
  - id: detection_output.settings
    level: edge
    says: There must be num_classes, nms_threshold must not be negative, and eta must be above 0 and at most 1.
    fix: Raise on such settings.
    source: src/caffe/layers/detection_output_layer.cpp
  - id: detection_output.empty-prior
    level: edge
    says: With CENTER_SIZE or CORNER_SIZE, the CPU code rejects a prior without a positive width and height.
    fix: Check the priors.
    source: src/caffe/util/bbox_util.cpp
