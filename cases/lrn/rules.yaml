rules:
  - id: lrn.forward
    level: core
    says: The top is x * (k + alpha / local_size * sum)^-beta, where the sum is of the squares in a window of channels.
    fix: Square first, and raise the whole scale to the power -beta.
    source: src/caffe/layers/lrn_layer.cpp
  - id: lrn.backward
    level: core
    check: backward
    says: The gradient is diff * scale^-beta - 2 * alpha * beta / local_size * x * the window's sum of diff * top / scale.
    fix: Differentiate through the scale, including that of the neighbours.
    source: src/caffe/layers/lrn_layer.cpp
  - id: lrn.defaults
    level: core
    says: local_size defaults to 5, alpha to 1, beta to 0.75 and k to 1.
    fix: Pass all four explicitly; Torch and ONNX default alpha to 0.0001, and TensorFlow beta to 0.5.
    source: src/caffe/layers/lrn_layer.cpp
  - id: lrn.alpha-over-size
    level: core
    says: alpha is divided by local_size, also at the first and last channels, where the window is cut short.
    fix: Give TensorFlow alpha / local_size, and never divide by the number of cells inside.
    source: src/caffe/layers/lrn_layer.cpp
  - id: lrn.window
    level: core
    says: The window is local_size long, centred on the value, and filled with zeros beyond the ends.
    fix: Use a radius of (local_size - 1) / 2, and pad with zeros; do not repeat the ends, or wrap, mirror or shift the window.
    source: src/caffe/layers/lrn_layer.cpp
  - id: lrn.k
    level: core
    says: lrn_param.k is the constant term of the scale across channels.
    fix: Read k and pass it as the bias.
    source: src/caffe/layers/lrn_layer.cpp
  - id: lrn.beta
    level: core
    says: lrn_param.beta is the exponent.
    fix: Read beta; a shortcut with square roots holds only for 0.75.
    source: src/caffe/layers/lrn_layer.cpp
  - id: lrn.within-channel
    level: core
    says: WITHIN_CHANNEL sums over a square of local_size by local_size pixels of the same channel.
    fix: Read norm_region, and average-pool the squares with stride 1; the LRN of Torch and ONNX is across channels only.
    source: src/caffe/layers/lrn_layer.cpp
  - id: lrn.within-divisor
    level: core
    says: WITHIN_CHANNEL divides alpha by local_size squared, also at the border.
    fix: Count the padding in the average of the squares.
    source: src/caffe/layers/lrn_layer.cpp
  - id: lrn.within-ignores-k
    level: core
    says: WITHIN_CHANNEL adds 1 whatever k is. Only cuDNN's version, the default on a GPU build that has it, uses k.
    fix: Use 1 in place of k. Keep k, as an expected failure, only to match a model that was trained with cuDNN.
    source: src/caffe/layers/lrn_layer.cpp
  - id: lrn.any-sign
    level: edge
    says: k, alpha and beta may be 0 or negative; a negative scale gives NaN unless beta is whole.
    fix: Write the formula out where the operator demands positive values.
    source: src/caffe/layers/lrn_layer.cpp
  - id: lrn.non-finite
    level: edge
    says: A NaN or an infinite square reaches every scale whose window holds it.
    fix: Do not clamp the squares, and sum each window on its own.
    source: src/caffe/layers/lrn_layer.cpp
  - id: lrn.odd-size
    level: edge
    says: An even local_size is rejected.
    fix: Raise; Torch and ONNX accept one with a lopsided window.
    source: src/caffe/layers/lrn_layer.cpp
  - id: lrn.four-axes
    level: edge
    says: A bottom without exactly four axes is rejected.
    fix: Raise for any other rank.
    source: src/caffe/layers/lrn_layer.cpp
