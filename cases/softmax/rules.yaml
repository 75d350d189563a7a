rules:
  - id: softmax.forward
    level: core
    says: Each value is exp(score) divided by the sum of exp(score) over the class axis.
    fix: Compute exp(x - max) / sum(exp(x - max)) along the axis in float32, with no temperature, epsilon or logarithm.
    source: src/caffe/layers/softmax_layer.cpp
  - id: softmax.backward
    level: core
    check: backward
    says: The gradient is p * (diff - sum(diff * p)), with the sum over the class axis.
    fix: Apply the whole Jacobian; p * (1 - p) is only its diagonal.
    source: src/caffe/layers/softmax_layer.cpp
  - id: softmax.spatial
    level: core
    says: With more than two axes, each position is normalised on its own along axis 1, the default.
    fix: >-
      Pass axis 1 explicitly. Do not use the last axis, and do not flatten the axes after it as ONNX did before opset
      13.
    source: src/caffe/layers/softmax_layer.cpp
  - id: softmax.axis
    level: core
    says: softmax_param.axis picks the one axis to normalise.
    fix: Read the axis from the layer, 0 included, and reduce over that axis alone in both passes.
    source: src/caffe/layers/softmax_layer.cpp
  - id: softmax.negative-axis
    level: core
    says: A negative axis counts from the end.
    fix: Add the rank to a negative axis before you slice the shape with it.
    source: src/caffe/layers/softmax_layer.cpp
  - id: softmax.many-axes
    level: core
    says: The scores may have more than four axes.
    fix: Fold the shape around the class axis instead of unpacking it as N, C, H, W.
    source: src/caffe/layers/softmax_layer.cpp
  - id: softmax.large-scores
    level: core
    says: The maximum is subtracted first, so finite scores of any size give finite probabilities.
    fix: Subtract the maximum before exp. Do not clip the scores, and start the maximum at the first score, not at 0.
    source: src/caffe/layers/softmax_layer.cpp
  - id: softmax.close-huge-scores
    level: edge
    says: Only the differences between the scores count, even where all are in the millions, as in a row that is masked whole.
    fix: Subtract the maximum from the scores first. Do not add it to a logarithm, as logsumexp does, where it swallows the rest.
    source: src/caffe/layers/softmax_layer.cpp
  - id: softmax.max-per-position
    level: core
    says: Each position subtracts its own maximum, so far larger scores elsewhere do not affect it.
    fix: Take the maximum along the class axis only, not over the image or the batch.
    source: src/caffe/layers/softmax_layer.cpp
  - id: softmax.small-probabilities
    level: core
    says: A small probability keeps its digits, down to the smallest float32.
    fix: Do not clamp or flush probabilities, add an epsilon to them, or cut off score - max.
    source: src/caffe/layers/softmax_layer.cpp
  - id: softmax.many-classes
    level: core
    about_size: true
    says: The sum covers every class, however many there are.
    fix: Reduce over the whole axis in float32 or wider, including a last partial block.
    source: src/caffe/layers/softmax_layer.cpp
  - id: softmax.many-positions
    level: core
    about_size: true
    says: Every position of a large blob is normalised.
    fix: Cover the last partial block of positions, and index with 32 bits or more.
    source: src/caffe/layers/softmax_layer.cpp
  - id: softmax.diff-scale
    level: core
    check: backward
    says: The gradient is proportional to the top's diff, however large or small that is.
    fix: Do not clip, flush or normalise gradients inside the layer.
    source: src/caffe/layers/softmax_layer.cpp
  - id: softmax.one-class
    level: edge
    says: A single class has probability 1 and gradient 0.
    fix: Do not switch to a sigmoid, and do not squeeze axes of size 1.
    source: src/caffe/layers/softmax_layer.cpp
  - id: softmax.non-finite
    level: edge
    says: >-
      A score of -inf has probability 0; a NaN, a +inf or nothing but -inf makes every class of that position NaN, and
      no other position.
    fix: Subtract the position's maximum and let NaN spread; do not replace non-finite values.
    source: src/caffe/layers/softmax_layer.cpp
