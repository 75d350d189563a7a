rules:
  - id: yolo_upsample.forward
    level: core
    says: Cell (i, j) of the top is cell (i / scale, j / scale) of the bottom, rounded down.
    fix: Resize by nearest neighbour with asymmetric coordinates that round down, or repeat along both axes.
    source: src/caffe/layers/upsample_layer.cpp
  - id: yolo_upsample.backward
    level: core
    check: backward
    says: A value's gradient is the sum of the top diff over its square.
    fix: Sum over each square of scale by scale cells; do not average or sample.
    source: src/caffe/layers/upsample_layer.cpp
  - id: yolo_upsample.default-scale
    level: core
    says: Without a scale the top equals the bottom.
    fix: Default to 1. The default of 2 belongs to SegNet's layer of the same name.
    source: src/caffe/proto/caffe.proto
  - id: yolo_upsample.four-axes
    level: edge
    says: A bottom with two or three axes is rejected.
    fix: Raise unless the bottom has four axes.
    source: src/caffe/layers/upsample_layer.cpp
  - id: yolo_upsample.negative-scale
    level: edge
    says: A negative scale is rejected.
    fix: Raise instead of downsampling, as Darknet does for a negative stride.
    source: src/caffe/layers/upsample_layer.cpp
