rules:
  - id: pspnet_bn.forward
    level: core
    says: In the phase TEST each channel is (x - mean) / sqrt(variance + eps) * slope + bias, by the four blobs.
    fix: Read the blobs as slope, bias, mean and variance. Unlike BatchNorm's, they are not divided by a weight.
    source: src/caffe/layers/bn_layer.cpp
  - id: pspnet_bn.backward
    level: core
    check: backward
    says: A frozen layer multiplies the diff by slope / sqrt(variance + eps), and its blobs get no gradient.
    fix: Treat all four blobs of a frozen layer as constants.
    source: src/caffe/layers/bn_layer.cpp
  - id: pspnet_bn.eps
    level: core
    says: eps, which is 1e-5 by default, is added to the variance inside the root.
    fix: Pass the layer's eps on; Keras has a default of 1e-3.
    source: src/caffe/layers/bn_layer.cpp
  - id: pspnet_bn.frozen
    level: core
    says: A frozen layer uses the stored statistics in the phase TRAIN too, and does not update them.
    fix: Keep the layer in evaluation mode while the rest of the net trains.
    source: src/caffe/layers/bn_layer.cpp
  - id: pspnet_bn.batch-statistics
    level: core
    says: In the phase TRAIN a layer that is not frozen uses the mean and the biased variance of the batch.
    fix: Average over the batch, the rows and the columns, and divide by their count.
    source: src/caffe/layers/bn_layer.cpp
  - id: pspnet_bn.moving-averages
    level: core
    says: Each stored statistic becomes momentum * stored + (1 - momentum) * the batch's, with the biased variance.
    fix: PyTorch's momentum is 1 - momentum, and it stores the unbiased variance, so update the variance yourself.
    source: src/caffe/layers/bn_layer.cpp
  - id: pspnet_bn.batch-gradient
    level: core
    check: backward
    says: In the phase TRAIN the gradient goes through the batch's statistics, and the slope and the bias have one.
    fix: Do not detach the mean and the variance.
    source: src/caffe/layers/bn_layer.cpp
  - id: pspnet_bn.gradient-in-test
    level: edge
    check: backward
    says: In the phase TEST a layer that is not frozen still has the gradient of TRAIN, which is not the derivative.
    fix: With n the normalised bottom, use dy - mean(dy) - n * mean(dy * n) in place of the diff dy.
    source: src/caffe/layers/bn_layer.cpp
  - id: pspnet_bn.fewer-axes
    level: core
    says: A bottom may have fewer than four axes, and the top has its shape. The blobs are always (1, channels, 1, 1).
    fix: Take the second axis for the channels, or one channel if there is none.
    source: src/caffe/layers/bn_layer.cpp
  - id: pspnet_bn.non-finite
    level: edge
    says: NaN, infinities and a variance that eps does not make positive go through the formula unchecked.
    fix: Do not clamp the variance or replace values.
    source: src/caffe/layers/bn_layer.cpp
