rules:
  - id: swish.forward
    level: core
    says: The top is x * sigmoid(x) by default, known elsewhere as SiLU.
    fix: Use the exact sigmoid, not hard swish, with a default beta of 1.
    source: src/caffe/layers/swish_layer.cpp
    revision: master
  - id: swish.backward
    level: core
    check: backward
    says: The gradient is diff * (beta * top + sigmoid(beta * x) * (1 - beta * top)).
    fix: Differentiate both factors of the product.
    source: src/caffe/layers/swish_layer.cpp
    revision: master
  - id: swish.beta
    level: core
    says: swish_param.beta is a constant that scales the sigmoid's input only.
    fix: Compute x * sigmoid(beta * x); silu(beta * x) is beta times too large.
    source: src/caffe/layers/swish_layer.cpp
    revision: master
  - id: swish.saturation
    level: core
    says: Far from 0 the top goes to x or to 0, without overflow.
    fix: Use a sigmoid that does not divide one infinite exponential by another.
    source: src/caffe/layers/swish_layer.cpp
    revision: master
  - id: swish.non-finite
    level: edge
    says: The infinity at which the sigmoid is 0 gives NaN, and both infinities have the gradient NaN.
    fix: Multiply x by the sigmoid, with no special case.
    source: src/caffe/layers/swish_layer.cpp
    revision: master
