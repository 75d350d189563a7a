rules:
  - id: convolution.forward
    level: core
    says: Each top value is the dot product of one filter with one window of the bottom.
    fix: Sum weight times value over the channels and the taps, with no scaling and no activation.
    source: src/caffe/layers/conv_layer.cpp
  - id: convolution.backward
    level: core
    check: backward
    says: The bottom's gradient spreads each diff over its window by the weights, and the weights' is diff times window, summed over the positions.
    fix: Differentiate the forward pass, adding where windows overlap.
    source: src/caffe/layers/conv_layer.cpp
  - id: convolution.tap-order
    level: core
    says: "The kernel is not flipped: its first tap meets the first cell of the window, and its last axis is the width."
    fix: Cross-correlate. Do not flip or transpose the kernel.
    source: src/caffe/util/im2col.cpp
  - id: convolution.weight-layout
    level: core
    says: The weights are (num_output, channels / group, kernel...).
    fix: Transpose them, and do not merely reshape, for a framework with another layout.
    source: src/caffe/layers/base_conv_layer.cpp
  - id: convolution.group
    level: core
    says: group cuts the channels and the outputs into that many consecutive blocks, and each block of outputs sees one block of channels.
    fix: Give output o the channels of block o / (num_output / group); do not interleave the groups.
    source: src/caffe/layers/base_conv_layer.cpp
  - id: convolution.stride
    level: core
    says: Windows start every stride cells, from the first cell of the padded bottom.
    fix: Start window p at p * stride - pad.
    source: src/caffe/util/im2col.cpp
  - id: convolution.pad
    level: core
    says: pad adds that many zeros to both ends of a spatial axis.
    fix: Pad both ends equally with zeros. SAME padding in other frameworks can put more at the end.
    source: src/caffe/util/im2col.cpp
  - id: convolution.dilation
    level: core
    says: The taps of a kernel lie dilation cells apart, so it spans dilation * (kernel - 1) + 1 cells.
    fix: Pass the dilation on, and use the span in the size of the top.
    source: src/caffe/util/im2col.cpp
  - id: convolution.round-down
    level: core
    says: The top has (size + 2 * pad - span) / stride + 1 positions, rounded down, so the last cells may be unused.
    fix: Drop a window that does not fit. Only Pooling rounds up.
    source: src/caffe/layers/conv_layer.cpp
  - id: convolution.overhang
    level: edge
    says: A kernel that exceeds the padded bottom by less than the stride gives one window, filled up with zeros.
    fix: Divide toward zero in the size of the top, and pad the end of the axis until the kernel fits.
    source: src/caffe/layers/conv_layer.cpp
  - id: convolution.padding-multiplies
    level: edge
    says: The padding is real zeros, so an infinite or NaN weight or diff that meets it gives NaN.
    fix: Pad first and convolve without padding, or list this rule as an expected failure.
    source: src/caffe/util/im2col.cpp
  - id: convolution.bias
    level: core
    says: bias_term is true by default, and the second blob is then added once to each output.
    fix: Add the bias unless bias_term is present and false.
    source: src/caffe/layers/base_conv_layer.cpp
  - id: convolution.no-bias
    level: core
    says: With bias_term false the layer has one blob and adds nothing.
    fix: Do not create, load or add a bias then.
    source: src/caffe/layers/base_conv_layer.cpp
  - id: convolution.no-spatial-axes
    level: edge
    says: With no axis after the channels the layer is a matrix product with two-axis weights, whatever the kernel, stride and pad.
    fix: Multiply by the weights as a matrix, and add no spatial axes to the top.
    source: src/caffe/layers/base_conv_layer.cpp
  - id: convolution.several-bottoms
    level: core
    says: Each bottom gives its own top, and all use the same blobs.
    fix: Apply the layer to each bottom in turn; do not join or add them.
    source: src/caffe/layers/conv_layer.cpp
  - id: convolution.shared-gradients
    level: core
    check: backward
    says: The gradients of the blobs are summed over all bottoms.
    fix: Add each bottom's share; do not keep only the last.
    source: src/caffe/layers/conv_layer.cpp
  - id: convolution.batch-gradients
    level: core
    check: backward
    says: The gradients of the blobs are summed over the batch.
    fix: Sum over the items; do not average.
    source: src/caffe/layers/conv_layer.cpp
  - id: convolution.non-finite
    level: edge
    says: NaN and infinities spread through every product and sum that they enter, also through a product with 0.
    fix: Do not skip zeros or replace non-finite values, and keep them out of outputs that do not depend on them.
    source: src/caffe/layers/conv_layer.cpp
  - id: convolution.group-divides
    level: edge
    says: group must divide both the channels and num_output.
    fix: Raise when either division leaves a remainder.
    source: src/caffe/layers/base_conv_layer.cpp
  - id: convolution.equal-bottoms
    level: edge
    says: Bottoms of different shapes are rejected, even if only the batch differs.
    fix: Compare every bottom's shape with the first.
    source: src/caffe/layers/base_conv_layer.cpp
  - id: convolution.height-and-width
    level: core
    says: kernel_h, kernel_w, stride_h, stride_w, pad_h and pad_w give the two spatial axes their own sizes.
    fix: Read the _h and _w fields when they are present; the repeated field is then empty.
    source: src/caffe/layers/base_conv_layer.cpp
  - id: convolution.lone-pad
    level: core
    says: pad_h without pad_w, or the reverse, leaves the other axis unpadded.
    fix: Take 0 for the missing half; do not copy the other.
    source: src/caffe/layers/base_conv_layer.cpp
  - id: convolution.per-axis
    level: core
    says: kernel_size, stride, pad and dilation hold one value for all spatial axes, or one for each in order.
    fix: Use every entry of the list, height before width. Two pads are two axes, not a start and an end.
    source: src/caffe/layers/base_conv_layer.cpp
  - id: convolution.axis
    level: core
    says: axis names the channel axis; all axes before it are batch axes and all after it are spatial.
    fix: Add the rank to a negative axis, fold the earlier axes into one batch, and restore them in the top.
    source: src/caffe/layers/base_conv_layer.cpp
  - id: convolution.spatial-axes
    level: core
    says: "The kernel has as many axes as follow the channel axis: one for a bottom with three axes, and any number for more."
    fix: Choose the 1-D, 2-D or N-D operator from the rank of the bottom.
    source: src/caffe/layers/base_conv_layer.cpp
  - id: convolution.force-nd
    level: edge
    says: force_nd_im2col picks another loop in Caffe and changes no result.
    fix: Accept the field and ignore it.
    source: src/caffe/layers/base_conv_layer.cpp
  - id: convolution.zero-dilation
    level: edge
    says: A dilation of 0 is accepted and puts every tap of that axis on the same cell.
    fix: Use the same index formula with a dilation of 0, or list this rule as an expected failure.
    source: src/caffe/util/im2col.cpp
  - id: convolution.invalid-sizes
    level: edge
    says: A kernel size, a stride or a num_output of 0 is rejected, and so is kernel_h or kernel_w alone.
    fix: Raise for these; do not fall back on 1.
    source: src/caffe/layers/base_conv_layer.cpp
  - id: convolution.size-counts
    level: edge
    says: A list of sizes with neither one entry nor one per spatial axis is rejected, and so is a missing kernel size.
    fix: Check the length of each list against the number of spatial axes.
    source: src/caffe/layers/base_conv_layer.cpp
  - id: convolution.conflicting-sizes
    level: edge
    says: An _h or _w field is rejected beside the repeated field, even if it is 0, and unless there are two spatial axes.
    fix: Test whether the fields are present, not whether they are non-zero, and raise.
    source: src/caffe/layers/base_conv_layer.cpp
  - id: convolution.empty-top
    level: edge
    says: A spatial size of the top that comes out as 0 or less is rejected.
    fix: Raise instead of returning an empty top or clamping the size to 1.
    source: src/caffe/blob.cpp
