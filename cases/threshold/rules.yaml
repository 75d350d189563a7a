rules:
  - id: threshold.forward
    level: core
    says: The top is 1 where the bottom exceeds the threshold, by default 0, and 0 elsewhere.
    fix: Return the comparison as floats; Torch's threshold and ONNX's ThresholdedRelu return the value itself.
    source: src/caffe/layers/threshold_layer.cpp
  - id: threshold.threshold
    level: core
    says: threshold_param.threshold is the value to exceed, and may be negative.
    fix: Read the threshold, and compare the signed value with it.
    source: src/caffe/layers/threshold_layer.cpp
  - id: threshold.strict
    level: core
    says: A value equal to the threshold gives 0, and both are float32.
    fix: Test x > threshold, with the threshold rounded to float32 and no margin.
    source: src/caffe/layers/threshold_layer.cpp
  - id: threshold.non-finite
    level: edge
    says: NaN and -inf give 0, and +inf gives 1.
    fix: Test x > threshold; do not negate x <= threshold or take a sign.
    source: src/caffe/layers/threshold_layer.cpp
