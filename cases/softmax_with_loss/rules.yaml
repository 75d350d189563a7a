rules:
  - id: softmax_with_loss.forward
    level: core
    says: The top is a scalar, the mean over the positions of -log(softmax(scores)[label]).
    fix: >-
      Apply the softmax inside the layer, use the natural logarithm with no epsilon or smoothing, and return shape ().
    source: src/caffe/layers/softmax_loss_layer.cpp
  - id: softmax_with_loss.backward
    level: core
    check: backward
    says: The gradient is (softmax(scores) - one_hot(label)) times the top's diff, over the same divisor as the loss.
    fix: Subtract 1 at the label and apply the forward pass's divisor once.
    source: src/caffe/layers/softmax_loss_layer.cpp
  - id: softmax_with_loss.spatial
    level: core
    says: >-
      With more than two axes, every position along the others has its own loss, with the classes on axis 1 by default.
    fix: >-
      Fold the scores to (outer, classes, inner) and the labels to (outer, inner). Move the class axis before any
      reshape to rows.
    source: src/caffe/layers/softmax_loss_layer.cpp
  - id: softmax_with_loss.axis
    level: core
    says: softmax_param.axis picks the class axis, and the labels follow the remaining axes in order.
    fix: Read the axis from softmax_param and fold the scores around it. Move the axis; do not swap it with another.
    source: src/caffe/layers/softmax_loss_layer.cpp
  - id: softmax_with_loss.negative-axis
    level: core
    says: A negative axis counts from the end of the scores' shape.
    fix: Add the rank of the scores to a negative axis before you slice the shape with it.
    source: src/caffe/layers/softmax_loss_layer.cpp
  - id: softmax_with_loss.many-axes
    level: core
    says: The scores may have more than four axes.
    fix: Fold the shape around the class axis instead of unpacking it as N, C, H, W.
    source: src/caffe/layers/softmax_loss_layer.cpp
  - id: softmax_with_loss.label-shape
    level: core
    says: After their first axis the labels may have any shape that holds one value per position, such as (N, 1, H, W).
    fix: Reshape the labels to (outer, inner) first, so that nothing broadcasts.
    source: src/caffe/layers/softmax_loss_layer.cpp
  - id: softmax_with_loss.valid
    level: core
    says: VALID, the default normalization, divides by the number of labels in the whole batch that are not ignored.
    fix: >-
      Sum over all positions, then divide once by that count, in both passes. Do not divide by N or average the images'
      means.
    source: src/caffe/layers/softmax_loss_layer.cpp
  - id: softmax_with_loss.full
    level: core
    says: FULL divides by the number of positions, ignored ones included.
    fix: Sum the losses and divide by outer * inner, in both passes.
    source: src/caffe/layers/softmax_loss_layer.cpp
  - id: softmax_with_loss.batch-size
    level: core
    says: BATCH_SIZE divides by the batch size, whatever the size of the images and however many labels are ignored.
    fix: Sum the losses and divide by the batch size, in both passes.
    source: src/caffe/layers/softmax_loss_layer.cpp
  - id: softmax_with_loss.batch-is-outer
    level: core
    says: The batch size of BATCH_SIZE is the product of all axes before the class axis.
    fix: Divide by prod(shape[:axis]), which is 1 for axis 0, and not by shape[0].
    source: src/caffe/layers/softmax_loss_layer.cpp
  - id: softmax_with_loss.none
    level: core
    says: NONE leaves the sum of the losses undivided.
    fix: Use a divisor of 1, in both passes.
    source: src/caffe/layers/softmax_loss_layer.cpp
  - id: softmax_with_loss.normalize
    level: core
    says: Without normalization, the older normalize selects VALID if true and BATCH_SIZE if false.
    fix: >-
      Read normalize when HasField("normalize") holds and HasField("normalization") does not. False does not mean NONE.
    source: src/caffe/layers/softmax_loss_layer.cpp
  - id: softmax_with_loss.normalization-wins
    level: core
    says: A normalization that is present overrides normalize, even if it is VALID, the default.
    fix: Test HasField("normalization") first, not whether its value differs from the default.
    source: src/caffe/layers/softmax_loss_layer.cpp
  - id: softmax_with_loss.ignore-label
    level: core
    says: A position whose label is ignore_label adds no loss and has gradient 0 in every class.
    fix: Mask those positions in both passes, and replace their labels before you index with them.
    source: src/caffe/layers/softmax_loss_layer.cpp
  - id: softmax_with_loss.ignore-any-value
    level: core
    says: ignore_label may be 0, negative or a real class; that class stays in the softmax of the other positions.
    fix: Test HasField("ignore_label"), not the value's truth or sign, and mask only the labels that equal it.
    source: src/caffe/layers/softmax_loss_layer.cpp
  - id: softmax_with_loss.nothing-ignored
    level: core
    says: Without loss_param.ignore_label every label counts, 0 and 255 included.
    fix: Ignore nothing unless HasField("ignore_label"); the unset field reads as 0.
    source: src/caffe/layers/softmax_loss_layer.cpp
  - id: softmax_with_loss.loss-weight
    level: core
    says: loss_weight arrives as the top's diff and scales the gradient, but never the top.
    fix: Return the unweighted loss, and multiply the gradient once by top_diffs[0].
    source: src/caffe/layers/softmax_loss_layer.cpp
  - id: softmax_with_loss.floor
    level: core
    says: The label's probability is floored at FLT_MIN, 1.18e-38, so a position costs at most 87.3365.
    fix: Cap each position's loss at -log(FLT_MIN) before the sum; use no other epsilon.
    source: src/caffe/layers/softmax_loss_layer.cpp
  - id: softmax_with_loss.gradient-past-floor
    level: core
    check: backward
    says: The floor does not reach the gradient, which stays softmax - one_hot however improbable the label is.
    fix: Keep the cap out of autograd; write the backward pass by hand instead of differentiating a clamp.
    source: src/caffe/layers/softmax_loss_layer.cpp
  - id: softmax_with_loss.small-gradients
    level: core
    check: backward
    says: The gradient of an improbable class keeps its digits, down to the smallest float32.
    fix: Do not clamp or flush the probabilities or the gradient, and do not skip easy positions.
    source: src/caffe/layers/softmax_loss_layer.cpp
  - id: softmax_with_loss.large-scores
    level: core
    says: The maximum is subtracted first, so finite scores of any size give a finite loss.
    fix: Subtract the maximum before exp. Do not clip the scores, and start the maximum at the first score, not at 0.
    source: src/caffe/layers/softmax_layer.cpp
  - id: softmax_with_loss.close-huge-scores
    level: edge
    says: Only the differences between the scores count, even where all are in the millions, as in a row that is masked whole.
    fix: Subtract the maximum from the scores first. Do not add it to a logarithm, as logsumexp does, where it swallows the rest.
    source: src/caffe/layers/softmax_layer.cpp
  - id: softmax_with_loss.max-per-position
    level: core
    says: Each position subtracts its own maximum, so far larger scores elsewhere do not affect it.
    fix: Take the maximum along the class axis only, not over the image or the batch.
    source: src/caffe/layers/softmax_layer.cpp
  - id: softmax_with_loss.many-classes
    level: core
    about_size: true
    says: Labels and class indices are 32-bit integers.
    fix: Keep them in int32 or int64; uint8 and bfloat16 fail above 256 classes, and float16 above 2,048.
    source: src/caffe/layers/softmax_loss_layer.cpp
  - id: softmax_with_loss.many-positions
    level: core
    about_size: true
    says: Every position of a large blob adds to the loss and gets its gradient, however small the divisor makes that.
    fix: Count in int32 or wider, add up all chunks before you divide, and keep sums and gradients in float32.
    source: src/caffe/layers/softmax_loss_layer.cpp
  - id: softmax_with_loss.label-truncation
    level: edge
    says: A label is truncated toward zero before it is used as a class or compared with ignore_label.
    fix: Cast the labels to integers first; do not round or floor them.
    source: src/caffe/layers/softmax_loss_layer.cpp
  - id: softmax_with_loss.all-ignored
    level: edge
    says: The divisor is at least 1, so with every label ignored the loss and the gradient are 0.
    fix: Divide by max(divisor, 1) in both passes.
    source: src/caffe/layers/softmax_loss_layer.cpp
  - id: softmax_with_loss.one-class
    level: edge
    says: A single class has loss 0 and gradient 0.
    fix: Do not switch to a sigmoid, and do not squeeze axes of size 1.
    source: src/caffe/layers/softmax_loss_layer.cpp
  - id: softmax_with_loss.non-finite
    level: edge
    says: >-
      A score of -inf has probability 0; a NaN, a +inf or nothing but -inf makes the loss and that position's gradient
      NaN.
    fix: Let NaN pass through the floor, and gather the label's probability instead of multiplying by a one-hot row.
    source: src/caffe/layers/softmax_loss_layer.cpp
  - id: softmax_with_loss.ignored-non-finite
    level: edge
    says: An ignored position adds no loss and has gradient 0 even if its scores are NaN or infinite.
    fix: Select with where() in both passes; multiplying by a mask keeps NaN.
    source: src/caffe/layers/softmax_loss_layer.cpp
  - id: softmax_with_loss.label-count
    level: edge
    says: The number of labels must equal the number of positions.
    fix: Raise for any other count; do not broadcast, cut or read the labels as one-hot rows.
    source: src/caffe/layers/softmax_loss_layer.cpp
  - id: softmax_with_loss.label-batch
    level: edge
    says: Scores and labels must have the same first axis, even when the number of labels is right.
    fix: Raise when the first axes differ, as they do for flat labels of an image batch.
    source: src/caffe/layers/loss_layer.cpp
  - id: softmax_with_loss.second-top
    level: edge
    says: The documented second top, the probabilities, is rejected with any number of loss weights.
    fix: Raise for two tops, or list this rule as an expected failure; a Softmax layer gives the probabilities.
    source: src/caffe/layers/softmax_loss_layer.cpp
