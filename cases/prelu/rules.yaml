rules:
  - id: prelu.forward
    level: core
    says: The top is max(x, 0) + slope * min(x, 0), where the one blob holds a slope for each channel.
    fix: Load the slopes from the blob; 0.25 is only their starting value.
    source: src/caffe/layers/prelu_layer.cpp
  - id: prelu.backward
    level: core
    check: backward
    says: The bottom's gradient is the diff times 1 or the slope, and the slope's is diff * x where x is not positive.
    fix: Compute diff * ((x > 0) + slope * (x <= 0)) and diff * x * (x <= 0).
    source: src/caffe/layers/prelu_layer.cpp
  - id: prelu.channel-axis
    level: core
    says: The slopes lie along axis 1, whatever the rank.
    fix: Reshape them to (C, 1, ...) before broadcasting; ONNX and NumPy would align them with the last axis.
    source: src/caffe/layers/prelu_layer.cpp
  - id: prelu.channel-shared
    level: core
    says: With channel_shared one slope, in a blob without axes, serves all channels.
    fix: Accept a scalar blob, apply it everywhere, and return its gradient as a scalar.
    source: src/caffe/layers/prelu_layer.cpp
  - id: prelu.slope-gradient
    level: core
    check: backward
    says: A slope's gradient is summed over every item and position that uses it.
    fix: Sum over all axes but the channels, and over those too if the slope is shared; do not average.
    source: src/caffe/layers/prelu_layer.cpp
  - id: prelu.any-slope
    level: core
    says: Slopes may be negative or above 1, and still apply to negative values only.
    fix: Do not clamp the slopes, and choose the side by the sign of x, not by max(x, slope * x).
    source: src/caffe/layers/prelu_layer.cpp
  - id: prelu.gradient-at-zero
    level: core
    check: backward
    says: At exactly 0 the gradient is the slope.
    fix: Test x > 0, not x >= 0, and do not split the gradient between the two sides.
    source: src/caffe/layers/prelu_layer.cpp
  - id: prelu.non-finite
    level: edge
    says: The side that does not apply is multiplied by 0, so +inf makes its slope's gradient NaN; NaN itself gets gradient 0.
    fix: Multiply by the masks x > 0 and x <= 0 instead of selecting with one of them.
    source: src/caffe/layers/prelu_layer.cpp
  - id: prelu.two-axes
    level: edge
    says: A bottom with fewer than two axes is rejected, even if the slope is shared.
    fix: Raise for a scalar or a vector.
    source: src/caffe/layers/prelu_layer.cpp
