rules:
  - id: scale.forward
    level: core
    says: Each value is multiplied by its factor.
    fix: Multiply, with no normalisation; that is BatchNorm's part.
    source: src/caffe/layers/scale_layer.cpp
  - id: scale.backward
    level: core
    check: backward
    says: The bottom's gradient is diff * factor, and the factor's is diff * bottom.
    fix: Use the bottom, not the top, for the factor's gradient.
    source: src/caffe/layers/scale_layer.cpp
  - id: scale.bias
    level: core
    says: With bias_term, false by default, the last blob is added after the product.
    fix: Compute bottom * factor + bias, with the bias lined up as the factor is.
    source: src/caffe/layers/scale_layer.cpp
  - id: scale.bias-is-only-blob
    level: core
    says: With two bottoms the bias is the only blob, and has the shape of the second bottom.
    fix: Take the bias from the last blob; do not mistake the first blob for the factor.
    source: src/caffe/layers/scale_layer.cpp
  - id: scale.alignment
    level: core
    says: The factor lines up with the bottom from axis on, 1 by default, and is repeated over the axes before and after.
    fix: Append a unit axis to the factor for each later axis; NumPy's broadcasting lines up the last axes.
    source: src/caffe/layers/scale_layer.cpp
  - id: scale.axis
    level: core
    says: axis is the first axis of the bottom that the factor spans, and a negative one counts from the end.
    fix: Read the axis from the layer; do not assume the channels.
    source: src/caffe/layers/scale_layer.cpp
  - id: scale.num-axes
    level: core
    says: "A learned factor spans num_axes axes: 1 by default, 0 for a scalar and -1 for all the rest."
    fix: Take the shape of the blob from axis and num_axes.
    source: src/caffe/layers/scale_layer.cpp
  - id: scale.second-bottom
    level: core
    says: With two bottoms the second is the factor; it has no blob, and it gets a gradient.
    fix: Take the factor and its number of axes from the second bottom.
    source: src/caffe/layers/scale_layer.cpp
  - id: scale.num-axes-ignored
    level: edge
    says: With two bottoms num_axes is neither used nor checked.
    fix: Read it only when there is one bottom.
    source: src/caffe/layers/scale_layer.cpp
  - id: scale.scalar
    level: core
    says: A factor without axes applies to every value, and axis need be valid only if the layer has a blob.
    fix: Broadcast the scalar, and give its gradient no axes.
    source: src/caffe/layers/scale_layer.cpp
  - id: scale.summed-gradient
    level: core
    check: backward
    says: The gradient of the factor is summed over all the axes along which it is repeated.
    fix: Sum over the axes before and after it; do not average.
    source: src/caffe/layers/scale_layer.cpp
  - id: scale.non-finite
    level: edge
    says: NaN and infinities follow IEEE arithmetic, and reach only the values and sums that they enter.
    fix: Do not replace them, and do not compute the layer as a product with a diagonal matrix.
    source: src/caffe/layers/scale_layer.cpp
  - id: scale.exact-shape
    level: edge
    says: The second bottom must match the first from axis on exactly; an axis of size 1 does not broadcast.
    fix: Compare the shapes and raise; only a blob without axes is a scalar.
    source: src/caffe/layers/scale_layer.cpp
  - id: scale.axes-fit
    level: edge
    says: A factor that extends past the last axis of the bottom is rejected, and so is a learned one with num_axes below -1.
    fix: Check axis plus the number of axes against the rank, and raise.
    source: src/caffe/layers/scale_layer.cpp
