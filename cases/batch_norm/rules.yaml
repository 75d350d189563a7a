rules:
  - id: batch_norm.forward
    level: core
    says: In TEST the top is (x - mean) / sqrt(variance + eps) with the stored statistics of each channel, and no scale or shift.
    fix: The blobs are the mean, the variance and a weight, not gamma and beta; those are in the Scale layer that follows.
    source: src/caffe/layers/batch_norm_layer.cpp
  - id: batch_norm.backward
    level: core
    check: backward
    says: With stored statistics the gradient is the diff over sqrt(variance + eps), and the blobs get none.
    fix: Treat the statistics as constants.
    source: src/caffe/layers/batch_norm_layer.cpp
  - id: batch_norm.weight
    level: core
    says: The stored mean and variance are divided by the third blob.
    fix: Divide both by blobs[2][0] when you load them; in trained models it is often near 1000.
    source: src/caffe/layers/batch_norm_layer.cpp
  - id: batch_norm.zero-weight
    level: edge
    says: A third blob of 0 makes the mean and the variance 0, so a fresh layer multiplies by 316.2.
    fix: Multiply both by 0 instead of dividing; do not use them unscaled.
    source: src/caffe/layers/batch_norm_layer.cpp
  - id: batch_norm.eps
    level: core
    says: batch_norm_param.eps replaces the default of 1e-5.
    fix: Read eps from the layer.
    source: src/caffe/layers/batch_norm_layer.cpp
  - id: batch_norm.eps-inside-root
    level: core
    says: eps, by default 1e-5, is added to the variance before the root and after the division by the weight.
    fix: Divide by sqrt(variance + 1e-5); Keras defaults to 1e-3.
    source: src/caffe/layers/batch_norm_layer.cpp
  - id: batch_norm.unchecked-eps
    level: edge
    says: Any eps is used as it is, 0 or below too, and where variance + eps is 0 the top is infinite.
    fix: Do not validate eps, and divide x - mean by the root instead of folding both into a scale and a shift.
    source: src/caffe/layers/batch_norm_layer.cpp
  - id: batch_norm.use-global-stats
    level: core
    says: use_global_stats overrides the phase when it is present.
    fix: Test for the field's presence, and follow the phase only without it.
    source: src/caffe/layers/batch_norm_layer.cpp
  - id: batch_norm.batch-statistics
    level: core
    says: Without global statistics, as in TRAIN, each channel is normalised by its mean and biased variance over all other axes.
    fix: Divide the squared deviations by their count, not by count - 1, and leave the stored statistics out of it.
    source: src/caffe/layers/batch_norm_layer.cpp
  - id: batch_norm.batch-gradient
    level: core
    check: backward
    says: With batch statistics the gradient is (diff - mean(diff) - top * mean(diff * top)) / sqrt(variance + eps).
    fix: Differentiate through the mean and the variance.
    source: src/caffe/layers/batch_norm_layer.cpp
  - id: batch_norm.moving-sums
    level: core
    says: Each pass with batch statistics sets blob = fraction * blob + new, where new is the mean, the variance or 1.
    fix: Keep sums, with no factor 1 - fraction on the new value, and count the weight in the third blob.
    source: src/caffe/layers/batch_norm_layer.cpp
  - id: batch_norm.fraction
    level: core
    says: moving_average_fraction, by default 0.999, is the share of the old blobs that is kept.
    fix: Read the field; it is 1 minus Torch's momentum.
    source: src/caffe/layers/batch_norm_layer.cpp
  - id: batch_norm.unbiased-variance
    level: core
    says: The variance that is added to the second blob is multiplied by count / (count - 1).
    fix: Correct the stored variance only, with the count over the batch and all positions.
    source: src/caffe/layers/batch_norm_layer.cpp
  - id: batch_norm.any-rank
    level: core
    says: The channels are axis 1 of a bottom with any number of axes from two on.
    fix: Reshape to (num, channels, rest) instead of assuming four axes.
    source: src/caffe/layers/batch_norm_layer.cpp
  - id: batch_norm.one-value
    level: edge
    says: With one value per channel the top is 0, and so is the batch's variance.
    fix: Accept such a batch, and skip the correction by count / (count - 1).
    source: src/caffe/layers/batch_norm_layer.cpp
  - id: batch_norm.constant
    level: edge
    says: A channel of equal values has variance 0, so its top is 0 and its gradient is divided by sqrt(eps).
    fix: Add eps before the root, and never let the variance become negative.
    source: src/caffe/layers/batch_norm_layer.cpp
  - id: batch_norm.large-mean
    level: edge
    says: The variance is the mean of (x - mean)^2, which stays accurate far from 0.
    fix: Subtract the mean first; mean(x^2) - mean^2 cancels.
    source: src/caffe/layers/batch_norm_layer.cpp
  - id: batch_norm.non-finite
    level: edge
    says: NaN and infinity pass through the formula, and a negative variance gives NaN; batch statistics spread them over their channel only.
    fix: Do not clamp the variance or skip values.
    source: src/caffe/layers/batch_norm_layer.cpp
  - id: batch_norm.three-params
    level: edge
    says: Three param entries are accepted whatever their lr_mult, and so are fewer with lr_mult 0.
    fix: Ignore them; the statistics are never learned.
    source: src/caffe/util/upgrade_proto.cpp
  - id: batch_norm.lr-mult
    level: edge
    says: One or two param entries are rejected unless each sets lr_mult to 0.
    fix: Raise for them; lr_mult defaults to 1.
    source: src/caffe/layers/batch_norm_layer.cpp
  - id: batch_norm.two-axes
    level: edge
    says: A bottom with fewer than two axes is rejected.
    fix: Raise for a vector, although Caffe's set-up seems to provide for one.
    source: src/caffe/layers/batch_norm_layer.cpp
