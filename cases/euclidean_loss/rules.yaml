rules:
  - id: euclidean_loss.forward
    level: core
    says: The top is a scalar, half the squared difference.
    fix: Square the difference and divide by 2. Take no square root.
    source: src/caffe/layers/euclidean_loss_layer.cpp
  - id: euclidean_loss.backward
    level: core
    check: backward
    says: The first bottom gets the difference over N, and the second its negative.
    fix: Return both gradients; the second bottom is not a label.
    source: src/caffe/layers/euclidean_loss_layer.cpp
  - id: euclidean_loss.sum-over-item
    level: core
    says: The values of an item are summed, not averaged.
    fix: Sum over all values and divide by 2N. A mean squared error divides by their count.
    source: src/caffe/layers/euclidean_loss_layer.cpp
  - id: euclidean_loss.batch
    level: core
    says: The sum is divided by N, the size of the first axis.
    fix: Divide the loss and both gradients by N.
    source: src/caffe/layers/euclidean_loss_layer.cpp
  - id: euclidean_loss.no-broadcast
    level: core
    says: The bottoms may differ in shape, such as (N) and (N, 1), and are compared value by value.
    fix: Reshape the second bottom to the first, and its gradient back.
    source: src/caffe/layers/euclidean_loss_layer.cpp
  - id: euclidean_loss.loss-weight
    level: core
    says: loss_weight scales the gradient, and never the top.
    fix: Return the unweighted loss, and multiply the gradient by the top's diff.
    source: include/caffe/layer.hpp
  - id: euclidean_loss.no-loss-param
    level: core
    says: The layer does not read loss_param, so nothing is ignored and the divisor stays the same.
    fix: Do not apply ignore_label, normalize or normalization to this layer.
    source: src/caffe/layers/euclidean_loss_layer.cpp
  - id: euclidean_loss.non-finite
    level: edge
    says: NaN and infinity reach the loss, and only their own places in the gradient.
    fix: Do not mask, clamp or skip them.
    source: src/caffe/layers/euclidean_loss_layer.cpp
  - id: euclidean_loss.same-batch
    level: edge
    says: The first two bottoms must have the same first axis.
    fix: Compare the first axes and raise; do not broadcast or reshape to fit.
    source: src/caffe/layers/loss_layer.cpp
  - id: euclidean_loss.item-size
    level: edge
    says: The items of both bottoms must hold the same number of values.
    fix: Compare the counts and raise; do not broadcast.
    source: src/caffe/layers/euclidean_loss_layer.cpp
