rules:
  - id: split.forward
    level: core
    says: Every top is the whole bottom.
    fix: Return the bottom once per top. Split in Torch and ONNX is Caffe's Slice.
    source: src/caffe/layers/split_layer.cpp
  - id: split.backward
    level: core
    check: backward
    says: The gradient is the sum of the top diffs.
    fix: Add the diffs; do not average them or keep only one.
    source: src/caffe/layers/split_layer.cpp
  - id: split.many-tops
    level: core
    says: Split has any number of tops.
    fix: Return call.top_count copies and add the diffs of all of them.
    source: src/caffe/layers/split_layer.cpp
  - id: split.one-top
    level: edge
    says: With one top, the values and the diff pass through.
    fix: Accept a single top.
    source: src/caffe/layers/split_layer.cpp
