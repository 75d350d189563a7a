rules:
  - id: relu.forward
    level: core
    says: Positive values pass, however large, and the others become 0.
    fix: Compute max(x, 0), with no upper bound.
    source: src/caffe/layers/relu_layer.cpp
  - id: relu.backward
    level: core
    check: backward
    says: The diff passes where the bottom is positive, and is multiplied by the slope elsewhere.
    fix: Compute diff * ((x > 0) + negative_slope * (x <= 0)), with the mask from the bottom.
    source: src/caffe/layers/relu_layer.cpp
  - id: relu.negative-slope
    level: core
    says: With relu_param.negative_slope the layer is a leaky ReLU, although its type is still ReLU.
    fix: Read negative_slope, and add negative_slope * min(x, 0) to the top.
    source: src/caffe/layers/relu_layer.cpp
  - id: relu.steep-slope
    level: core
    says: A slope above 1 still applies to negative values only.
    fix: Choose the side by the sign of x; max(x, slope * x) holds only for slopes up to 1.
    source: src/caffe/layers/relu_layer.cpp
  - id: relu.gradient-at-zero
    level: core
    check: backward
    says: At exactly 0 the gradient is that of the negative side, so 0 without a slope.
    fix: Test x > 0, not x >= 0, and do not split the gradient between the two sides.
    source: src/caffe/layers/relu_layer.cpp
  - id: relu.nan
    level: edge
    says: NaN passes through, and its gradient is 0 whatever the slope.
    fix: Use a maximum that keeps NaN, and let NaN fail both x > 0 and x <= 0 in the gradient.
    source: src/caffe/layers/relu_layer.cpp
  - id: relu.infinity
    level: edge
    says: With a slope of 0, -inf gives NaN, because it is multiplied by the slope; +inf passes.
    fix: Keep the term negative_slope * min(x, 0) even when the slope is 0.
    source: src/caffe/layers/relu_layer.cpp
