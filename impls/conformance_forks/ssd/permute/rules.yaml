rules:
  - id: permute.forward
    level: core
    says: The top is the bottom with its axes in the given order, stored row-major.
    fix: Transpose the values; a reshape to the same shape is not enough.
    source: src/caffe/layers/permute_layer.cpp
  - id: permute.backward
    level: core
    check: backward
    says: The top diff goes back through the inverse order.
    fix: Transpose it by the argsort of the order.
    source: src/caffe/layers/permute_layer.cpp
  - id: permute.direction
    level: core
    says: Axis i of the top is axis order[i] of the bottom.
    fix: Pass the order as NumPy's transpose takes it, and not its inverse.
    source: src/caffe/layers/permute_layer.cpp
  - id: permute.short-order
    level: core
    says: The axes that the order leaves out follow it in ascending order.
    fix: Append the missing axes before transposing.
    source: src/caffe/layers/permute_layer.cpp
  - id: permute.axis-range
    level: edge
    says: An axis that the bottom lacks is rejected.
    fix: Raise unless every entry is below the number of axes.
    source: src/caffe/layers/permute_layer.cpp
  - id: permute.repeated-axis
    level: edge
    says: An order that names an axis twice is rejected.
    fix: Raise instead of dropping the repeat.
    source: src/caffe/layers/permute_layer.cpp
