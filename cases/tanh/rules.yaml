rules:
  - id: tanh.forward
    level: core
    says: The top is tanh(x).
    fix: Use the exact function, with no scale on the bottom or the top.
    source: src/caffe/layers/tanh_layer.cpp
  - id: tanh.backward
    level: core
    check: backward
    says: The gradient is diff * (1 - y * y), where y is the top.
    fix: Use the top, not the bottom, in this formula.
    source: src/caffe/layers/tanh_layer.cpp
  - id: tanh.saturation
    level: core
    says: Far from 0 the top goes to -1 or 1 and the gradient to 0, without overflow.
    fix: Call tanh; a quotient of exponentials overflows, and an early clamp loses the tails.
    source: src/caffe/layers/tanh_layer.cpp
  - id: tanh.small-values
    level: edge
    says: Where the whole bottom lies near 0, the top keeps all its digits.
    fix: Call tanh or expm1; 2 * sigmoid(2 * x) - 1 cancels there.
    source: src/caffe/layers/tanh_layer.cpp
  - id: tanh.non-finite
    level: edge
    says: The infinities give -1 and 1 with gradient 0, and NaN gives NaN.
    fix: Do not clamp with a minimum or maximum that drops NaN.
    source: src/caffe/layers/tanh_layer.cpp
