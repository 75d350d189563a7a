rules:
  - id: power.forward
    level: core
    says: The top is (scale * x + shift) ^ power, which by default is x.
    fix: Take 1 for an absent power or scale, and 0 for an absent shift.
    source: src/caffe/layers/power_layer.cpp
  - id: power.backward
    level: core
    check: backward
    says: The gradient is diff * power * scale * (scale * x + shift) ^ (power - 1).
    fix: Keep both factors, power and scale.
    source: src/caffe/layers/power_layer.cpp
  - id: power.power
    level: core
    says: power_param.power is the exponent, and may be negative or a fraction.
    fix: Read it as a float; do not treat the layer as a scale and a shift alone.
    source: src/caffe/layers/power_layer.cpp
  - id: power.scale
    level: core
    says: power_param.scale multiplies the bottom.
    fix: Read scale, and apply it to the gradient too.
    source: src/caffe/layers/power_layer.cpp
  - id: power.shift
    level: core
    says: power_param.shift is added to the scaled bottom.
    fix: Read shift, and add it before raising to the power.
    source: src/caffe/layers/power_layer.cpp
  - id: power.order
    level: core
    says: The scale comes first, then the shift, then the power.
    fix: Compute (scale * x + shift) ^ power, not scale * (x + shift) or scale * x ^ power + shift.
    source: src/caffe/layers/power_layer.cpp
  - id: power.negative-base
    level: core
    says: A negative base has a real power if the exponent is whole, and gives NaN otherwise.
    fix: Use pow; do not take the absolute value, clamp, or go through a logarithm.
    source: src/caffe/layers/power_layer.cpp
  - id: power.zero-base
    level: edge
    says: A base of 0 gives 0 for a positive power and infinity for a negative one.
    fix: Add no epsilon to the base.
    source: src/caffe/layers/power_layer.cpp
  - id: power.gradient-at-zero
    level: edge
    check: backward
    says: Except for the powers 1 and 2 the gradient divides the top by the base, so at a base of 0 a positive power has the gradient NaN.
    fix: Compute power * scale * top / base, or list this rule as an expected failure to keep the true derivative.
    source: src/caffe/layers/power_layer.cpp
  - id: power.constant
    level: edge
    says: With a power or a scale of 0 the top is shift ^ power and the gradient is 0, whatever the bottom and the diff hold.
    fix: Fill the top and the gradient without reading either; 0 ^ 0 is 1.
    source: src/caffe/layers/power_layer.cpp
  - id: power.non-finite
    level: edge
    says: NaN and infinities follow C's pow, and an infinite top over an infinite base makes the gradient NaN.
    fix: Use pow also for the power 0.5, since the square root of -inf is NaN and its power is +inf.
    source: src/caffe/layers/power_layer.cpp
