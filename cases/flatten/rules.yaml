rules:
  - id: flatten.forward
    level: core
    says: All axes from 1 on are merged into one, with the values in their row-major order.
    fix: Reshape to (N, -1); in a channels-last port, move the channels back first.
    source: src/caffe/layers/flatten_layer.cpp
  - id: flatten.backward
    level: core
    check: backward
    says: The gradient is the top diff in the shape of the bottom.
    fix: Reshape the diff without reordering it.
    source: src/caffe/layers/flatten_layer.cpp
  - id: flatten.axis
    level: core
    says: flatten_param.axis is the first axis to merge, and earlier axes stay apart.
    fix: Reshape instead of using ONNX's Flatten, which always gives two axes; axis 0 gives one.
    source: src/caffe/layers/flatten_layer.cpp
  - id: flatten.negative-axis
    level: core
    says: A negative axis counts from the end.
    fix: Add the rank to it.
    source: src/caffe/layers/flatten_layer.cpp
  - id: flatten.end-axis
    level: core
    says: end_axis is the last axis to merge, inclusive, and later axes stay apart.
    fix: 'Merge shape[axis : end_axis + 1], after adding the rank to a negative end_axis.'
    source: src/caffe/layers/flatten_layer.cpp
  - id: flatten.empty-range
    level: edge
    says: An end_axis just before axis merges nothing and inserts an axis of size 1.
    fix: Take the product of no sizes as 1; torch.flatten raises here.
    source: src/caffe/layers/flatten_layer.cpp
  - id: flatten.axis-order
    level: edge
    says: An end_axis two or more before axis is rejected.
    fix: Raise instead of swapping them.
    source: src/caffe/layers/flatten_layer.cpp
