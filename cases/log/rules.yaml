rules:
  - id: log.forward
    level: core
    says: The top is the logarithm of scale * x + shift, and the default base of -1 stands for e.
    fix: Use the natural logarithm when the base is -1 or absent.
    source: src/caffe/layers/log_layer.cpp
  - id: log.backward
    level: core
    check: backward
    says: The gradient is diff * scale / ((scale * x + shift) * log(base)).
    fix: Keep both factors, scale and 1 / log(base).
    source: src/caffe/layers/log_layer.cpp
  - id: log.base
    level: core
    says: log_param.base is the base of the logarithm, and may be below 1.
    fix: Divide the natural logarithm by log(base).
    source: src/caffe/layers/log_layer.cpp
  - id: log.scale
    level: core
    says: log_param.scale multiplies the bottom inside the logarithm.
    fix: Read scale, and apply it before the shift.
    source: src/caffe/layers/log_layer.cpp
  - id: log.shift
    level: core
    says: log_param.shift is added to the scaled bottom inside the logarithm.
    fix: Read shift, and add it before the logarithm.
    source: src/caffe/layers/log_layer.cpp
  - id: log.no-clamp
    level: edge
    says: Small arguments are not floored, so 0 gives an infinite top and gradient.
    fix: Add no epsilon and no lower bound.
    source: src/caffe/layers/log_layer.cpp
  - id: log.negative
    level: edge
    says: A negative argument gives NaN, yet its gradient is finite.
    fix: Do not clamp or take the absolute value, and compute the gradient from the bottom, not from the top.
    source: src/caffe/layers/log_layer.cpp
  - id: log.non-finite
    level: edge
    says: +inf gives +inf and -inf gives NaN, both with the gradient 0, and NaN gives NaN.
    fix: Use the plain logarithm and the plain quotient.
    source: src/caffe/layers/log_layer.cpp
  - id: log.bad-base
    level: edge
    says: A base that is not positive and finite is rejected, except for -1, which stands for e.
    fix: Raise for it; do not take every negative base for e.
    source: src/caffe/layers/log_layer.cpp
  - id: log.base-one
    level: edge
    says: A base of 1 is rejected, although Exp accepts it.
    fix: Raise for it instead of dividing by 0.
    source: src/caffe/layers/log_layer.cpp
