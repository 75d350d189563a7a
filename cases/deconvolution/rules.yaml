rules:
  - id: deconvolution.forward
    level: core
    says: Each bottom value adds its filter, scaled by that value, to one window of the top.
    fix: Use a transposed convolution, with no scaling and no activation.
    source: src/caffe/layers/deconv_layer.cpp
  - id: deconvolution.backward
    level: core
    check: backward
    says: The bottom's gradient is the convolution of the diff with the weights, and the weights' is bottom value times window of the diff, summed.
    fix: Differentiate the forward pass.
    source: src/caffe/layers/deconv_layer.cpp
  - id: deconvolution.tap-order
    level: core
    says: "The filter is placed unflipped: its first tap lands on the first cell of the window."
    fix: Flip the kernel only if you compute the layer as a convolution of the spread-out bottom.
    source: src/caffe/util/im2col.cpp
  - id: deconvolution.weight-layout
    level: core
    says: The weights are (channels, num_output / group, kernel...), with the bottom's channels first.
    fix: Do not read them in Convolution's layout; swap the first two axes within each group if you need that.
    source: src/caffe/layers/base_conv_layer.cpp
  - id: deconvolution.group
    level: core
    says: group cuts the channels and the outputs into that many consecutive blocks, and each block of channels feeds one block of outputs.
    fix: Pass the group on; the second axis of the weights is num_output / group.
    source: src/caffe/layers/base_conv_layer.cpp
  - id: deconvolution.stride
    level: core
    says: Windows start every stride cells, and the top has stride * (size - 1) + span - 2 * pad cells.
    fix: Use no output padding, and do not take size * stride as the size of the top.
    source: src/caffe/layers/deconv_layer.cpp
  - id: deconvolution.pad
    level: core
    says: pad removes that many cells from both ends of the top.
    fix: Crop the result equally at both ends; do not pad the bottom.
    source: src/caffe/layers/deconv_layer.cpp
  - id: deconvolution.dilation
    level: core
    says: The taps of a filter land dilation cells apart, so it spans dilation * (kernel - 1) + 1 cells.
    fix: Pass the dilation on, and use the span in the size of the top.
    source: src/caffe/layers/deconv_layer.cpp
  - id: deconvolution.overlap
    level: core
    says: Where windows overlap, their values are added.
    fix: Accumulate into the top; do not overwrite or average.
    source: src/caffe/util/im2col.cpp
  - id: deconvolution.padding-multiplies
    level: edge
    check: backward
    says: In the backward pass the cropped cells are real zeros, so an infinite or NaN weight or bottom value that meets them gives NaN.
    fix: Crop after an unpadded operator, or list this rule as an expected failure.
    source: src/caffe/util/im2col.cpp
  - id: deconvolution.any-engine
    level: edge
    says: Caffe 1.0 ignores a Deconvolution's engine, even CUDNN, which master without cuDNN rejects.
    fix: Accept every engine when call.revision is 1.0.
    source: src/caffe/layers/deconv_layer.cpp
  - id: deconvolution.bias
    level: core
    says: bias_term is true by default, and the second blob is then added once to each output.
    fix: Add the bias unless bias_term is present and false.
    source: src/caffe/layers/base_conv_layer.cpp
  - id: deconvolution.no-bias
    level: core
    says: With bias_term false the layer has one blob and adds nothing.
    fix: Do not create, load or add a bias then.
    source: src/caffe/layers/base_conv_layer.cpp
  - id: deconvolution.no-spatial-axes
    level: edge
    says: With no axis after the channels the layer is a matrix product with two-axis weights, whatever the kernel, stride and pad.
    fix: Multiply by the weights as a matrix, and add no spatial axes to the top.
    source: src/caffe/layers/base_conv_layer.cpp
  - id: deconvolution.several-bottoms
    level: core
    says: Each bottom gives its own top, and all use the same blobs.
    fix: Apply the layer to each bottom in turn; do not join or add them.
    source: src/caffe/layers/deconv_layer.cpp
  - id: deconvolution.shared-gradients
    level: core
    check: backward
    says: The gradients of the blobs are summed over all bottoms.
    fix: Add each bottom's share; do not keep only the last.
    source: src/caffe/layers/deconv_layer.cpp
  - id: deconvolution.batch-gradients
    level: core
    check: backward
    says: The gradients of the blobs are summed over the batch.
    fix: Sum over the items; do not average.
    source: src/caffe/layers/deconv_layer.cpp
  - id: deconvolution.non-finite
    level: edge
    says: NaN and infinities spread through every product and sum that they enter, also through a product with 0.
    fix: Do not skip zeros or replace non-finite values, and keep them out of outputs that do not depend on them.
    source: src/caffe/layers/deconv_layer.cpp
  - id: deconvolution.group-divides
    level: edge
    says: group must divide both the channels and num_output.
    fix: Raise when either division leaves a remainder.
    source: src/caffe/layers/base_conv_layer.cpp
  - id: deconvolution.equal-bottoms
    level: edge
    says: Bottoms of different shapes are rejected, even if only the batch differs.
    fix: Compare every bottom's shape with the first.
    source: src/caffe/layers/base_conv_layer.cpp
  - id: deconvolution.height-and-width
    level: core
    says: kernel_h, kernel_w, stride_h, stride_w, pad_h and pad_w give the two spatial axes their own sizes.
    fix: Read the _h and _w fields when they are present; the repeated field is then empty.
    source: src/caffe/layers/base_conv_layer.cpp
  - id: deconvolution.lone-pad
    level: core
    says: pad_h without pad_w, or the reverse, leaves the other axis unpadded.
    fix: Take 0 for the missing half; do not copy the other.
    source: src/caffe/layers/base_conv_layer.cpp
  - id: deconvolution.per-axis
    level: core
    says: kernel_size, stride, pad and dilation hold one value for all spatial axes, or one for each in order.
    fix: Use every entry of the list, height before width. Two pads are two axes, not a start and an end.
    source: src/caffe/layers/base_conv_layer.cpp
  - id: deconvolution.axis
    level: core
    says: axis names the channel axis; all axes before it are batch axes and all after it are spatial.
    fix: Add the rank to a negative axis, fold the earlier axes into one batch, and restore them in the top.
    source: src/caffe/layers/base_conv_layer.cpp
  - id: deconvolution.spatial-axes
    level: core
    says: "The kernel has as many axes as follow the channel axis: one for a bottom with three axes, and any number for more."
    fix: Choose the 1-D, 2-D or N-D operator from the rank of the bottom.
    source: src/caffe/layers/base_conv_layer.cpp
  - id: deconvolution.force-nd
    level: edge
    says: force_nd_im2col picks another loop in Caffe and changes no result.
    fix: Accept the field and ignore it.
    source: src/caffe/layers/base_conv_layer.cpp
  - id: deconvolution.zero-dilation
    level: edge
    says: A dilation of 0 is accepted and puts every tap of that axis on the same cell.
    fix: Use the same index formula with a dilation of 0, or list this rule as an expected failure.
    source: src/caffe/util/im2col.cpp
  - id: deconvolution.invalid-sizes
    level: edge
    says: A kernel size, a stride or a num_output of 0 is rejected, and so is kernel_h or kernel_w alone.
    fix: Raise for these; do not fall back on 1.
    source: src/caffe/layers/base_conv_layer.cpp
  - id: deconvolution.size-counts
    level: edge
    says: A list of sizes with neither one entry nor one per spatial axis is rejected, and so is a missing kernel size.
    fix: Check the length of each list against the number of spatial axes.
    source: src/caffe/layers/base_conv_layer.cpp
  - id: deconvolution.conflicting-sizes
    level: edge
    says: An _h or _w field is rejected beside the repeated field, even if it is 0, and unless there are two spatial axes.
    fix: Test whether the fields are present, not whether they are non-zero, and raise.
    source: src/caffe/layers/base_conv_layer.cpp
  - id: deconvolution.empty-top
    level: edge
    says: A spatial size of the top that comes out as 0 or less is rejected.
    fix: Raise instead of returning an empty top or clamping the size to 1.
    source: src/caffe/blob.cpp
