rules:
  - id: im2col.forward
    level: core
    says: The top holds the windows of the bottom, and keeps one axis for each spatial axis.
    fix: Return (batch, channels * taps, positions...); do not flatten the positions into one axis.
    source: src/caffe/layers/im2col_layer.cpp
  - id: im2col.backward
    level: core
    check: backward
    says: Each diff goes to the cell that its value came from.
    fix: Scatter the diffs back, and give 0 to the cells that no window covers.
    source: src/caffe/layers/im2col_layer.cpp
  - id: im2col.tap-order
    level: core
    says: Within a channel the taps are in row-major order, unflipped.
    fix: Let the last axis of the kernel vary fastest.
    source: src/caffe/util/im2col.cpp
  - id: im2col.channel-order
    level: core
    says: The top's channels are ordered by the bottom's channel first, and by tap within it.
    fix: Use channel * taps + tap. TensorFlow's patches have the channel last.
    source: src/caffe/util/im2col.cpp
  - id: im2col.overlap
    level: core
    check: backward
    says: A cell that lies in several windows gets the sum of their diffs.
    fix: Accumulate; do not overwrite or average.
    source: src/caffe/util/im2col.cpp
  - id: im2col.ignored-fields
    level: edge
    says: group, num_output, bias_term and engine have no effect, whatever their values.
    fix: Do not read or check these fields.
    source: src/caffe/layers/im2col_layer.cpp
  - id: im2col.non-finite
    level: edge
    says: Values are copied, so NaN and infinities reach only their own places.
    fix: Copy the values; a convolution with a one-hot kernel spreads NaN over the window.
    source: src/caffe/util/im2col.cpp
  - id: im2col.needs-spatial-axis
    level: edge
    says: A bottom with no axis after the channel axis is rejected.
    fix: Raise for it, although Convolution accepts one.
    source: src/caffe/layers/im2col_layer.cpp
  - id: im2col.stride
    level: core
    says: Windows start every stride cells, from the first cell of the padded bottom.
    fix: Start window p at p * stride - pad.
    source: src/caffe/util/im2col.cpp
  - id: im2col.pad
    level: core
    says: pad adds that many zeros to both ends of a spatial axis.
    fix: Pad both ends equally with zeros. SAME padding in other frameworks can put more at the end.
    source: src/caffe/util/im2col.cpp
  - id: im2col.dilation
    level: core
    says: The taps of a kernel lie dilation cells apart, so it spans dilation * (kernel - 1) + 1 cells.
    fix: Pass the dilation on, and use the span in the size of the top.
    source: src/caffe/util/im2col.cpp
  - id: im2col.round-down
    level: core
    says: The top has (size + 2 * pad - span) / stride + 1 positions, rounded down, so the last cells may be unused.
    fix: Drop a window that does not fit. Only Pooling rounds up.
    source: src/caffe/layers/im2col_layer.cpp
  - id: im2col.overhang
    level: edge
    says: A kernel that exceeds the padded bottom by less than the stride gives one window, filled up with zeros.
    fix: Divide toward zero in the size of the top, and pad the end of the axis until the kernel fits.
    source: src/caffe/layers/im2col_layer.cpp
  - id: im2col.height-and-width
    level: core
    says: kernel_h, kernel_w, stride_h, stride_w, pad_h and pad_w give the two spatial axes their own sizes.
    fix: Read the _h and _w fields when they are present; the repeated field is then empty.
    source: src/caffe/layers/im2col_layer.cpp
  - id: im2col.lone-pad
    level: core
    says: pad_h without pad_w, or the reverse, leaves the other axis unpadded.
    fix: Take 0 for the missing half; do not copy the other.
    source: src/caffe/layers/im2col_layer.cpp
  - id: im2col.per-axis
    level: core
    says: kernel_size, stride, pad and dilation hold one value for all spatial axes, or one for each in order.
    fix: Use every entry of the list, height before width. Two pads are two axes, not a start and an end.
    source: src/caffe/layers/im2col_layer.cpp
  - id: im2col.axis
    level: core
    says: axis names the channel axis; all axes before it are batch axes and all after it are spatial.
    fix: Add the rank to a negative axis, fold the earlier axes into one batch, and restore them in the top.
    source: src/caffe/layers/im2col_layer.cpp
  - id: im2col.spatial-axes
    level: core
    says: "The kernel has as many axes as follow the channel axis: one for a bottom with three axes, and any number for more."
    fix: Choose the 1-D, 2-D or N-D operator from the rank of the bottom.
    source: src/caffe/layers/im2col_layer.cpp
  - id: im2col.force-nd
    level: edge
    says: force_nd_im2col picks another loop in Caffe and changes no result.
    fix: Accept the field and ignore it.
    source: src/caffe/layers/im2col_layer.cpp
  - id: im2col.zero-dilation
    level: edge
    says: A dilation of 0 is accepted and puts every tap of that axis on the same cell.
    fix: Use the same index formula with a dilation of 0, or list this rule as an expected failure.
    source: src/caffe/util/im2col.cpp
  - id: im2col.invalid-sizes
    level: edge
    says: A kernel size or a stride of 0 is rejected, and so is kernel_h or kernel_w alone.
    fix: Raise for these; do not fall back on 1.
    source: src/caffe/layers/im2col_layer.cpp
  - id: im2col.size-counts
    level: edge
    says: A list of sizes with neither one entry nor one per spatial axis is rejected, and so is a missing kernel size.
    fix: Check the length of each list against the number of spatial axes.
    source: src/caffe/layers/im2col_layer.cpp
  - id: im2col.conflicting-sizes
    level: edge
    says: An _h or _w field is rejected beside the repeated field, even if it is 0, and unless there are two spatial axes.
    fix: Test whether the fields are present, not whether they are non-zero, and raise.
    source: src/caffe/layers/im2col_layer.cpp
  - id: im2col.empty-top
    level: edge
    says: A spatial size of the top that comes out as 0 or less is rejected.
    fix: Raise instead of returning an empty top or clamping the size to 1.
    source: src/caffe/blob.cpp
