rules:
  - id: mish.forward
    level: core
    says: The top is x * tanh(log(1 + exp(x))). The engine in mish_param is never read.
    fix: Use the exact formula, and neither swish nor a hard or leaky stand-in.
    source: caffe_layers/mish_layer/mish_layer.cpp
  - id: mish.backward
    level: core
    check: backward
    says: The slope is the derivative of Mish taken at the top instead of the bottom, so it is 0.6 far below 0.
    fix: Evaluate the derivative at the top. To train with the true one, list this rule as an expected failure.
    source: caffe_layers/mish_layer/mish_layer.cpp
  - id: mish.saturation
    level: core
    says: Far from 0 the top goes to x or to 0, without overflow.
    fix: Return x above a threshold such as 20, before dividing one exponential by another.
    source: caffe_layers/mish_layer/mish_layer.cpp
  - id: mish.non-finite
    level: edge
    says: -inf gives NaN, and both infinities have the gradient NaN.
    fix: Multiply x by the tanh, with no special case.
    source: caffe_layers/mish_layer/mish_layer.cpp
