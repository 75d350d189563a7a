# Where OpenCV 4.14 differs from Caffe 1.0. Other releases of OpenCV may need other entries.
failures:
  # Other values or shapes than Caffe's on ordinary inputs, without an error.
  - rule: batch_norm.use-global-stats
    status: [fail, error]
    backend: opencv
    reason: With batch statistics, OpenCV divides by sqrt(1 + eps) once more, and refuses a batch above 1.
  - rule: concat.concat-dim
    status: [fail, error]
    backend: opencv
    reason: OpenCV ignores concat_dim and joins along axis 1.
  - rule: convolution.lone-pad
    backend: opencv
    reason: OpenCV ignores pad_h or pad_w unless both are given.
  - rule: deconvolution.dilation
    status: [fail, error]
    backend: opencv
    reason: OpenCV leaves the dilation out of the size of the top, which comes out too small.
  - rule: deconvolution.lone-pad
    backend: opencv
    reason: OpenCV ignores pad_h or pad_w unless both are given.
  - rule: inner_product.transpose
    backend: opencv
    reason: OpenCV ignores transpose and reads the weights as (outputs, inputs).
  - rule: log.base
    backend: opencv
    reason: OpenCV's Log is the natural logarithm and ignores base.
  - rule: log.scale
    backend: opencv
    reason: OpenCV's Log ignores scale.
  - rule: log.shift
    backend: opencv
    reason: OpenCV's Log ignores shift.
  - rule: lrn.defaults
    backend: opencv
    reason: OpenCV's default alpha is 0.0001, and Caffe's is 1.
  - rule: lrn.k
    backend: opencv
    reason: OpenCV ignores k and uses 1.
  - rule: mvn.eps-outside-root
    backend: opencv
    reason: OpenCV adds eps to the variance, and Caffe to the deviation. Even the default shows on faint planes.
  - rule: mvn.four-axis-top
    status: [fail, error]
    backend: opencv
    reason: OpenCV keeps the rank of the bottom, and refuses fewer than three axes unless across_channels is set.
  - rule: mvn.large-mean
    backend: opencv
    reason: OpenCV's variance cancels when the mean is far larger than the deviation.
  - rule: pooling.drop-on-both-axes
    backend: opencv
    reason: OpenCV drops a last window that starts outside the input only on an axis that is itself padded.
  - rule: scale.bias-is-only-blob
    status: [fail, error]
    backend: opencv
    reason: With two bottoms and a bias, OpenCV adds the bias and ignores the second bottom.
  - rule: slice.slice-dim
    backend: opencv
    reason: OpenCV ignores slice_dim and cuts axis 1.
  - rule: tanh.small-values
    backend: opencv
    reason: OpenCV's vectorised tanh has an absolute error of about 1e-7, so values near zero lose their digits.

  # Other values on degenerate or non-finite inputs.
  - rule: batch_norm.unchecked-eps
    backend: opencv
    reason: With eps and the variance both 0, OpenCV's folded scale and shift give NaN where Caffe gives infinity.
  - case: concat/one-bottom[axis=0]
    backend: opencv
    reason: OpenCV fuses away a Concat of the net's only input along axis 0, and returns uninitialised memory.
  - rule: dropout.own-phase
    backend: opencv
    reason: OpenCV's Dropout copies its bottom, even when the layer's own phase is TRAIN.
  - rule: eltwise.max-nan
    backend: opencv
    reason: In OpenCV's maximum, NaN comes through from other bottoms than in Caffe's.
  - rule: exp.separate-shift
    backend: opencv
    reason: OpenCV adds the shift before the exponential, so it does not overflow where Caffe does.
  - rule: lrn.non-finite
    backend: opencv
    reason: Within a channel, OpenCV lets NaN or infinity spread to pixels beyond the window.
  - case: mvn/non-finite[value=inf,variance=true]
    backend: opencv
    reason: In a plane that holds infinity, OpenCV gives -inf where Caffe gives NaN.
  - rule: pooling.empty-window
    backend: opencv
    reason: OpenCV gives 0 as the maximum of an empty window, and Caffe -FLT_MAX.
  - rule: power.constant
    backend: opencv
    reason: With scale 0, OpenCV still multiplies the bottom, so NaN and infinity give NaN.
  - rule: power.zero-base
    backend: opencv
    reason: OpenCV loses the sign of -0, so its power -1 is inf instead of -inf.
  - rule: prelu.non-finite
    backend: opencv
    reason: A non-finite slope leaves positive values unchanged in OpenCV, and makes them NaN in Caffe.

  # Layers that Caffe runs and OpenCV refuses.
  - rule: convolution.axis
    status: error
    backend: opencv
    reason: OpenCV ignores axis and takes axis 1 for the channels.
  - rule: convolution.no-spatial-axes
    status: error
    backend: opencv
    reason: OpenCV's Convolution needs a spatial axis.
  - rule: convolution.overhang
    status: error
    backend: opencv
    reason: OpenCV gives no window where the kernel is larger than the padded input.
  - rule: convolution.spatial-axes
    status: error
    backend: opencv
    reason: OpenCV takes at most three spatial axes, and three reliably only if its lists of sizes name each.
  - rule: convolution.zero-dilation
    status: error
    backend: opencv
    reason: OpenCV refuses a dilation of 0.
  - rule: deconvolution.axis
    status: error
    backend: opencv
    reason: OpenCV ignores axis and takes axis 1 for the channels.
  - rule: deconvolution.no-spatial-axes
    status: error
    backend: opencv
    reason: OpenCV's Deconvolution takes exactly two spatial axes.
  - rule: deconvolution.several-bottoms
    status: error
    backend: opencv
    reason: OpenCV's Deconvolution makes only one top.
  - rule: deconvolution.spatial-axes
    status: error
    backend: opencv
    reason: OpenCV's Deconvolution takes exactly two spatial axes.
  - rule: deconvolution.zero-dilation
    status: error
    backend: opencv
    reason: OpenCV refuses a dilation of 0.
  - rule: eltwise.max-ignores-coeff
    status: error
    backend: opencv
    reason: OpenCV refuses coeff with MAX.
  - rule: layer.any-rank
    status: error
    layer: Eltwise
    backend: opencv
    reason: OpenCV's Eltwise takes at most five axes.
  - rule: flatten.empty-range
    status: error
    backend: opencv
    reason: OpenCV refuses an end_axis before axis.
  - rule: pooling.global
    status: error
    backend: opencv
    reason: OpenCV refuses global_pooling unless pool is given too.
  - rule: pooling.large-kernel
    status: error
    backend: opencv
    reason: OpenCV refuses a kernel that is larger than the padded input.
  - case: reshape/axis-equal-to-the-rank
    status: error
    backend: opencv
    reason: OpenCV's Reshape must replace at least one axis.
  - rule: reshape.negative-axis
    status: error
    backend: opencv
    reason: OpenCV's Reshape refuses a negative axis.
  - rule: reshape.no-dims
    status: error
    backend: opencv
    reason: OpenCV cannot reshape to a blob without axes.
  - rule: reshape.num-axes
    status: error
    backend: opencv
    reason: OpenCV's Reshape must replace at least one axis, so it refuses num_axes 0.
  - rule: scale.axis
    status: error
    backend: opencv
    reason: OpenCV's Scale refuses a negative axis.

  # OpenCV goes out of bounds and may crash. A crash has no rule, so these go by case or by check.
  - case: deconvolution/both-notations[with=pad]
    status: [fail, error, crash]
    backend: opencv
    reason: With a 1x1 kernel and stride 1, OpenCV does not crop by the pad and writes past the top.
  - case: deconvolution/infinity-in-the-cropped-border
    status: [fail, error, crash]
    backend: opencv
    reason: With a 1x1 kernel and stride 1, OpenCV does not crop by the pad and writes past the top.
  - case: deconvolution/pad-1
    status: [fail, error, crash]
    backend: opencv
    reason: With a 1x1 kernel and stride 1, OpenCV does not crop by the pad and writes past the top.
  - case: deconvolution/pad-h-and-w
    status: [fail, error, crash]
    backend: opencv
    reason: With a 1x1 kernel and stride 1, OpenCV does not crop by the pad and writes past the top.
  - case: deconvolution/square[kernel=1,stride=1,pad=1]
    status: [fail, error, crash]
    backend: opencv
    reason: With a 1x1 kernel and stride 1, OpenCV does not crop by the pad and writes past the top.
  - case: deconvolution/two-pads
    status: [fail, error, crash]
    backend: opencv
    reason: With a 1x1 kernel and stride 1, OpenCV does not crop by the pad and writes past the top.
  - check: reject
    status: [fail, crash]
    layer: Dropout
    backend: opencv
    reason: OpenCV's Dropout checks no counts. With two tops it answers, raises or crashes, by chance.
  - case: inner_product/no-outputs[outputs=0]
    status: crash
    backend: opencv
    reason: OpenCV divides by num_output without checking it.

  # Layers that Caffe rejects and OpenCV runs.
  - rule: batch_norm.lr-mult
    backend: opencv
    reason: OpenCV does not read lr_mult.
  - rule: concat.axis-and-dim
    backend: opencv
    reason: OpenCV ignores concat_dim.
  - rule: convolution.conflicting-sizes
    backend: opencv
    reason: OpenCV accepts the _h and _w fields beside the repeated one, and with one spatial axis.
  - rule: convolution.equal-bottoms
    backend: opencv
    reason: OpenCV convolves each bottom on its own, whatever its shape.
  - rule: convolution.size-counts
    backend: opencv
    reason: OpenCV ignores surplus entries in a list of sizes.
  - rule: deconvolution.conflicting-sizes
    backend: opencv
    reason: OpenCV accepts the _h and _w fields beside the repeated one.
  - rule: deconvolution.size-counts
    backend: opencv
    reason: OpenCV ignores surplus strides and dilations.
  - rule: exp.bad-base
    backend: opencv
    reason: OpenCV accepts an infinite base.
  - rule: layer.axis-range
    layer: Concat
    backend: opencv
    reason: OpenCV ignores concat_dim, so it does not check it.
  - rule: layer.axis-range
    layer: Convolution
    backend: opencv
    reason: OpenCV ignores axis.
  - rule: layer.axis-range
    layer: Deconvolution
    backend: opencv
    reason: OpenCV ignores axis.
  - rule: layer.axis-range
    layer: Scale
    backend: opencv
    reason: OpenCV does not check axis when the bias is a single value.
  - rule: layer.axis-range
    layer: Slice
    backend: opencv
    reason: OpenCV ignores slice_dim, and does not check the range of axis.
  - rule: layer.blob-counts
    backend: opencv
    reason: Many of OpenCV's layers do not check how many bottoms and tops they have.
  - rule: layer.blob-shapes
    backend: opencv
    reason: OpenCV takes a layer's sizes from its weights, and does not compare them with its parameters.
  - rule: layer.filler
    backend: opencv
    reason: OpenCV ignores fillers.
  - rule: layer.four-axes
    backend: opencv
    reason: OpenCV's MVN takes more than four axes.
  - rule: log.bad-base
    backend: opencv
    reason: OpenCV's Log ignores base.
  - rule: log.base-one
    backend: opencv
    reason: OpenCV's Log ignores base.
  - rule: pooling.field-pairs
    backend: opencv
    reason: OpenCV accepts half a pair of pads or strides, and a pair beside the single field.
  - rule: pooling.four-axes
    backend: opencv
    reason: OpenCV also pools blobs of three and five axes.
  - rule: pooling.kernel-fields
    backend: opencv
    reason: OpenCV accepts kernel_size beside kernel_h and kernel_w.
  - rule: pooling.pad-limit
    backend: opencv
    reason: OpenCV accepts a pad as large as the kernel.
  - rule: reshape.range
    backend: opencv
    reason: OpenCV accepts a num_axes that reaches past the last axis.
  - rule: scale.axes-fit
    backend: opencv
    reason: OpenCV ignores num_axes and goes by the shape of the weights.
  - rule: scale.exact-shape
    backend: opencv
    reason: OpenCV accepts a second bottom with extra or broadcast axes of size 1.
  - rule: slice.axis-and-dim
    backend: opencv
    reason: OpenCV ignores slice_dim.
  - rule: slice.point-count
    backend: opencv
    reason: OpenCV accepts more slice points than the tops need.
  - rule: slice.point-order
    backend: opencv
    reason: OpenCV accepts a last slice point beyond the axis.
