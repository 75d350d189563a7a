rules:
  - id: crop_center.forward
    level: core
    says: crop_size values are removed from each end of an axis, and 0 leaves the axis whole.
    fix: Slice from crop_size to size - crop_size. It is not the size of the top, and an end of -0 would leave nothing.
    source: src/caffe/layers/crop_center_layer.cpp
  - id: crop_center.backward
    level: core
    check: backward
    says: The gradient is the top diff with margins of zeros.
    fix: Pad the diff by crop_size at both ends of each axis.
    source: src/caffe/layers/crop_center_layer.cpp
  - id: crop_center.margin-per-axis
    level: core
    says: Each axis has its own crop_size, in the order of the axes.
    fix: Read the height's margin from the third entry, and the width's from the fourth.
    source: src/caffe/layers/crop_center_layer.cpp
  - id: crop_center.leading-axes
    level: edge
    says: The first two entries of crop_size crop the batch and the channels.
    fix: Slice every axis, and not only the height and the width.
    source: src/caffe/layers/crop_center_layer.cpp
  - id: crop_center.any-rank
    level: edge
    says: The bottom may have any number of axes from one on.
    fix: Loop over the entries of crop_size instead of unpacking four.
    source: src/caffe/layers/crop_center_layer.cpp
  - id: crop_center.size-count
    level: edge
    says: crop_size must be given once for every axis, and a bottom without axes is rejected.
    fix: Raise instead of applying one entry to several axes.
    source: src/caffe/layers/crop_center_layer.cpp
  - id: crop_center.nothing-left
    level: edge
    says: Margins that leave no value of an axis are rejected.
    fix: Raise unless every size exceeds twice its crop_size; a Python slice would be empty.
    source: src/caffe/layers/crop_center_layer.cpp
