# Where onnx-stock differs from Caffe 1.0, with ONNX Runtime 1.32 on the CPU.
failures:
  - check: reject
    status: [fail, error]
    backend: onnx-stock
    reason: The port checks no parameter or shape itself, and the operators accept much that Caffe rejects.
  - rule: accuracy.ties
    backend: onnx-stock
    reason: TopK puts the lower index first among equal scores.
  - rule: arg_max.ties
    backend: onnx-stock
    reason: TopK puts the lower index first among equal values.
  - rule: batch_norm.unchecked-eps
    backend: onnx-stock
    reason: With an eps and a variance of 0, BatchNormalization gives NaN where Caffe gives infinity.
  - rule: batch_norm.moving-sums
    backend: onnx-stock
    reason: >-
      BatchNormalization keeps averages with a fixed momentum, not sums with their weight, and stores the biased
      variance.
  - rule: contrastive_loss.label-truncation
    backend: onnx-stock
    reason: The label is compared with 0 as a float, so 0.9 means similar.
  - rule: contrastive_loss.loose-shapes
    backend: onnx-stock
    reason: Surplus labels broadcast against the pairs instead of being left unread.
  - rule: convolution.overhang
    status: error
    backend: onnx-stock
    reason: Conv refuses a kernel that is larger than the padded input.
  - rule: convolution.zero-dilation
    status: error
    backend: onnx-stock
    reason: The operator refuses a dilation of 0.
  - rule: deconvolution.zero-dilation
    status: error
    backend: onnx-stock
    reason: The operator refuses a dilation of 0.
  - rule: dropout.drop-all
    status: error
    backend: onnx-stock
    reason: Dropout refuses a ratio of 1.
  - rule: dropout.unchecked-ratio
    status: error
    backend: onnx-stock
    reason: The operator checks the range of the ratio even when it is not training.
  - rule: eltwise.max-nan
    backend: onnx-stock
    reason: Max passes on a NaN from any bottom, not only from the second.
  - rule: exp.separate-shift
    backend: onnx-stock
    reason: The shift is added inside the exponent, so it does not overflow alone.
  - rule: hinge_loss.extra-labels
    status: error
    backend: onnx-stock
    reason: Surplus labels do not fit the scores, instead of being left unread.
  - rule: hinge_loss.non-finite
    backend: onnx-stock
    reason: The rectifier passes NaN on, where Caffe's maximum drops it.
  - rule: lrn.any-sign
    status: error
    backend: onnx-stock
    reason: ONNX Runtime's LRN refuses an alpha or a beta that is not positive.
  - rule: lstm.non-finite
    backend: onnx-stock
    reason: ONNX Runtime's LSTM gives a finite state for a NaN input.
  - rule: multinomial_logistic_loss.floor
    backend: onnx-stock
    reason: The probability is not floored at 1e-20 before its logarithm.
  - rule: mvn.eps
    backend: onnx-stock
    reason: MeanVarianceNormalization has no attribute for eps.
  - rule: mvn.eps-outside-root
    backend: onnx-stock
    reason: ONNX Runtime's MeanVarianceNormalization adds no eps, so faint planes differ and constant ones give NaN.
  - rule: mvn.four-axis-top
    backend: onnx-stock
    reason: The top keeps the bottom's shape instead of being padded to four axes.
  - rule: pooling.empty-window
    backend: onnx-stock
    reason: ceil_mode drops a last window that starts past the input even without padding, where Caffe keeps it.
  - rule: pooling.lone-kernel-side
    status: error
    backend: onnx-stock
    reason: The port lets a lone kernel_h or kernel_w override kernel_size, which Caffe does not.
  - rule: pooling.max-non-finite
    backend: onnx-stock
    reason: MaxPool can return NaN and -inf, where Caffe never goes below -FLT_MAX.
  - rule: power.constant
    backend: onnx-stock
    reason: A scale of 0 still multiplies the bottom, so non-finite values get through.
  - rule: power.zero-base
    backend: onnx-stock
    reason: Adding a shift of 0 turns -0 into 0, which changes the sign of an infinite top.
  - rule: prelu.non-finite
    backend: onnx-stock
    reason: The operator selects a side instead of multiplying the other by 0.
  - rule: relu.infinity
    backend: onnx-stock
    reason: The operator gives 0 for -inf, where Caffe's 0 * -inf is NaN.
  - rule: reshape.wide-dims
    status: error
    backend: onnx-stock
    reason: A size is read with all 64 bits, where Caffe keeps the low 32.
  - rule: sigmoid_cross_entropy_loss.all-ignored
    backend: onnx-stock
    reason: The mean over no targets is NaN.
  - rule: sigmoid_cross_entropy_loss.ignore-truncation
    backend: onnx-stock
    reason: Targets are compared with ignore_label as floats, without truncation.
  - rule: sigmoid_cross_entropy_loss.non-finite
    backend: onnx-stock
    reason: An infinite logit can give an infinite loss, where Caffe's formula gives NaN.
  - rule: softmax_with_loss.all-ignored
    backend: onnx-stock
    reason: The mean over no positions is NaN.
  - rule: softmax_with_loss.batch-is-outer
    backend: onnx-stock
    reason: BATCH_SIZE divides by the first axis, not by all axes before the classes.
  - rule: softmax_with_loss.floor
    backend: onnx-stock
    reason: SoftmaxCrossEntropyLoss does not cap a position's loss at 87.3365.
