rules:
  - id: relu6.forward
    level: core
    says: Values between 0 and 6 are kept, and negative ones become 0.
    fix: Clamp to the range from 0 to 6.
    source: src/caffe/layers/relu6_layer.cpp
  - id: relu6.backward
    level: core
    check: backward
    says: The diff passes between 0 and 6, is multiplied by negative_slope below that, and is 0 above it.
    fix: Multiply the diff by ((x > 0) + negative_slope * (x <= 0)) * (x < 6).
    source: src/caffe/layers/relu6_layer.cpp
  - id: relu6.cap
    level: core
    says: Values above 6 become 6.
    fix: Take the minimum with 6; do not map the layer to a plain ReLU.
    source: src/caffe/layers/relu6_layer.cpp
  - id: relu6.negative-slope
    level: core
    says: Negative values are multiplied by relu6_param.negative_slope, and the cap applies after that.
    fix: Apply a leaky ReLU, and then take the minimum with 6.
    source: src/caffe/layers/relu6_layer.cpp
  - id: relu6.own-param
    level: edge
    says: A slope in relu_param is ignored.
    fix: Read only relu6_param.
    source: src/caffe/layers/relu6_layer.cpp
  - id: relu6.gradient-at-bounds
    level: edge
    check: backward
    says: The slope is negative_slope at exactly 0, and 0 at exactly 6.
    fix: Pass the diff only where 0 < x < 6, with both comparisons strict.
    source: src/caffe/layers/relu6_layer.cpp
  - id: relu6.non-finite
    level: edge
    says: NaN passes through and has no gradient, and -inf gives NaN at a slope of 0. On a GPU both give 6.
    fix: Multiply min(x, 0) by the slope even if that is 0, and use a minimum that keeps NaN.
    source: src/caffe/layers/relu6_layer.cpp
