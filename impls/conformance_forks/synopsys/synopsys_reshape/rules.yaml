rules:
  - id: synopsys_reshape.forward
    level: core
    says: With a pixelshuffler of r, every r * r channels become one, filling blocks of r by r pixels by rows.
    fix: View the bottom as (N, C, r, r, H, W), and transpose it to (N, C, H, r, W, r) before joining the axes.
    source: src/caffe/layers/reshape_layer.cpp
  - id: synopsys_reshape.backward
    level: core
    check: backward
    says: Each value of the top diff goes back to the place that its top came from.
    fix: Apply the inverse shuffle, which Torch calls pixel_unshuffle.
    source: src/caffe/layers/reshape_layer.cpp
  - id: synopsys_reshape.channel-order
    level: core
    says: Channel c of the top is made of the r * r adjacent channels from c * r * r on.
    fix: Use Torch's pixel_shuffle or DepthToSpace in the mode CRD, and not TensorFlow's order or the default mode DCR.
    source: src/caffe/layers/reshape_layer.cpp
  - id: synopsys_reshape.no-shuffle
    level: core
    says: With a pixelshuffler of 1, the default, the layer is BVLC's Reshape.
    fix: Follow shape, axis and num_axes then, instead of returning the bottom as it is.
    source: src/caffe/layers/reshape_layer.cpp
  - id: synopsys_reshape.ignores-shape
    level: edge
    says: A pixel shuffle neither reads nor checks shape, axis and num_axes.
    fix: Look at pixelshuffler first, and at the other fields only if it is 1.
    source: src/caffe/layers/reshape_layer.cpp
  - id: synopsys_reshape.later-axes
    level: edge
    says: A pixel shuffle drops axes of size 1 after the fourth, and rejects any larger ones there.
    fix: Shuffle axes 1 to 3 and not the last three, and raise if more values lie behind them.
    source: src/caffe/layers/reshape_layer.cpp
  - id: synopsys_reshape.whole-blocks
    level: edge
    says: A negative pixelshuffler, or one whose square does not divide the channels, is rejected.
    fix: Raise instead of dropping the last channels.
    source: src/caffe/layers/reshape_layer.cpp
