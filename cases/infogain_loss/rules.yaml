rules:
  - id: infogain_loss.forward
    level: core
    says: The layer applies a softmax, and the loss is -sum(H[label] * log(probability)).
    fix: Feed it raw scores, although Caffe's comments ask for probabilities.
    source: src/caffe/layers/infogain_loss_layer.cpp
  - id: infogain_loss.backward
    level: core
    check: backward
    says: The scores get probability * sum(H[label]) - H[label] over the divisor, and H gets no gradient.
    fix: Differentiate through the softmax, and treat H as a constant.
    source: src/caffe/layers/infogain_loss_layer.cpp
  - id: infogain_loss.label-picks-row
    level: core
    says: The label picks a row of H, and the columns are the predicted classes.
    fix: Index H[label, class]; do not transpose it.
    source: src/caffe/layers/infogain_loss_layer.cpp
  - id: infogain_loss.row-sums
    level: core
    says: A row of H need not sum to 1, and may be negative.
    fix: Do not normalise H, and keep the row's sum in the gradient.
    source: src/caffe/layers/infogain_loss_layer.cpp
  - id: infogain_loss.matrix-shape
    level: core
    says: H may have any shape that holds C * C values, such as (1, 1, C, C).
    fix: Reshape it to (C, C).
    source: src/caffe/layers/infogain_loss_layer.cpp
  - id: infogain_loss.bottom-wins
    level: edge
    says: With a third bottom, source is never opened.
    fix: Read the file only when there are two bottoms.
    source: src/caffe/layers/infogain_loss_layer.cpp
  - id: infogain_loss.spatial
    level: core
    says: With more than two axes every position has its own label, with the classes on axis 1 by default.
    fix: Fold the scores to (outer, classes, inner) and the labels to (outer, inner).
    source: src/caffe/layers/infogain_loss_layer.cpp
  - id: infogain_loss.axis
    level: core
    says: infogain_loss_param.axis picks the class axis, and may be negative.
    fix: Read the axis from infogain_loss_param; that of softmax_param is overwritten.
    source: src/caffe/layers/infogain_loss_layer.cpp
  - id: infogain_loss.label-shape
    level: core
    says: After their first axis the labels may have any shape that holds one value per position.
    fix: Reshape the labels to (outer, inner) first, so that nothing broadcasts.
    source: src/caffe/layers/infogain_loss_layer.cpp
  - id: infogain_loss.label-truncation
    level: edge
    says: A label truncates toward zero, so 1.9 is class 1 and -0.9 is class 0.
    fix: Cast the labels to integers; do not round or floor them.
    source: src/caffe/layers/infogain_loss_layer.cpp
  - id: infogain_loss.ignore-label
    level: core
    says: A position whose label is ignore_label adds nothing and gets gradient 0.
    fix: Mask those positions before you index H.
    source: src/caffe/layers/infogain_loss_layer.cpp
  - id: infogain_loss.nothing-ignored
    level: core
    says: Without ignore_label every label counts, 0 included.
    fix: Test whether the field is present; its default value means nothing.
    source: src/caffe/layers/infogain_loss_layer.cpp
  - id: infogain_loss.all-ignored
    level: edge
    says: When everything is ignored, the loss and the gradient are 0.
    fix: Divide by at least 1.
    source: src/caffe/layers/infogain_loss_layer.cpp
  - id: infogain_loss.ignored-non-finite
    level: edge
    says: An ignored position adds nothing and gets gradient 0, even if it holds NaN or infinity.
    fix: Select with the mask; do not multiply by it.
    source: src/caffe/layers/infogain_loss_layer.cpp
  - id: infogain_loss.normalization
    level: core
    says: >-
      VALID, the default, divides by the labels that count, FULL by all, BATCH_SIZE by the product of the axes before
      the class axis, and NONE by 1.
    fix: Read loss_param.normalization, and use the same divisor in both passes.
    source: src/caffe/layers/infogain_loss_layer.cpp
  - id: infogain_loss.probability-top
    level: core
    says: An optional second top holds the probabilities, and its diff is ignored.
    fix: Return the softmax in the shape of the scores, detached.
    source: src/caffe/layers/infogain_loss_layer.cpp
  - id: infogain_loss.large-scores
    level: core
    says: Large scores do not overflow.
    fix: Subtract the maximum of each position before the exponential.
    source: src/caffe/layers/softmax_layer.cpp
  - id: infogain_loss.floor
    level: edge
    says: Each probability is floored at 1e-20, so its logarithm is at least -46.0517.
    fix: Clamp the probability or its logarithm. Do not add an epsilon.
    source: src/caffe/layers/infogain_loss_layer.cpp
  - id: infogain_loss.gradient-past-floor
    level: edge
    check: backward
    says: The floor does not enter the gradient.
    fix: Compute the gradient from the probabilities, not through the clamp.
    source: src/caffe/layers/infogain_loss_layer.cpp
  - id: infogain_loss.loss-weight
    level: core
    says: loss_weight scales the gradient, and never the top.
    fix: Return the unweighted loss, and multiply the gradient by the top's diff.
    source: include/caffe/layer.hpp
  - id: infogain_loss.non-finite
    level: edge
    says: A score of -inf has probability 0, and NaN or +inf makes its position NaN.
    fix: Apply the floor after the softmax, with a maximum that keeps NaN.
    source: src/caffe/layers/infogain_loss_layer.cpp
  - id: infogain_loss.same-batch
    level: edge
    says: The first two bottoms must have the same first axis.
    fix: Compare the first axes and raise; do not broadcast or reshape to fit.
    source: src/caffe/layers/loss_layer.cpp
  - id: infogain_loss.label-count
    level: edge
    says: There must be one label per position.
    fix: Compare the counts and raise.
    source: src/caffe/layers/infogain_loss_layer.cpp
  - id: infogain_loss.normalize
    level: edge
    says: The older field normalize is rejected, whatever its value.
    fix: Raise when it is present.
    source: src/caffe/layers/infogain_loss_layer.cpp
  - id: infogain_loss.matrix-required
    level: edge
    says: H must come from a third bottom or from source.
    fix: Raise without either; do not assume the identity.
    source: src/caffe/layers/infogain_loss_layer.cpp
  - id: infogain_loss.matrix-size
    level: edge
    says: H must hold exactly C * C values.
    fix: Compare the count and raise.
    source: src/caffe/layers/infogain_loss_layer.cpp
