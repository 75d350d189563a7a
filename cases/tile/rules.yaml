rules:
  - id: tile.forward
    level: core
    says: The top holds the bottom tiles times along axis 1.
    fix: Repeat along axis 1 alone; a short list of repeats in np.tile applies to the last axes.
    source: src/caffe/layers/tile_layer.cpp
  - id: tile.backward
    level: core
    check: backward
    says: The gradient is the sum of the diffs of all copies.
    fix: Reshape the diff to (outer, tiles, inner) and add over the tiles.
    source: src/caffe/layers/tile_layer.cpp
  - id: tile.blocks
    level: core
    says: The whole axis repeats as a block, so 1 2 becomes 1 2 1 2.
    fix: Use np.tile or Tensor.repeat, not np.repeat or repeat_interleave.
    source: src/caffe/layers/tile_layer.cpp
  - id: tile.axis
    level: core
    says: tile_param.axis picks the axis to repeat along.
    fix: Read the axis from the layer.
    source: src/caffe/layers/tile_layer.cpp
  - id: tile.negative-axis
    level: core
    says: A negative axis counts from the end.
    fix: Add the rank to it.
    source: src/caffe/layers/tile_layer.cpp
  - id: tile.tiles-required
    level: edge
    says: tiles has no default and must be positive.
    fix: Raise when it is absent or 0.
    source: src/caffe/layers/tile_layer.cpp
