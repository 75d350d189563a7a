rules:
  - id: normalize.forward
    level: core
    says: By default each whole item is divided by its Euclidean norm, and multiplied by one learned scale.
    fix: Sum the squares over all axes but the first, and multiply by the blob.
    source: src/caffe/layers/normalize_layer.cpp
  - id: normalize.backward
    level: core
    check: backward
    says: The top diff loses its part along the bottom, and is divided by the norm and multiplied by the scale.
    fix: Let the gradient go through the norm too.
    source: src/caffe/layers/normalize_layer.cpp
  - id: normalize.each-position
    level: core
    says: Without across_spatial, the norm is taken over the channels at each position.
    fix: Sum the squares over axis 1 only.
    source: src/caffe/layers/normalize_layer.cpp
  - id: normalize.channel-scales
    level: core
    says: Without channel_shared, each channel has a scale of its own.
    fix: Broadcast the blob along axis 1.
    source: src/caffe/layers/normalize_layer.cpp
  - id: normalize.eps
    level: core
    says: The sum of squares is increased by eps, 1e-10 by default, before its root is taken.
    fix: Divide by sqrt(sum + eps), and not by sqrt(sum) + eps or max(sqrt(sum), eps).
    source: src/caffe/layers/normalize_layer.cpp
  - id: normalize.scale-last
    level: core
    check: backward
    says: >-
      The bottom's gradient is multiplied by each channel's scale last, so it is not the derivative where the scales
      differ.
    fix: Take the gradient of the unscaled layer, and multiply that by the scales.
    source: src/caffe/layers/normalize_layer.cpp
  - id: normalize.zero-scale
    level: edge
    check: backward
    says: The gradient of a scale is sum(top * top diff) / scale, which is NaN for a scale of 0.
    fix: Compute it from the top, and divide by the scale.
    source: src/caffe/layers/normalize_layer.cpp
  - id: normalize.two-axes
    level: edge
    says: A bottom with fewer than two axes is rejected.
    fix: Raise unless the bottom has an axis of channels.
    source: src/caffe/layers/normalize_layer.cpp
