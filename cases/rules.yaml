# Rules that hold for every layer. Each layer's own are in its folder.
rules:
  - id: layer.blob-counts
    level: edge
    says: A layer with the wrong number of bottoms or tops is rejected.
    fix: Check both counts before computing, and raise instead of ignoring the extra ones.
    source: include/caffe/layer.hpp
  - id: layer.list-lengths
    level: edge
    says: loss_weight needs one entry per top, propagate_down one per bottom, and param at most one per blob.
    fix: Raise when one of these lists is present with another length.
    source: src/caffe/net.cpp
  - id: layer.axis-range
    level: edge
    says: An axis outside -rank to rank - 1 is rejected, so a blob without axes has no valid one.
    fix: Check the range before adding the rank to a negative axis; do not wrap or clamp it.
    source: include/caffe/blob.hpp
  - id: layer.four-axes
    level: edge
    says: Layers that read a blob as (num, channels, height, width) reject one with more than four axes.
    fix: Raise for five or more axes in these layers.
    source: include/caffe/blob.hpp
  - id: layer.engine
    level: edge
    says: A build of Caffe without cuDNN rejects the engine CUDNN, and a build with it computes the layer.
    fix: Ignore the engine. Refusing it fails no check either.
    source: src/caffe/layer_factory.cpp
  - id: layer.blob-shapes
    level: edge
    says: Weights must have exactly the number and the shapes that the layer sets up.
    fix: Compare the shapes when you load weights; do not reshape or broadcast them to fit.
    source: src/caffe/net.cpp
  - id: layer.blob-size
    level: edge
    says: A blob cannot have a negative size, more than 32 axes, or 2^31 values.
    fix: Raise when a computed shape has one of these.
    source: src/caffe/blob.cpp
  - id: layer.revision
    level: edge
    says: Caffe 1.0 does not know Clip, Swish or Pooling's round_mode, and rejects a net that has them. Master computes them.
    fix: Compute them as master does. Refusing them fails no check of revision 1.0 either.
    source: src/caffe/proto/caffe.proto
  - id: layer.source-file
    level: edge
    says: A layer whose parameters name a file is rejected if that file is missing or cannot be parsed.
    fix: Read the file when the layer is set up, and raise instead of falling back on a default.
    source: src/caffe/util/io.cpp
  - id: layer.any-rank
    level: edge
    says: An element-wise layer takes a blob of any rank, from a scalar to 32 axes.
    fix: Keep the shape as it is; do not unpack it into four axes or turn a scalar into a vector.
    source: src/caffe/layers/neuron_layer.cpp
  - id: layer.non-finite-diffs
    level: edge
    check: backward
    says: An element-wise gradient is the top diff times a slope, so an infinite or NaN diff gives NaN even where the slope is 0.
    fix: Multiply the diff by the mask; do not select with it.
    source: src/caffe/layers/relu_layer.cpp
  - id: layer.filler
    level: edge
    says: A filler runs at set-up even when weights are loaded afterwards, so an unknown or impossible one is rejected.
    fix: Validate fillers, or list this rule as an expected failure if your port only loads weights.
    source: include/caffe/filler.hpp
