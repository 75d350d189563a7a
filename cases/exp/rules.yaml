rules:
  - id: exp.forward
    level: core
    says: The top is base ^ (scale * x + shift), and the default base of -1 stands for e.
    fix: Use exp when the base is -1 or absent.
    source: src/caffe/layers/exp_layer.cpp
  - id: exp.backward
    level: core
    check: backward
    says: The gradient is diff * top * scale * log(base).
    fix: Keep both factors, scale and log(base).
    source: src/caffe/layers/exp_layer.cpp
  - id: exp.base
    level: core
    says: exp_param.base may be any positive number, also 1 or less.
    fix: Multiply the exponent by log(base).
    source: src/caffe/layers/exp_layer.cpp
  - id: exp.scale
    level: core
    says: exp_param.scale multiplies the bottom inside the exponent.
    fix: Read scale, and apply it before the exponential and not to the shift.
    source: src/caffe/layers/exp_layer.cpp
  - id: exp.shift
    level: core
    says: exp_param.shift is added inside the exponent, so it multiplies the top by base ^ shift.
    fix: Read shift, and raise the base to it, not e.
    source: src/caffe/layers/exp_layer.cpp
  - id: exp.overflow
    level: edge
    says: Nothing is clamped, so a large exponent gives infinity and a very negative one 0.
    fix: Do not limit the exponent.
    source: src/caffe/layers/exp_layer.cpp
  - id: exp.separate-shift
    level: edge
    says: base ^ shift is a float32 factor of its own, so either factor can overflow although their product would fit.
    fix: Compute exp(scale * log(base) * x) * base ^ shift, or list this rule as an expected failure.
    source: src/caffe/layers/exp_layer.cpp
  - id: exp.non-finite
    level: edge
    says: +inf gives +inf, -inf gives 0 and NaN gives NaN, with the infinities swapped if scale * log(base) is negative.
    fix: Do not clamp the exponent.
    source: src/caffe/layers/exp_layer.cpp
  - id: exp.bad-base
    level: edge
    says: A base that is not positive and finite is rejected, except for -1, which stands for e.
    fix: Raise for it; do not take every negative base for e.
    source: src/caffe/layers/exp_layer.cpp
