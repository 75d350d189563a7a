rules:
  - id: sigmoid_cross_entropy_loss.forward
    level: core
    says: The bottom holds logits, and each costs softplus(x) - x * target.
    fix: Apply the sigmoid inside the layer, and return a scalar.
    source: src/caffe/layers/sigmoid_cross_entropy_loss_layer.cpp
  - id: sigmoid_cross_entropy_loss.backward
    level: core
    check: backward
    says: The gradient is sigmoid(x) - target over the divisor, and the targets get none.
    fix: Use the same divisor as the forward pass.
    source: src/caffe/layers/sigmoid_cross_entropy_loss_layer.cpp
  - id: sigmoid_cross_entropy_loss.default-divisor
    level: core
    says: By default the sum is divided by N, although the schema's default is VALID.
    fix: Sum, and divide by the first axis unless normalization or normalize is present. Do not take the mean.
    source: src/caffe/layers/sigmoid_cross_entropy_loss_layer.cpp
  - id: sigmoid_cross_entropy_loss.normalization
    level: core
    says: VALID divides by the targets that count, FULL by all, BATCH_SIZE by N and NONE by 1, whatever normalize says.
    fix: Use loss_param.normalization whenever it is present.
    source: src/caffe/layers/sigmoid_cross_entropy_loss_layer.cpp
  - id: sigmoid_cross_entropy_loss.normalize
    level: core
    says: Without normalization, normalize selects VALID if true and BATCH_SIZE if false.
    fix: Test whether the field is present before you read it.
    source: src/caffe/layers/sigmoid_cross_entropy_loss_layer.cpp
  - id: sigmoid_cross_entropy_loss.ignore-label
    level: core
    says: A target equal to ignore_label adds nothing and gets gradient 0.
    fix: Mask those values in both passes, if the field is present.
    source: src/caffe/layers/sigmoid_cross_entropy_loss_layer.cpp
  - id: sigmoid_cross_entropy_loss.ignore-truncation
    level: edge
    says: A target truncates toward zero for the ignore test alone, so ignore_label 0 also drops 0.7.
    fix: Compare the truncated target with ignore_label.
    source: src/caffe/layers/sigmoid_cross_entropy_loss_layer.cpp
  - id: sigmoid_cross_entropy_loss.all-ignored
    level: edge
    says: When everything is ignored, the loss and the gradient are 0.
    fix: Divide by at least 1.
    source: src/caffe/layers/sigmoid_cross_entropy_loss_layer.cpp
  - id: sigmoid_cross_entropy_loss.ignored-non-finite
    level: edge
    says: An ignored position adds nothing and gets gradient 0, even if it holds NaN or infinity.
    fix: Select with the mask; do not multiply by it.
    source: src/caffe/layers/sigmoid_cross_entropy_loss_layer.cpp
  - id: sigmoid_cross_entropy_loss.soft-targets
    level: core
    says: A target between 0 and 1 is used as it is.
    fix: Do not round the targets or cast them to integers.
    source: src/caffe/layers/sigmoid_cross_entropy_loss_layer.cpp
  - id: sigmoid_cross_entropy_loss.any-target
    level: edge
    says: A target outside 0 to 1 is accepted, and enters the same formula. A term can then be negative, and Caffe's GPU code adds its absolute value instead.
    fix: Do not clamp, ignore or refuse it.
    source: src/caffe/layers/sigmoid_cross_entropy_loss_layer.cpp
  - id: sigmoid_cross_entropy_loss.target-shape
    level: core
    says: The targets may have any shape with the same N and count.
    fix: Reshape them to the logits, so that nothing broadcasts.
    source: src/caffe/layers/sigmoid_cross_entropy_loss_layer.cpp
  - id: sigmoid_cross_entropy_loss.large-logits
    level: core
    says: Nothing is clamped and nothing overflows, so logit 200 with target 0 costs 200.
    fix: Use binary_cross_entropy_with_logits, or logaddexp(x, 0) - x * target, and not the logarithm of a sigmoid.
    source: src/caffe/layers/sigmoid_cross_entropy_loss_layer.cpp
  - id: sigmoid_cross_entropy_loss.zero-logit
    level: core
    check: backward
    says: At logit 0 the gradient is 0.5 - target.
    fix: Use binary_cross_entropy_with_logits, or write the gradient as sigmoid(x) - target; autograd through max(x, 0) and abs(x) is wrong at 0.
    source: src/caffe/layers/sigmoid_cross_entropy_loss_layer.cpp
  - id: sigmoid_cross_entropy_loss.loss-weight
    level: core
    says: loss_weight scales the gradient, and never the top.
    fix: Return the unweighted loss, and multiply the gradient by the top's diff.
    source: include/caffe/layer.hpp
  - id: sigmoid_cross_entropy_loss.non-finite
    level: edge
    says: An infinite logit makes the loss NaN, while its gradient stays finite.
    fix: Compute the loss as Caffe writes it, or list this rule as an expected failure.
    source: src/caffe/layers/sigmoid_cross_entropy_loss_layer.cpp
  - id: sigmoid_cross_entropy_loss.same-batch
    level: edge
    says: The first two bottoms must have the same first axis.
    fix: Compare the first axes and raise; do not broadcast or reshape to fit.
    source: src/caffe/layers/loss_layer.cpp
  - id: sigmoid_cross_entropy_loss.target-count
    level: edge
    says: There must be one target per logit.
    fix: Compare the counts and raise; do not broadcast or expand class indices.
    source: src/caffe/layers/sigmoid_cross_entropy_loss_layer.cpp
