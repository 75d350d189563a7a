rules:
  - id: bias.forward
    level: core
    says: Each value has its bias added.
    fix: Add the bias once, unscaled.
    source: src/caffe/layers/bias_layer.cpp
  - id: bias.backward
    level: core
    check: backward
    says: The bottom and the bias both get the diff.
    fix: Pass the diff on unchanged.
    source: src/caffe/layers/bias_layer.cpp
  - id: bias.alignment
    level: core
    says: The bias lines up with the bottom from axis on, 1 by default, and is repeated over the axes before and after.
    fix: Append a unit axis to the bias for each later axis; NumPy's broadcasting lines up the last axes.
    source: src/caffe/layers/bias_layer.cpp
  - id: bias.axis
    level: core
    says: axis is the first axis of the bottom that the bias spans, and a negative one counts from the end.
    fix: Read the axis from the layer; do not assume the channels.
    source: src/caffe/layers/bias_layer.cpp
  - id: bias.num-axes
    level: core
    says: "A learned bias spans num_axes axes: 1 by default, 0 for a scalar and -1 for all the rest."
    fix: Take the shape of the blob from axis and num_axes.
    source: src/caffe/layers/bias_layer.cpp
  - id: bias.second-bottom
    level: core
    says: With two bottoms the second is the bias; it has no blob, and it gets a gradient.
    fix: Take the bias and its number of axes from the second bottom.
    source: src/caffe/layers/bias_layer.cpp
  - id: bias.num-axes-ignored
    level: edge
    says: With two bottoms num_axes is neither used nor checked.
    fix: Read it only when there is one bottom.
    source: src/caffe/layers/bias_layer.cpp
  - id: bias.scalar
    level: core
    says: A bias without axes applies to every value, and axis need be valid only if the layer has a blob.
    fix: Broadcast the scalar, and give its gradient no axes.
    source: src/caffe/layers/bias_layer.cpp
  - id: bias.summed-gradient
    level: core
    check: backward
    says: The gradient of the bias is summed over all the axes along which it is repeated.
    fix: Sum over the axes before and after it; do not average.
    source: src/caffe/layers/bias_layer.cpp
  - id: bias.non-finite
    level: edge
    says: NaN and infinities follow IEEE arithmetic, and reach only the values and sums that they enter.
    fix: Do not replace them, and do not compute the layer as a product with a diagonal matrix.
    source: src/caffe/layers/bias_layer.cpp
  - id: bias.exact-shape
    level: edge
    says: The second bottom must match the first from axis on exactly; an axis of size 1 does not broadcast.
    fix: Compare the shapes and raise; only a blob without axes is a scalar.
    source: src/caffe/layers/bias_layer.cpp
  - id: bias.axes-fit
    level: edge
    says: A bias that extends past the last axis of the bottom is rejected, and so is a learned one with num_axes below -1.
    fix: Check axis plus the number of axes against the rank, and raise.
    source: src/caffe/layers/bias_layer.cpp
