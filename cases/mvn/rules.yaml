rules:
  - id: mvn.forward
    level: core
    says: Each plane becomes (x - mean) / (deviation + eps), with the deviation of the population.
    fix: Reduce over the last two axes of each sample and channel, and divide by the count, not by count - 1.
    source: src/caffe/layers/mvn_layer.cpp
  - id: mvn.backward
    level: core
    check: backward
    says: The gradient is (diff - mean(diff) - top * mean(diff * top)) / (deviation + eps).
    fix: Differentiate through the mean and the deviation.
    source: src/caffe/layers/mvn_layer.cpp
  - id: mvn.across-channels
    level: core
    says: With across_channels the statistics span a whole sample.
    fix: Reduce over all axes but the first.
    source: src/caffe/layers/mvn_layer.cpp
  - id: mvn.mean-only
    level: core
    says: With normalize_variance false only the mean is subtracted, from the bottom and from the diff.
    fix: Skip the division, eps included.
    source: src/caffe/layers/mvn_layer.cpp
  - id: mvn.eps
    level: core
    says: mvn_param.eps replaces the default of 1e-9, and is added to the deviation.
    fix: Read eps from the layer, and divide by sqrt(variance) + eps.
    source: src/caffe/layers/mvn_layer.cpp
  - id: mvn.eps-outside-root
    level: core
    says: eps is added after the root, so even a tiny deviation is scaled to 1.
    fix: Divide by sqrt(variance) + 1e-9; instance normalisation has eps inside the root.
    source: src/caffe/layers/mvn_layer.cpp
  - id: mvn.eps-gradient
    level: edge
    check: backward
    says: Backward keeps its formula for any eps, although it is the derivative only for eps 0.
    fix: Write the gradient by hand instead of using autograd.
    source: src/caffe/layers/mvn_layer.cpp
  - id: mvn.four-axis-top
    level: edge
    says: The top always has four axes, as missing ones are added at the end with size 1.
    fix: Reshape the bottom to four axes first.
    source: src/caffe/layers/mvn_layer.cpp
  - id: mvn.one-value
    level: edge
    says: A group of one value gives 0, so by default a matrix becomes all zeros.
    fix: Do not normalise along axis 1 unless across_channels is set.
    source: src/caffe/layers/mvn_layer.cpp
  - id: mvn.constant
    level: edge
    says: A group of equal values gives 0, and its gradient is divided by eps.
    fix: Keep eps in the divisor, and do not differentiate the root at 0.
    source: src/caffe/layers/mvn_layer.cpp
  - id: mvn.large-mean
    level: edge
    says: The variance is the mean of (x - mean)^2, which stays accurate far from 0.
    fix: Subtract the mean first; mean(x^2) - mean^2 cancels.
    source: src/caffe/layers/mvn_layer.cpp
  - id: mvn.non-finite
    level: edge
    says: A NaN or an infinity spoils its own group and no other.
    fix: Do not skip values, and keep the groups apart.
    source: src/caffe/layers/mvn_layer.cpp
