rules:
  - id: bnll.forward
    level: core
    says: The top is log(1 + exp(x)), the softplus; despite its name the layer is no loss.
    fix: Use softplus with a beta of 1.
    source: src/caffe/layers/bnll_layer.cpp
  - id: bnll.backward
    level: core
    check: backward
    says: The gradient is the diff times the sigmoid of the bottom.
    fix: Take the sigmoid of the bottom, not of the top.
    source: src/caffe/layers/bnll_layer.cpp
  - id: bnll.large-values
    level: core
    says: Far from 0 the top goes to x or to 0 and the slope to 1 or 0, without overflow.
    fix: Use softplus, or logaddexp(x, 0), and write any gradient of your own as sigmoid(x).
    source: src/caffe/layers/bnll_layer.cpp
  - id: bnll.gradient-at-zero
    level: core
    check: backward
    says: At exactly 0 the slope is 0.5.
    fix: Use softplus, or write the gradient as sigmoid(x); autograd through max(x, 0) and abs(x) gives 0 or 1 there.
    source: src/caffe/layers/bnll_layer.cpp
  - id: bnll.non-finite
    level: edge
    says: +inf passes with the slope 1, -inf gives 0 with the slope 0, and NaN gives NaN.
    fix: Cap the exponent with a minimum that keeps NaN.
    source: src/caffe/layers/bnll_layer.cpp
