rules:
  - id: softmax.forward
    level: core
    says: Each value is exp(score) divided by the sum of exp(score) over the class axis.
    fix: Compute exp(x - max) / sum(exp(x - max)) along the axis, with no temperature, epsilon or logarithm.
    source: src/caffe/layers/softmax_layer.cpp
  - id: softmax.backward
    level: core
    check: backward
    says: The gradient is p * (diff - sum(diff * p)), with the sum over the class axis.
    fix: Apply the whole Jacobian; p * (1 - p) is only its diagonal.
    source: src/caffe/layers/softmax_layer.cpp
  - id: softmax.spatial
    level: core
    says: With more than two axes, each position is normalised on its own along axis 1, the default.
    fix: Pass axis 1 explicitly. Do not use the last axis, and do not flatten the axes after it as ONNX did before opset 13.
    source: src/caffe/layers/softmax_layer.cpp
  - id: softmax.axis
    level: core
    says: softmax_param.axis picks the one axis to normalise, and a negative axis counts from the end.
    fix: Read the axis from the layer, add the rank if it is negative, and reduce over that axis alone.
    source: src/caffe/layers/softmax_layer.cpp
