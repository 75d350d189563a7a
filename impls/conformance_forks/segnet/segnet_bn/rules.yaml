rules:
  - id: segnet_bn.forward
    level: core
    says: With bn_mode INFERENCE each channel is x * scale + shift, in either phase. Those two hold the statistics.
    fix: Treat the layer as a Scale with a bias, and not as a batch normalisation.
    source: src/caffe/layers/bn_layer.cpp
  - id: segnet_bn.backward
    level: core
    check: backward
    says: With bn_mode INFERENCE the diff is multiplied by the scale. The scale and the shift have gradients.
    fix: Sum the blobs' gradients over the batch, the rows and the columns.
    source: src/caffe/layers/bn_layer.cpp
  - id: segnet_bn.learn
    level: core
    says: With bn_mode LEARN, the default, the batch's mean and biased variance normalise each channel, even in TEST.
    fix: Follow bn_mode and not the phase. There are no moving averages.
    source: src/caffe/layers/bn_layer.cpp
  - id: segnet_bn.eps
    level: core
    says: LEARN adds 1e-9 to the variance inside the root. No field changes that.
    fix: Set eps to 1e-9; frameworks have defaults of 1e-5 or 1e-3.
    source: src/caffe/layers/bn_layer.cpp
  - id: segnet_bn.batch-gradient
    level: core
    check: backward
    says: With LEARN the gradient goes through the batch's statistics.
    fix: Do not detach the mean and the variance.
    source: src/caffe/layers/bn_layer.cpp
  - id: segnet_bn.statistics
    level: core
    says: A second top is the batch's mean and a third its biased variance, as (1, channels, 1, 1) with no gradient.
    fix: Return the variance before eps is added, and detach both.
    source: src/caffe/layers/bn_layer.cpp
  - id: segnet_bn.fewer-axes
    level: core
    says: A bottom with fewer than four axes gets trailing axes of size 1, and the top has four.
    fix: Append the missing axes.
    source: src/caffe/layers/bn_layer.cpp
  - id: segnet_bn.non-finite
    level: edge
    says: With INFERENCE, NaN and infinities stay in their cells. With LEARN they make their whole channel NaN.
    fix: Do not replace or skip such values.
    source: src/caffe/layers/bn_layer.cpp
  - id: segnet_bn.statistics-need-learn
    level: edge
    says: With bn_mode INFERENCE a second top is rejected.
    fix: Raise; the layer computes no statistics then.
    source: include/caffe/common_layers.hpp
