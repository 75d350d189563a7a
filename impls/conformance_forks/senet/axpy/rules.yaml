rules:
  - id: axpy.forward
    level: core
    says: For the bottoms a, x and y, the top is a * x + y, with one factor in a for each plane of x.
    fix: Multiply the second bottom by the first, and then add the third.
    source: src/caffe/layers/axpy_layer.cpp
  - id: axpy.backward
    level: core
    check: backward
    says: A factor's gradient is the sum of diff * x over its plane, that of x is a * diff, and that of y is the diff.
    fix: Give all three bottoms a gradient, and sum the first over the height and the width only.
    source: src/caffe/layers/axpy_layer.cpp
  - id: axpy.per-item
    level: core
    says: Each item of the batch has its own factors.
    fix: Index the factors by item and channel; a Scale over the channels alone reads only the first item's.
    source: src/caffe/layers/axpy_layer.cpp
  - id: axpy.matrix-of-factors
    level: core
    says: The factors may have the shape (N, C), as they do after an InnerProduct.
    fix: Reshape them to (N, C, 1, 1) first; broadcasting would align them with the height and the width.
    source: src/caffe/layers/axpy_layer.cpp
  - id: axpy.other-ranks
    level: edge
    says: x and y may have two or three axes, and the factors any number from two on.
    fix: View x as (N * C, rest), and the factors as a column.
    source: src/caffe/layers/axpy_layer.cpp
  - id: axpy.spare-factors
    level: edge
    says: Unless the factors have four axes, their later sizes are not checked, and the first N * C values are read.
    fix: Flatten the factors and keep the first N * C, or list this rule as an expected failure.
    source: src/caffe/layers/axpy_layer.cpp
  - id: axpy.non-finite
    level: edge
    says: NaN and infinities follow the arithmetic, and one in a factor reaches only its own plane.
    fix: Multiply and add value by value, with no special case.
    source: src/caffe/layers/axpy_layer.cpp
  - id: axpy.factor-shape
    level: edge
    says: The factors must have the items and channels of x and, if they have four axes, a height and width of 1.
    fix: Raise instead of broadcasting.
    source: src/caffe/layers/axpy_layer.cpp
  - id: axpy.same-shapes
    level: edge
    says: x and y must have exactly the same shape.
    fix: Raise instead of broadcasting.
    source: src/caffe/layers/axpy_layer.cpp
