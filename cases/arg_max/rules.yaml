rules:
  - id: arg_max.forward
    level: core
    says: Without an axis the top has the shape (N, 1, top_k) and holds each item's best indices as floats.
    fix: Keep both trailing axes, and cast the indices to the input's type.
    source: src/caffe/layers/argmax_layer.cpp
  - id: arg_max.flattened
    level: core
    says: Without an axis each item is flattened, and the top is padded with axes of 1 to the bottom's rank.
    fix: Do not default to axis 1. Reshape to (N, -1), and return (N, 1, top_k, 1) for four axes.
    source: src/caffe/layers/argmax_layer.cpp
  - id: arg_max.axis
    level: core
    says: With an axis, also a negative one or 0, that axis stays and gets the size top_k.
    fix: Test whether the field is present, not whether it is 0, and keep the axis.
    source: src/caffe/layers/argmax_layer.cpp
  - id: arg_max.top-k
    level: core
    says: top_k gives that many results, best first.
    fix: Sort in descending order, and keep the first top_k.
    source: src/caffe/layers/argmax_layer.cpp
  - id: arg_max.indices-then-values
    level: core
    says: >-
      Without an axis, out_max_val makes the top (N, 2, top_k): the indices and then the values.
    fix: Stack the indices and the values along axis 1, in that order.
    source: src/caffe/layers/argmax_layer.cpp
  - id: arg_max.values-only
    level: core
    says: With an axis, out_max_val gives the values in place of the indices.
    fix: Return only the values, in one top.
    source: src/caffe/layers/argmax_layer.cpp
  - id: arg_max.ties
    level: core
    says: Among equal values the higher index comes first.
    fix: Reverse the axis before a stable sort or an argmax, or set select_last_index in ONNX.
    source: src/caffe/layers/argmax_layer.cpp
  - id: arg_max.negative-values
    level: core
    says: The best value may be zero or negative.
    fix: Start a search from the first value, not from 0 or FLT_MIN.
    source: src/caffe/layers/argmax_layer.cpp
  - id: arg_max.non-finite
    level: edge
    says: Infinities rank like any other value, and equal ones tie.
    fix: Do not mark a taken value with -inf, or start a search from -FLT_MAX.
    source: src/caffe/layers/argmax_layer.cpp
  - id: arg_max.top-k-limit
    level: edge
    says: top_k must lie between 1 and the number of candidates.
    fix: Raise for any other top_k; do not clamp it.
    source: src/caffe/layers/argmax_layer.cpp
