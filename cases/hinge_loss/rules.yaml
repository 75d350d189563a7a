rules:
  - id: hinge_loss.forward
    level: core
    says: The loss sums max(0, 1 - x) for the label's score and max(0, 1 + x) for every other.
    fix: Set each class against all others. Do not compare scores with the label's, or divide by the number of classes.
    source: src/caffe/layers/hinge_loss_layer.cpp
  - id: hinge_loss.backward
    level: core
    check: backward
    says: Inside the margin the gradient is -1 at the label and 1 elsewhere, over N.
    fix: Give each score its own slope, and 0 where its hinge is 0.
    source: src/caffe/layers/hinge_loss_layer.cpp
  - id: hinge_loss.l2
    level: core
    says: The norm L2 squares each hinge, without halving it.
    fix: Read hinge_loss_param.norm. The gradient is then twice the signed hinge.
    source: src/caffe/layers/hinge_loss_layer.cpp
  - id: hinge_loss.batch
    level: core
    says: The sum is divided by N, the size of the first axis.
    fix: Divide the loss and the gradient by N.
    source: src/caffe/layers/hinge_loss_layer.cpp
  - id: hinge_loss.flattened
    level: core
    says: Each item is flattened, and its one label indexes all of its values.
    fix: Reshape the first bottom to (N, -1); there is no class axis and no loss per position.
    source: src/caffe/layers/hinge_loss_layer.cpp
  - id: hinge_loss.label-shape
    level: core
    says: The labels may have more axes, such as (N, 1, 1, 1).
    fix: Flatten the labels first, so that nothing broadcasts.
    source: src/caffe/layers/hinge_loss_layer.cpp
  - id: hinge_loss.label-truncation
    level: edge
    says: A label truncates toward zero, so 1.9 is class 1 and -0.9 is class 0.
    fix: Cast the labels to integers; do not round or floor them.
    source: src/caffe/layers/hinge_loss_layer.cpp
  - id: hinge_loss.on-the-margin
    level: core
    check: backward
    says: A score exactly on the margin gets gradient 0.
    fix: Use a strict comparison. A clamp passes the gradient there, and a maximum half of it.
    source: src/caffe/layers/hinge_loss_layer.cpp
  - id: hinge_loss.one-class
    level: edge
    says: A single score per item belongs to class 0.
    fix: Do not read it as a binary problem with labels of -1 and 1.
    source: src/caffe/layers/hinge_loss_layer.cpp
  - id: hinge_loss.extra-labels
    level: edge
    says: The labels are not counted, and only the first N in memory are read.
    fix: Flatten the labels and take the first N.
    source: src/caffe/layers/hinge_loss_layer.cpp
  - id: hinge_loss.loss-weight
    level: core
    says: loss_weight scales the gradient, and never the top.
    fix: Return the unweighted loss, and multiply the gradient by the top's diff.
    source: include/caffe/layer.hpp
  - id: hinge_loss.no-loss-param
    level: core
    says: The layer does not read loss_param, so nothing is ignored and the divisor stays the same.
    fix: Do not apply ignore_label, normalize or normalization to this layer.
    source: src/caffe/layers/hinge_loss_layer.cpp
  - id: hinge_loss.non-finite
    level: edge
    says: A NaN score costs nothing and gets gradient 0, and an infinite one costs 0 or infinity.
    fix: Select the hinge where it is above 0, and 0 elsewhere.
    source: src/caffe/layers/hinge_loss_layer.cpp
  - id: hinge_loss.same-batch
    level: edge
    says: The first two bottoms must have the same first axis.
    fix: Compare the first axes and raise; do not broadcast or reshape to fit.
    source: src/caffe/layers/loss_layer.cpp
