rules:
  - id: sigmoid.forward
    level: core
    says: The top is 1 / (1 + exp(-x)).
    fix: Use the exact function, not a hard sigmoid or a coarse table.
    source: src/caffe/layers/sigmoid_layer.cpp
  - id: sigmoid.backward
    level: core
    check: backward
    says: The gradient is diff * y * (1 - y), where y is the top.
    fix: Use the top, not the bottom, in this formula.
    source: src/caffe/layers/sigmoid_layer.cpp
  - id: sigmoid.saturation
    level: core
    says: Far from 0 the top goes to 0 or 1 and the gradient to 0, without overflow.
    fix: Do not clamp the top or the bottom early, and do not divide one infinite exponential by another.
    source: src/caffe/layers/sigmoid_layer.cpp
  - id: sigmoid.non-finite
    level: edge
    says: The infinities give 0 and 1 with gradient 0, and NaN gives NaN.
    fix: Do not clamp with a minimum or maximum that drops NaN.
    source: src/caffe/layers/sigmoid_layer.cpp
