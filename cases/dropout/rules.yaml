rules:
  - id: dropout.forward
    level: core
    says: In the phase TEST the top is the bottom, because training already scaled the survivors by 1 / (1 - dropout_ratio).
    fix: Return the bottom unchanged; do not drop values, and do not multiply by 1 - dropout_ratio.
    source: src/caffe/layers/dropout_layer.cpp
  - id: dropout.backward
    level: core
    check: backward
    says: In the phase TEST the diff passes unchanged.
    fix: Apply no mask and no scale to the diff.
    source: src/caffe/layers/dropout_layer.cpp
  - id: dropout.own-phase
    level: core
    says: A layer's own phase field overrides the phase of the net.
    fix: Use layer.phase when it is present.
    source: src/caffe/layers/dropout_layer.cpp
  - id: dropout.keep-all
    level: core
    says: dropout_ratio is the chance of dropping a value, so in the phase TRAIN a ratio of 0 is the identity.
    fix: Do not pass the ratio as the chance of keeping a value, and do not replace 0 by the default.
    source: src/caffe/layers/dropout_layer.cpp
  - id: dropout.drop-all
    level: edge
    says: In the phase TRAIN a ratio of 1 makes the top and the gradient NaN, as 0 times an infinite scale.
    fix: Multiply by the mask and by 1 / (1 - dropout_ratio), with no special case.
    source: src/caffe/layers/dropout_layer.cpp
  - id: dropout.unchecked-ratio
    level: edge
    says: In the phase TEST the ratio is not read, so any value is accepted.
    fix: Check the ratio only in the phase TRAIN.
    source: src/caffe/layers/dropout_layer.cpp
  - id: dropout.ratio-range
    level: edge
    says: In the phase TRAIN a ratio below 0 or above 1 is rejected.
    fix: Raise for it in the phase TRAIN.
    source: src/caffe/layers/dropout_layer.cpp
  - id: dropout.non-finite
    level: edge
    says: NaN and infinities pass unchanged.
    fix: Copy the values; do no arithmetic on them.
    source: src/caffe/layers/dropout_layer.cpp
  - id: dropout.scale
    level: core
    says: In the phase TRAIN each value is either 0 or the bottom divided by 1 - dropout_ratio.
    fix: Scale the values that you keep while training, not all values while testing.
    source: src/caffe/layers/dropout_layer.cpp
  - id: dropout.rate
    level: core
    says: In the phase TRAIN each value is dropped with the chance dropout_ratio, whatever its size.
    fix: Do not pass the ratio as the chance of keeping a value.
    source: src/caffe/layers/dropout_layer.cpp
  - id: dropout.independent
    level: core
    says: Each value is dropped on its own, so no two items, channels or cells share a mask.
    fix: Draw a mask of the bottom's whole shape; do not use Dropout2d.
    source: src/caffe/layers/dropout_layer.cpp
  - id: dropout.same-mask
    level: core
    check: backward
    says: In the phase TRAIN the diff is multiplied by the mask and the scale of the forward pass.
    fix: Keep the mask for the backward pass; do not draw it again.
    source: src/caffe/layers/dropout_layer.cpp
  - id: dropout.mask-at-zero
    level: core
    check: backward
    says: A bottom of 0 that is kept passes its diff like any other.
    fix: Keep the mask itself; do not read it off the top.
    source: src/caffe/layers/dropout_layer.cpp
  - id: dropout.dropped-non-finite
    level: edge
    says: The mask multiplies, so NaN stays NaN and a dropped infinity becomes NaN.
    fix: Multiply by the mask; do not select with it.
    source: src/caffe/layers/dropout_layer.cpp
