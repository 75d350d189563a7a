# Where torch-stock differs from Caffe 1.0, with PyTorch 2.13 on the CPU.
failures:
  - check: reject
    backend: torch-stock
    reason: The port checks no parameter or shape itself, and the operators accept much that Caffe rejects.
  - rule: accuracy.ties
    backend: torch-stock
    reason: topk leaves the order of equal scores open.
  - rule: arg_max.ties
    backend: torch-stock
    reason: topk leaves the order of equal values open.
  - rule: batch_norm.unchecked-eps
    status: [fail, error]
    backend: torch-stock
    reason: batch_norm refuses a negative eps, and with an eps and a variance of 0 gives NaN where Caffe gives infinity.
  - rule: batch_norm.moving-sums
    status: [fail, error]
    backend: torch-stock
    reason: >-
      batch_norm keeps averages with a fixed momentum, not sums with their weight, and refuses one value per channel.
  - rule: contrastive_loss.gradient-guard
    backend: torch-stock
    reason: Autograd divides by the distance, where Caffe divides by the distance plus 1e-4.
  - rule: contrastive_loss.label-truncation
    backend: torch-stock
    reason: The label is compared with 0 as a float, so 0.9 means similar.
  - rule: contrastive_loss.loose-shapes
    backend: torch-stock
    reason: Surplus labels broadcast against the pairs instead of being left unread.
  - rule: contrastive_loss.non-finite
    backend: torch-stock
    reason: Autograd gives NaN at an infinite or NaN distance, where Caffe gives 0.
  - rule: convolution.overhang
    status: error
    backend: torch-stock
    reason: The convolutions refuse a kernel that is larger than the padded input.
  - rule: convolution.zero-dilation
    status: error
    backend: torch-stock
    reason: The operator refuses a dilation of 0.
  - rule: deconvolution.zero-dilation
    status: error
    backend: torch-stock
    reason: The operator refuses a dilation of 0.
  - rule: deconvolution.non-finite
    backend: torch-stock
    reason: With a stride, conv_transpose2d spreads a non-finite weight to cells that it never touches.
  - rule: dropout.drop-all
    backend: torch-stock
    reason: dropout with a ratio of 1 gives zeros, not NaN.
  - rule: dropout.unchecked-ratio
    status: error
    backend: torch-stock
    reason: The operator checks the range of the ratio even when it is not training.
  - rule: eltwise.max-nan
    backend: torch-stock
    reason: maximum passes on a NaN from any bottom, not only from the second.
  - rule: eltwise.max-ties
    backend: torch-stock
    reason: maximum splits the gradient between equal values.
  - rule: eltwise.unstable-gradient
    backend: torch-stock
    reason: Autograd multiplies the other bottoms, so it has no NaN at a bottom of 0.
  - rule: elu.non-finite
    backend: torch-stock
    reason: The gradient of elu is finite at +inf, where Caffe's is NaN.
  - rule: exp.separate-shift
    backend: torch-stock
    reason: The shift is added inside the exponent, so it does not overflow alone.
  - rule: flatten.empty-range
    status: error
    backend: torch-stock
    reason: flatten refuses an end before its start.
  - rule: filler.xavier
    backend: torch-stock
    reason: xavier_uniform_ always averages the fan-in and the fan-out.
  - rule: hinge_loss.extra-labels
    status: error
    backend: torch-stock
    reason: Surplus labels do not fit the scores, instead of being left unread.
  - rule: hinge_loss.non-finite
    backend: torch-stock
    reason: The rectifier passes NaN on, where Caffe's maximum drops it.
  - rule: im2col.overhang
    status: error
    backend: torch-stock
    reason: unfold refuses a kernel that is larger than the padded input.
  - rule: im2col.zero-dilation
    status: error
    backend: torch-stock
    reason: unfold refuses a dilation of 0.
  - rule: infogain_loss.all-ignored
    backend: torch-stock
    reason: The mean over no positions is NaN.
  - rule: infogain_loss.axis
    backend: torch-stock
    reason: BATCH_SIZE divides by the first axis, not by all axes before the classes.
  - rule: infogain_loss.floor
    backend: torch-stock
    reason: cross_entropy does not floor the probabilities at 1e-20.
  - rule: infogain_loss.probability-top
    backend: torch-stock
    reason: Autograd also follows the diff of the probability top, which Caffe never reads.
  - rule: layer.non-finite-diffs
    backend: torch-stock
    reason: The gradients of the rectifiers select the diff instead of multiplying it by 0.
  - rule: log.no-clamp
    backend: torch-stock
    reason: Adding a shift of 0 turns -0 into 0, which changes the sign of the infinite gradient.
  - rule: lrn.any-sign
    backend: torch-stock
    reason: pow takes a root of a scale of -inf as NaN, where C's pow gives infinity.
  - rule: lrn.within-ignores-k
    backend: torch-stock
    reason: The port applies k within a channel too, as the schema suggests.
  - rule: lstm.forget-gradient
    backend: torch-stock
    reason: Autograd gives the true derivative for a cont other than 0 and 1, which Caffe does not.
  - rule: lstm.state-gradient
    backend: torch-stock
    reason: Autograd also follows the diffs of the final states, which Caffe never reads.
  - rule: lstm_unit.forget-gradient
    backend: torch-stock
    reason: Autograd gives the true derivative for a cont other than 0 and 1, which Caffe does not.
  - rule: lstm_unit.non-finite
    backend: torch-stock
    reason: A NaN forget gate times a cont of 0 stays NaN.
  - rule: multinomial_logistic_loss.floor
    backend: torch-stock
    reason: The probability is not floored at 1e-20 before its logarithm.
  - rule: mvn.eps-outside-root
    backend: torch-stock
    reason: layer_norm adds eps to the variance, not to the deviation.
  - rule: mvn.four-axis-top
    backend: torch-stock
    reason: The top keeps the bottom's shape instead of being padded to four axes.
  - rule: pooling.empty-window
    backend: torch-stock
    reason: ceil_mode drops a last window that starts past the input even without padding, where Caffe keeps it.
  - rule: pooling.lone-kernel-side
    status: error
    backend: torch-stock
    reason: The port lets a lone kernel_h or kernel_w override kernel_size, which Caffe does not.
  - rule: pooling.max-non-finite
    backend: torch-stock
    reason: max_pool2d lets NaN win, and starts from -inf instead of -FLT_MAX.
  - rule: power.constant
    backend: torch-stock
    reason: A scale of 0 still multiplies the bottom, so non-finite values get through.
  - rule: power.gradient-at-zero
    backend: torch-stock
    reason: Autograd gives the true derivative at a base of 0, where Caffe divides 0 by 0.
  - rule: power.non-finite
    backend: torch-stock
    reason: pow takes a root of -inf as NaN, and its gradient does not divide the top by the base.
  - rule: power.zero-base
    backend: torch-stock
    reason: Adding a shift of 0 turns -0 into 0, and the gradient of a root at 0 is infinite instead of NaN.
  - rule: prelu.non-finite
    backend: torch-stock
    reason: The operator selects a side instead of multiplying the other by 0.
  - rule: relu.infinity
    backend: torch-stock
    reason: The operator gives 0 for -inf, where Caffe's 0 * -inf is NaN.
  - rule: relu.nan
    backend: torch-stock
    reason: The gradient at NaN is not 0.
  - rule: reshape.wide-dims
    status: error
    backend: torch-stock
    reason: A size is read with all 64 bits, where Caffe keeps the low 32.
  - rule: rnn.state-gradient
    backend: torch-stock
    reason: Autograd also follows the diff of the final state, which Caffe never reads.
  - rule: sigmoid_cross_entropy_loss.all-ignored
    backend: torch-stock
    reason: The mean over no targets is NaN.
  - rule: sigmoid_cross_entropy_loss.ignore-truncation
    backend: torch-stock
    reason: Targets are compared with ignore_label as floats, without truncation.
  - rule: sigmoid_cross_entropy_loss.non-finite
    backend: torch-stock
    reason: An infinite logit can give an infinite loss, where Caffe's formula gives NaN.
  - rule: softmax_with_loss.all-ignored
    backend: torch-stock
    reason: The mean over no positions is NaN.
  - rule: softmax_with_loss.batch-is-outer
    backend: torch-stock
    reason: BATCH_SIZE divides by the first axis, not by all axes before the classes.
  - rule: softmax_with_loss.floor
    backend: torch-stock
    reason: cross_entropy does not cap a position's loss at 87.3365.
  - rule: softmax_with_loss.ignored-non-finite
    backend: torch-stock
    reason: cross_entropy gives an ignored position with non-finite scores a NaN gradient.
  - rule: solver.adam-delta
    backend: torch-stock
    reason: Adam adds eps after the bias correction of the second moment.
  - rule: solver.clip-order
    backend: torch-stock
    reason: The loss is divided by iter_size, so clip_grad_norm_ sees the average of the batches and not their sum.
  - rule: solver.clip-small-norm
    backend: torch-stock
    reason: clip_grad_norm_ adds 1e-6 to the norm.
  - rule: solver.multistep-order
    backend: torch-stock
    reason: MultiStepLR drops the rate at every milestone, whatever their order.
  - rule: solver.rate-inside-momentum
    backend: torch-stock
    reason: SGD keeps a sum of diffs, and multiplies all of it by the current rate.
  - case: solver/refused-by-master[s=negative-stepsize]
    backend: torch-stock
    reason: StepLR counts up even if step_size is negative.
  - rule: spp.bins
    backend: torch-stock
    reason: Adaptive pooling places its bins differently and has no padding to count.
  - rule: spp.non-finite
    backend: torch-stock
    reason: adaptive_max_pool2d lets NaN win, and starts from -inf instead of -FLT_MAX.
  - rule: spp.one-level
    backend: torch-stock
    reason: A single level is flattened like the others, where Caffe keeps four axes.
