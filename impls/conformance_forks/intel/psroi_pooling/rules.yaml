rules:
  - id: psroi_pooling.forward
    level: core
    says: >-
      A region is (image, xmin, ymin, xmax, ymax), and reaches to xmax + 1 and ymax + 1. It is cut into group_size by
      group_size bins, and the top has the mean of each.
    fix: Add 1 to the far corner before scaling it, and average over the cells of each bin.
    source: src/caffe/layers/psroi_pooling_layer.cpp
  - id: psroi_pooling.backward
    level: core
    check: backward
    says: Each cell of a bin gets the bin's diff divided by its number of cells, summed over the regions.
    fix: Accumulate the shares of regions that overlap, and give the regions no gradient.
    source: src/caffe/layers/psroi_pooling_layer.cpp
  - id: psroi_pooling.channel-order
    level: core
    says: Bin (i, j) of output c reads the channel (c * group_size + i) * group_size + j.
    fix: Read the channels as (output_dim, group_size, group_size).
    source: src/caffe/layers/psroi_pooling_layer.cpp
  - id: psroi_pooling.spatial-scale
    level: core
    says: The corners are multiplied by spatial_scale after they are rounded, and keep their fractions on the map.
    fix: Round, then scale, and do not round again. ROIPooling has the other order.
    source: src/caffe/layers/psroi_pooling_layer.cpp
  - id: psroi_pooling.round-corners
    level: core
    says: Each corner is rounded to the nearest pixel of the image.
    fix: Round the corners before anything else.
    source: src/caffe/layers/psroi_pooling_layer.cpp
  - id: psroi_pooling.round-halves
    level: core
    says: A corner halfway between two pixels is rounded away from zero.
    fix: Round as C does. NumPy, Torch and ONNX round halves to the even number.
    source: src/caffe/layers/psroi_pooling_layer.cpp
  - id: psroi_pooling.uneven-bins
    level: core
    says: A bin's start is rounded down and its end up, and every cell in it has the same weight.
    fix: Take the cells from floor(p * size + start) up to ceil((p + 1) * size + start); do not interpolate.
    source: src/caffe/layers/psroi_pooling_layer.cpp
  - id: psroi_pooling.float-bins
    level: edge
    says: >-
      The edges of the bins are rounded to float32 at each step, so one that should be a whole number can add a cell.
      A build that fuses the multiplication and the addition may decide otherwise.
    fix: Divide, multiply and add in float32, with a rounding after each.
    source: src/caffe/layers/psroi_pooling_layer.cpp
  - id: psroi_pooling.outside
    level: core
    says: Each bin is cut to the map, and its mean is over the cells that are left. An empty bin gives 0.
    fix: Clip the bins and not the region, and divide by the clipped area.
    source: src/caffe/layers/psroi_pooling_layer.cpp
  - id: psroi_pooling.image-index
    level: core
    says: A region's first value, truncated, is the index of its image in the batch.
    fix: Pool each region from the image that it names.
    source: src/caffe/layers/psroi_pooling_layer.cpp
  - id: psroi_pooling.tiny-region
    level: edge
    says: A region is at least 0.1 cells long, even if it ends before it starts.
    fix: Take max(end - start, 0.1) for the length.
    source: src/caffe/layers/psroi_pooling_layer.cpp
  - id: psroi_pooling.loose-shapes
    level: edge
    says: The regions follow each other every five values whatever their shape, and a map's missing axes have size 1.
    fix: Flatten the regions and take five values for each row, and append axes of size 1 to the map.
    source: src/caffe/layers/psroi_pooling_layer.cpp
  - id: psroi_pooling.non-finite
    level: edge
    says: NaN and infinities reach only the bins that hold them, and a bin's diff only its own cells.
    fix: Add up only the cells of a bin. Masks and running sums carry such values to other bins.
    source: src/caffe/layers/psroi_pooling_layer.cpp
  - id: psroi_pooling.sizes
    level: edge
    says: It is rejected unless both sizes are positive and the map has output_dim * group_size² channels.
    fix: Raise instead of working one size out from the other.
    source: src/caffe/layers/psroi_pooling_layer.cpp
