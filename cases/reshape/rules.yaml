rules:
  - id: reshape.forward
    level: core
    says: The top has the given dims and the values of the bottom in their row-major order.
    fix: Reshape without reordering; in a channels-last port, move the channels back first.
    source: src/caffe/layers/reshape_layer.cpp
  - id: reshape.backward
    level: core
    check: backward
    says: The gradient is the top diff in the shape of the bottom.
    fix: Reshape the diff without reordering it.
    source: src/caffe/layers/reshape_layer.cpp
  - id: reshape.copy
    level: core
    says: A dim of 0 copies the size of the bottom at axis plus the position of that dim.
    fix: Replace each 0 before you reshape; NumPy and Torch read it as an empty axis.
    source: src/caffe/layers/reshape_layer.cpp
  - id: reshape.infer
    level: core
    says: A dim of -1 takes whatever size keeps the number of values.
    fix: Divide the count by all other sizes, the kept and the copied ones included.
    source: src/caffe/layers/reshape_layer.cpp
  - id: reshape.axis
    level: core
    says: The dims replace the axes from reshape_param.axis on, and earlier axes are kept.
    fix: Put shape[:axis] in front of the dims.
    source: src/caffe/layers/reshape_layer.cpp
  - id: reshape.negative-axis
    level: core
    says: A negative axis counts the gaps from the end, so -1 lies after the last axis.
    fix: Add rank + 1 to it, not the rank.
    source: src/caffe/layers/reshape_layer.cpp
  - id: reshape.num-axes
    level: core
    says: Only num_axes axes are replaced, and later ones are kept; 0 inserts the dims.
    fix: Put shape[axis + num_axes :] behind the dims, unless num_axes is -1.
    source: src/caffe/layers/reshape_layer.cpp
  - id: reshape.no-dims
    level: edge
    says: Without dims the replaced axes are removed, which can leave a blob without axes.
    fix: Treat an empty or absent shape as an empty list, not as a copy.
    source: src/caffe/layers/reshape_layer.cpp
  - id: reshape.wide-dims
    level: edge
    says: A dim is stored in 64 bits but only its lower 32 are read.
    fix: Cast each dim to a 32-bit integer, or list this rule as an expected failure.
    source: src/caffe/layers/reshape_layer.cpp
  - id: reshape.one-inferred
    level: edge
    says: More than one dim of -1 is rejected.
    fix: Raise for the second.
    source: src/caffe/layers/reshape_layer.cpp
  - id: reshape.range
    level: edge
    says: The replaced axes must lie inside the bottom, and num_axes cannot be below -1.
    fix: Check 0 <= axis <= axis + num_axes <= rank; a Python slice would clamp silently.
    source: src/caffe/layers/reshape_layer.cpp
  - id: reshape.nothing-to-copy
    level: edge
    says: A dim of 0 beyond the last axis of the bottom is rejected.
    fix: Raise instead of taking the missing size as 1.
    source: src/caffe/layers/reshape_layer.cpp
  - id: reshape.same-count
    level: edge
    says: The top must hold exactly as many values as the bottom, and no dim can be below -1.
    fix: Raise for a remainder or another count; NumPy infers any negative size.
    source: src/caffe/layers/reshape_layer.cpp
