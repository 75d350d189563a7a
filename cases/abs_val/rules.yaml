rules:
  - id: abs_val.forward
    level: core
    says: The top is the absolute value of the bottom.
    fix: Use abs; the root of the square overflows and underflows.
    source: src/caffe/layers/absval_layer.cpp
  - id: abs_val.backward
    level: core
    check: backward
    says: The gradient is the diff times the sign of the bottom.
    fix: Take the sign from the bottom, not from the top.
    source: src/caffe/layers/absval_layer.cpp
  - id: abs_val.gradient-at-zero
    level: core
    check: backward
    says: At exactly 0 the gradient is 0.
    fix: Use (x > 0) - (x < 0); do not divide x by its absolute value or copy its sign bit.
    source: src/caffe/layers/absval_layer.cpp
  - id: abs_val.non-finite
    level: edge
    says: Both infinities give +inf, and NaN stays NaN with the gradient 0.
    fix: Use (x > 0) - (x < 0) as the sign; the sign function of NumPy or ONNX keeps NaN.
    source: src/caffe/layers/absval_layer.cpp
