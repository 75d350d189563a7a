rules:
  - id: elu.forward
    level: core
    says: Positive values pass, and the others become exp(x) - 1.
    fix: Compute max(x, 0) + alpha * (exp(min(x, 0)) - 1), with a default alpha of 1.
    source: src/caffe/layers/elu_layer.cpp
  - id: elu.backward
    level: core
    check: backward
    says: The gradient is the diff where the bottom is positive, and diff * (top + alpha) elsewhere.
    fix: Multiply the diff by alpha * exp(x) on the negative side.
    source: src/caffe/layers/elu_layer.cpp
  - id: elu.alpha
    level: core
    says: elu_param.alpha multiplies the negative side, and may be 0 or negative.
    fix: Read alpha; do not divide the exponent by it as CELU does, and choose the side by the bottom, not the top.
    source: src/caffe/layers/elu_layer.cpp
  - id: elu.gradient-at-zero
    level: core
    check: backward
    says: At exactly 0 the gradient is alpha.
    fix: Test x > 0, not x >= 0, and do not split the gradient between the two sides.
    source: src/caffe/layers/elu_layer.cpp
  - id: elu.large-values
    level: edge
    says: The exponential sees only min(x, 0), so large values do not overflow.
    fix: Clamp before the exponential; masking an infinite one afterwards gives NaN.
    source: src/caffe/layers/elu_layer.cpp
  - id: elu.non-finite
    level: edge
    says: -inf gives -alpha; +inf and NaN pass, and both have the gradient NaN.
    fix: Compute the gradient as diff * ((x > 0) + (top + alpha) * (x <= 0)).
    source: src/caffe/layers/elu_layer.cpp
