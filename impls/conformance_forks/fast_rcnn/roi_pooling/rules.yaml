rules:
  - id: roi_pooling.forward
    level: core
    says: >-
      A region is (image, xmin, ymin, xmax, ymax) and includes both corners. It is cut into pooled_h by pooled_w bins,
      and the top has each channel's maximum in each bin.
    fix: Read x before y, take xmax - xmin + 1 for the width, and start each maximum below every value.
    source: src/caffe/layers/roi_pooling_layer.cpp
  - id: roi_pooling.spatial-scale
    level: core
    says: The corners are multiplied by spatial_scale, and only then rounded.
    fix: Scale the four corners, but not the image's index.
    source: src/caffe/layers/roi_pooling_layer.cpp
  - id: roi_pooling.round-corners
    level: core
    says: Each scaled corner is rounded to the nearest cell.
    fix: Round the corners; do not truncate them or interpolate between cells.
    source: src/caffe/layers/roi_pooling_layer.cpp
  - id: roi_pooling.round-halves
    level: core
    says: A corner halfway between two cells is rounded away from zero.
    fix: Round as C does. NumPy, Torch and ONNX round halves to the even number.
    source: src/caffe/layers/roi_pooling_layer.cpp
  - id: roi_pooling.uneven-bins
    level: core
    says: A bin's start is rounded down and its end up, so neighbouring bins can share cells.
    fix: Take the cells from floor(p * size) up to ceil((p + 1) * size).
    source: src/caffe/layers/roi_pooling_layer.cpp
  - id: roi_pooling.float-bins
    level: core
    says: >-
      The size of a bin is rounded to float32 before it is multiplied, which can add a cell to a bin. With 7 bins the
      shortest region that shows it has 57 cells, and its last bin takes a 58th.
    fix: Divide the length by the number of bins in float32, and then multiply. Adaptive pooling computes exactly.
    source: src/caffe/layers/roi_pooling_layer.cpp
  - id: roi_pooling.outside
    level: core
    says: The grid is laid over the whole region, and each bin is then cut to the map. An empty bin gives 0.
    fix: Clip the bins and not the region, and write 0 where nothing is left.
    source: src/caffe/layers/roi_pooling_layer.cpp
  - id: roi_pooling.image-index
    level: core
    says: A region's first value, truncated, is the index of its image in the batch.
    fix: Pool each region from the image that it names.
    source: src/caffe/layers/roi_pooling_layer.cpp
  - id: roi_pooling.inverted
    level: edge
    says: A region that ends before it starts is one cell long, at its start.
    fix: Take max(last - first + 1, 1) for the length.
    source: src/caffe/layers/roi_pooling_layer.cpp
  - id: roi_pooling.loose-shapes
    level: edge
    says: Only the first five values of a region are read, and a map's missing last axes have size 1.
    fix: Flatten each region and take five values, and append axes of size 1 to the map.
    source: src/caffe/layers/roi_pooling_layer.cpp
  - id: roi_pooling.non-finite
    level: edge
    says: A maximum passes over NaN, and a bin with nothing but NaN and -inf gives -FLT_MAX.
    fix: Start from -FLT_MAX, and take a value only if it is greater.
    source: src/caffe/layers/roi_pooling_layer.cpp
  - id: roi_pooling.pooled-size
    level: edge
    says: A layer whose pooled_h or pooled_w is absent or 0 is rejected.
    fix: Raise instead of copying one size to the other.
    source: src/caffe/layers/roi_pooling_layer.cpp
  - id: roi_pooling.image-range
    level: edge
    says: A region whose image is not in the batch is rejected. On a GPU it is read out of bounds.
    fix: Raise instead of wrapping or clamping the index.
    source: src/caffe/layers/roi_pooling_layer.cpp
