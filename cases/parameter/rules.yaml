rules:
  - id: parameter.forward
    level: core
    says: The layer has no bottom, and its top is its blob, in the shape of parameter_param.
    fix: Return the blob as it is, with no batch axis.
    source: include/caffe/layers/parameter_layer.hpp
  - id: parameter.backward
    level: core
    check: backward
    says: The gradient of the blob is the diff of the top.
    fix: Keep the blob trainable; it is not a constant.
    source: include/caffe/layers/parameter_layer.hpp
  - id: parameter.scalar
    level: edge
    says: A shape without dims, which is the default, gives one value with no axes.
    fix: Return a scalar, not an empty tensor or a vector.
    source: include/caffe/layers/parameter_layer.hpp
  - id: parameter.empty
    level: edge
    says: A shape with a size of 0 is rejected.
    fix: Raise for it; 0 does not copy a size as it does in Reshape.
    source: src/caffe/blob.cpp
