rules:
  - id: multinomial_logistic_loss.forward
    level: core
    says: The bottom holds probabilities, and the loss is -log of the label's.
    fix: Take the natural logarithm inside the layer, and apply no softmax.
    source: src/caffe/layers/multinomial_logistic_loss_layer.cpp
  - id: multinomial_logistic_loss.backward
    level: core
    check: backward
    says: The gradient is -1 / (N * probability) at the label, and 0 elsewhere.
    fix: Differentiate the logarithm alone; this is not the gradient of a softmax loss.
    source: src/caffe/layers/multinomial_logistic_loss_layer.cpp
  - id: multinomial_logistic_loss.batch
    level: core
    says: The sum is divided by N, the size of the first axis.
    fix: Average over the items.
    source: src/caffe/layers/multinomial_logistic_loss_layer.cpp
  - id: multinomial_logistic_loss.unnormalised
    level: core
    says: The values need not sum to 1, and one above 1 gives a negative loss.
    fix: Do not normalise them or clip them at 1.
    source: src/caffe/layers/multinomial_logistic_loss_layer.cpp
  - id: multinomial_logistic_loss.floor
    level: edge
    says: The probability is floored at 1e-20, so 0 and negative values cost 46.0517.
    fix: Take max(probability, 1e-20). Do not add an epsilon or use another floor.
    source: src/caffe/layers/multinomial_logistic_loss_layer.cpp
  - id: multinomial_logistic_loss.gradient-past-floor
    level: edge
    check: backward
    says: The gradient divides by the floored probability, so below the floor it is -1e20 / N and not 0.
    fix: Let the gradient pass through the floor.
    source: src/caffe/layers/multinomial_logistic_loss_layer.cpp
  - id: multinomial_logistic_loss.flattened
    level: core
    says: Each item is flattened, and its one label indexes all of its values.
    fix: Reshape the first bottom to (N, -1); there is no class axis and no loss per position.
    source: src/caffe/layers/multinomial_logistic_loss_layer.cpp
  - id: multinomial_logistic_loss.label-shape
    level: core
    says: The labels may have more axes, such as (N, 1, 1, 1).
    fix: Flatten the labels first, so that nothing broadcasts.
    source: src/caffe/layers/multinomial_logistic_loss_layer.cpp
  - id: multinomial_logistic_loss.label-truncation
    level: edge
    says: A label truncates toward zero, so 1.9 is class 1 and -0.9 is class 0.
    fix: Cast the labels to integers; do not round or floor them.
    source: src/caffe/layers/multinomial_logistic_loss_layer.cpp
  - id: multinomial_logistic_loss.loss-weight
    level: core
    says: loss_weight scales the gradient, and never the top.
    fix: Return the unweighted loss, and multiply the gradient by the top's diff.
    source: include/caffe/layer.hpp
  - id: multinomial_logistic_loss.no-loss-param
    level: core
    says: The layer does not read loss_param, so nothing is ignored and the divisor stays the same.
    fix: Do not apply ignore_label, normalize or normalization to this layer.
    source: src/caffe/layers/multinomial_logistic_loss_layer.cpp
  - id: multinomial_logistic_loss.non-finite
    level: edge
    says: NaN and infinity matter only at the label, where NaN stays NaN.
    fix: Gather the label's value; do not multiply by a one-hot mask.
    source: src/caffe/layers/multinomial_logistic_loss_layer.cpp
  - id: multinomial_logistic_loss.same-batch
    level: edge
    says: The first two bottoms must have the same first axis.
    fix: Compare the first axes and raise; do not broadcast or reshape to fit.
    source: src/caffe/layers/loss_layer.cpp
  - id: multinomial_logistic_loss.label-count
    level: edge
    says: Each item must have exactly one label.
    fix: Raise for labels per position; this layer has no spatial form.
    source: src/caffe/layers/multinomial_logistic_loss_layer.cpp
