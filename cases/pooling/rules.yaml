rules:
  - id: pooling.forward
    level: core
    says: By default each value of the top is the maximum of one window of one plane.
    fix: Take the maximum of kernel by kernel cells, moving by the stride from the top left corner; MAX is the default method.
    source: src/caffe/layers/pooling_layer.cpp
  - id: pooling.backward
    level: core
    check: backward
    says: MAX sends each top diff to the cell that held the maximum, and the other cells get 0.
    fix: Remember the index of each maximum and add the diff there.
    source: src/caffe/layers/pooling_layer.cpp
  - id: pooling.average
    level: core
    says: AVE gives the sum of each window over its size, and shares the diff out in the same way.
    fix: Read pooling_param.pool, and divide both the sum and the diff by the size of the window.
    source: src/caffe/layers/pooling_layer.cpp
  - id: pooling.ceil
    level: core
    says: The top has ceil((size + 2 * pad - kernel) / stride) + 1 windows, so the last may hang over the edge.
    fix: Round up, unlike in a convolution. Set ceil_mode, or pad the end only; SAME padding moves the windows.
    source: src/caffe/layers/pooling_layer.cpp
  - id: pooling.drop-last-window
    level: core
    says: With padding, a last window that would start at or beyond size + pad is dropped.
    fix: After rounding up, subtract 1 if (count - 1) * stride >= size + pad.
    source: src/caffe/layers/pooling_layer.cpp
  - id: pooling.drop-on-both-axes
    level: edge
    says: Padding on one axis makes the other axis drop its empty last window too.
    fix: Apply the test for the last window to both axes whenever pad_h or pad_w is not 0.
    source: src/caffe/layers/pooling_layer.cpp
  - id: pooling.empty-window
    level: edge
    says: Without padding an empty last window is kept. MAX gives -FLT_MAX with index -1; AVE gives NaN if it starts right at the edge, else 0.
    fix: When the stride exceeds the kernel, append the row or column that ceil_mode drops.
    source: src/caffe/layers/pooling_layer.cpp
  - id: pooling.round-mode
    level: core
    revision: master
    says: With round_mode FLOOR the number of windows is rounded down.
    fix: Read round_mode, and round up only for CEIL, the default.
    source: src/caffe/layers/pooling_layer.cpp
  - id: pooling.default-stride
    level: core
    says: The stride defaults to 1.
    fix: Pass the stride explicitly; Torch and Keras default it to the kernel.
    source: src/caffe/layers/pooling_layer.cpp
  - id: pooling.per-axis
    level: core
    says: kernel_h, stride_h and pad_h apply to the rows, and the fields that end in _w to the columns.
    fix: Read each pair when it is present, in the order height, width.
    source: src/caffe/layers/pooling_layer.cpp
  - id: pooling.lone-kernel-side
    level: edge
    says: A lone kernel_h or kernel_w beside kernel_size is ignored.
    fix: Let kernel_size win whenever it is present.
    source: src/caffe/layers/pooling_layer.cpp
  - id: pooling.max-padding
    level: core
    says: MAX never takes a padded cell, so a window of negative values has a negative maximum.
    fix: Pad with the lowest float, not with zeros.
    source: src/caffe/layers/pooling_layer.cpp
  - id: pooling.average-padding
    level: core
    says: AVE counts padded cells as zeros, in the divisor too.
    fix: Set count_include_pad; ONNX and TensorFlow leave the padding out by default.
    source: src/caffe/layers/pooling_layer.cpp
  - id: pooling.average-overhang
    level: core
    says: The divisor of AVE leaves out the part of a window that hangs beyond the padding.
    fix: Divide by the window's extent clipped to size + pad, not by the kernel's area.
    source: src/caffe/layers/pooling_layer.cpp
  - id: pooling.wide-pad
    level: edge
    says: The pad may be anything below the kernel, also more than half of it.
    fix: Pad the input yourself where the operator refuses such a pad.
    source: src/caffe/layers/pooling_layer.cpp
  - id: pooling.large-kernel
    level: edge
    says: A kernel that exceeds the padded input by less than the stride gives one window.
    fix: Use the same formula for the size, and clip the window to the input.
    source: src/caffe/layers/pooling_layer.cpp
  - id: pooling.global
    level: core
    says: global_pooling makes the kernel the whole plane, and the top keeps two axes of size 1.
    fix: Reduce over the last two axes of the actual input and keep them.
    source: src/caffe/layers/pooling_layer.cpp
  - id: pooling.overlap
    level: core
    check: backward
    says: A cell in several windows gets the sum of their diffs.
    fix: Add into the gradient; do not assign.
    source: src/caffe/layers/pooling_layer.cpp
  - id: pooling.ties
    level: core
    check: backward
    says: Among equal maxima the first in row-major order takes the whole diff.
    fix: Scan rows, then columns, and replace the best only for a strictly greater value. Do not share or repeat the diff.
    source: src/caffe/layers/pooling_layer.cpp
  - id: pooling.mask
    level: core
    says: The second top of MAX holds h * width + w of each maximum within its unpadded plane, and its diff is ignored.
    fix: Remove the offsets of the sample, the channel and the padding from the index, and return it as a float.
    source: src/caffe/layers/pooling_layer.cpp
  - id: pooling.mask-ties
    level: core
    says: Among equal maxima the mask names the first in row-major order.
    fix: Replace the best only for a strictly greater value.
    source: src/caffe/layers/pooling_layer.cpp
  - id: pooling.max-non-finite
    level: edge
    says: MAX passes over NaN, and a window with nothing above -FLT_MAX gives -FLT_MAX with index -1.
    fix: Replace NaN and -inf by -FLT_MAX before pooling.
    source: src/caffe/layers/pooling_layer.cpp
  - id: pooling.average-non-finite
    level: edge
    says: In AVE a NaN or an infinity reaches the windows that hold it, and no others.
    fix: Sum each window on its own; running sums and products with a mask spread NaN.
    source: src/caffe/layers/pooling_layer.cpp
  - id: pooling.four-axes
    level: edge
    says: A bottom without exactly four axes is rejected.
    fix: Raise for any other rank; there is no 1-D or 3-D pooling.
    source: src/caffe/layers/pooling_layer.cpp
  - id: pooling.kernel-fields
    level: edge
    says: Exactly one of kernel_size and the pair of kernel_h and kernel_w must be given.
    fix: Test for the presence of the fields, and raise otherwise.
    source: src/caffe/layers/pooling_layer.cpp
  - id: pooling.field-pairs
    level: edge
    says: Half a pair of pads or strides is rejected, and so is a pair beside pad or stride.
    fix: Test for the presence of the fields, even when they hold the default.
    source: src/caffe/layers/pooling_layer.cpp
  - id: pooling.global-options
    level: edge
    says: global_pooling with a kernel field, a pad or a stride other than 1 is rejected.
    fix: Raise instead of ignoring them.
    source: src/caffe/layers/pooling_layer.cpp
  - id: pooling.zero-size
    level: edge
    says: A kernel or a stride of 0 is rejected.
    fix: Raise for 0; it does not mean the default.
    source: src/caffe/layers/pooling_layer.cpp
  - id: pooling.pad-limit
    level: edge
    says: A pad that is not smaller than the kernel is rejected.
    fix: Compare them on each axis and raise.
    source: src/caffe/layers/pooling_layer.cpp
  - id: pooling.no-window
    level: edge
    says: A kernel so large that the formula gives no window is rejected.
    fix: Raise when the top would be empty; do not shrink the kernel.
    source: src/caffe/layers/pooling_layer.cpp
  - id: pooling.mask-needs-max
    level: edge
    says: A second top is rejected unless the method is MAX.
    fix: Raise for two tops with AVE.
    source: src/caffe/layers/pooling_layer.cpp
