rules:
  - id: segnet_upsample.forward
    level: core
    says: Each value goes to the cell row * width + column of its plane that the mask names. The other cells are 0.
    fix: Scatter within each plane into zeros, of twice the height and width by default. Do not repeat values.
    source: src/caffe/layers/upsample_layer.cpp
  - id: segnet_upsample.backward
    level: core
    check: backward
    says: Each value gets the diff of the cell that its mask names. The mask gets no gradient.
    fix: Gather the diff by the mask.
    source: src/caffe/layers/upsample_layer.cpp
  - id: segnet_upsample.size
    level: core
    says: upsample_h and upsample_w together give the top's size, and the scales and pad_out are then not read.
    fix: Use that size, which is how an odd size that was pooled comes back.
    source: src/caffe/layers/upsample_layer.cpp
  - id: segnet_upsample.scale
    level: core
    says: The top's size is the bottom's times scale, or times scale_h and scale_w.
    fix: Read the scale instead of assuming 2.
    source: src/caffe/layers/upsample_layer.cpp
  - id: segnet_upsample.pad-out
    level: core
    says: pad_out_h and pad_out_w each make a side of the top one cell shorter.
    fix: Subtract 1 from that side before scattering, since the mask counts in the smaller plane.
    source: src/caffe/layers/upsample_layer.cpp
  - id: segnet_upsample.lone-size
    level: edge
    says: One of upsample_h and upsample_w without the other is not read.
    fix: Use the scale for both sides unless both fields are present.
    source: src/caffe/layers/upsample_layer.cpp
  - id: segnet_upsample.repeated-index
    level: edge
    says: Of values that share an index, as after overlapping windows, the last stays. On a GPU any of them may.
    fix: Overwrite in row-major order; do not add.
    source: src/caffe/layers/upsample_layer.cpp
  - id: segnet_upsample.repeated-gradient
    level: edge
    check: backward
    says: All the values that share an index get its diff, even those that were overwritten.
    fix: Gather the diff by the mask, without asking which value stayed.
    source: src/caffe/layers/upsample_layer.cpp
  - id: segnet_upsample.fractional-index
    level: edge
    says: The fraction of an index is dropped.
    fix: Truncate the mask towards zero.
    source: src/caffe/layers/upsample_layer.cpp
  - id: segnet_upsample.non-finite
    level: edge
    says: NaN and infinities reach only their own cells.
    fix: Move the values; do not multiply them by a mask of zeros and ones.
    source: src/caffe/layers/upsample_layer.cpp
  - id: segnet_upsample.index-range
    level: edge
    says: An index beyond the top's plane is rejected. On a GPU it is not checked.
    fix: Raise instead of writing to the next plane.
    source: src/caffe/layers/upsample_layer.cpp
  - id: segnet_upsample.mask-shape
    level: edge
    says: The layer is rejected unless the bottom and the mask have the same four axes.
    fix: Raise instead of broadcasting the mask.
    source: src/caffe/layers/upsample_layer.cpp
  - id: segnet_upsample.scale-fields
    level: edge
    says: scale_h and scale_w come together and without scale, and pad_out needs a scale of 2. All else is rejected.
    fix: Raise for these, unless upsample_h and upsample_w are given.
    source: src/caffe/layers/upsample_layer.cpp
  - id: segnet_upsample.invalid-sizes
    level: edge
    says: A scale, an upsample_h or an upsample_w below 2 is rejected where it is used.
    fix: Raise for these.
    source: src/caffe/layers/upsample_layer.cpp
