rules:
  - id: clip.forward
    level: core
    says: The top is the bottom, limited to the range from clip_param.min to clip_param.max.
    fix: Read both bounds, and compute max(min, min(x, max)).
    source: src/caffe/layers/clip_layer.cpp
    revision: master
  - id: clip.backward
    level: core
    check: backward
    says: The diff passes inside the range, and the gradient is 0 outside it.
    fix: Take the mask from the bottom; the top is always inside the range.
    source: src/caffe/layers/clip_layer.cpp
    revision: master
  - id: clip.gradient-at-bounds
    level: core
    check: backward
    says: The diff passes whole at both bounds.
    fix: Test min <= x <= max; hardtanh and relu6 leave the bounds out.
    source: src/caffe/layers/clip_layer.cpp
    revision: master
  - id: clip.crossed-bounds
    level: edge
    says: If min exceeds max, every value becomes min and every gradient 0.
    fix: Apply the lower bound last; the clamps of Torch, NumPy and ONNX give max.
    source: src/caffe/layers/clip_layer.cpp
    revision: master
  - id: clip.default-bounds
    level: edge
    says: Without clip_param both bounds are 0.
    fix: Take 0 for both; do not leave the range open.
    source: src/caffe/layers/clip_layer.cpp
    revision: master
  - id: clip.non-finite
    level: edge
    says: NaN becomes min with the gradient 0, and the infinities become the bounds.
    fix: Replace NaN by min before clamping.
    source: src/caffe/layers/clip_layer.cpp
    revision: master
