rules:
  - id: reduction.forward
    level: core
    says: By default the top is the sum of all values, and has no axes.
    fix: Default to SUM and to axis 0, and drop the reduced axes.
    source: src/caffe/layers/reduction_layer.cpp
  - id: reduction.backward
    level: core
    check: backward
    says: Every value of a sum gets the diff of that sum.
    fix: Broadcast the diff back to the bottom's shape.
    source: src/caffe/layers/reduction_layer.cpp
  - id: reduction.later-axes
    level: core
    says: The axis and all axes after it are reduced.
    fix: Flatten from the axis on; do not reduce that axis alone.
    source: src/caffe/layers/reduction_layer.cpp
  - id: reduction.axis
    level: core
    says: reduction_param.axis is the first reduced axis, counted from the end if negative, and the top has the axes before it.
    fix: Read the axis, and do not keep reduced axes with size 1.
    source: src/caffe/layers/reduction_layer.cpp
  - id: reduction.asum
    level: core
    says: ASUM sums the absolute values.
    fix: Take the absolute value before the sum; the gradient is the sign.
    source: src/caffe/layers/reduction_layer.cpp
  - id: reduction.sumsq
    level: core
    says: SUMSQ sums the squares, with no root and no half.
    fix: Sum x * x; the gradient is 2 * x.
    source: src/caffe/layers/reduction_layer.cpp
  - id: reduction.mean
    level: core
    says: MEAN divides the sum, and the gradient, by the number of reduced values.
    fix: Divide by the product of all reduced sizes.
    source: src/caffe/layers/reduction_layer.cpp
  - id: reduction.coeff
    level: core
    says: coeff multiplies the result of every operation, and the gradient.
    fix: Multiply after reducing, so that its sign survives ASUM and SUMSQ.
    source: src/caffe/layers/reduction_layer.cpp
  - id: reduction.asum-at-zero
    level: core
    check: backward
    says: The gradient of ASUM is 0 at 0.
    fix: Use a sign function with three values.
    source: src/caffe/layers/reduction_layer.cpp
  - id: reduction.non-finite
    level: edge
    says: NaN and infinity reach their own sum only, and the gradient of ASUM is 0 at NaN.
    fix: Compute the sign as (x > 0) - (x < 0).
    source: src/caffe/layers/reduction_layer.cpp
  - id: reduction.many-values
    level: core
    about_size: true
    says: Long sums keep the accuracy of float32.
    fix: Accumulate in at least float32.
    source: src/caffe/layers/reduction_layer.cpp
