rules:
  - id: contrastive_loss.forward
    level: core
    says: Label 1 marks a similar pair, which costs half its squared distance.
    fix: Read 1 as similar, sum the squared differences over the channels, and halve them.
    source: src/caffe/layers/contrastive_loss_layer.cpp
  - id: contrastive_loss.backward
    level: core
    check: backward
    says: For a similar pair the first bottom gets the difference over N, and the second its negative.
    fix: Return gradients for both features.
    source: src/caffe/layers/contrastive_loss_layer.cpp
  - id: contrastive_loss.dissimilar
    level: core
    says: Label 0 marks a dissimilar pair, which costs half of max(margin - distance, 0) squared.
    fix: Take the square root, with no epsilon, before you subtract from the margin.
    source: src/caffe/layers/contrastive_loss_layer.cpp
  - id: contrastive_loss.legacy-version
    level: core
    says: With legacy_version a dissimilar pair costs half of max(margin - squared distance, 0). Caffe's GPU code leaves the features' difference out of its gradient; the CPU code does not.
    fix: Read the flag; then take no root and do not square the hinge.
    source: src/caffe/layers/contrastive_loss_layer.cpp
  - id: contrastive_loss.margin
    level: core
    says: The margin is contrastive_loss_param.margin, 1 by default.
    fix: Read it from the layer, and do not square it under legacy_version.
    source: src/caffe/layers/contrastive_loss_layer.cpp
  - id: contrastive_loss.batch
    level: core
    says: The sum is divided by the number of pairs.
    fix: Divide the loss and both gradients by N.
    source: src/caffe/layers/contrastive_loss_layer.cpp
  - id: contrastive_loss.gradient-guard
    level: core
    check: backward
    says: The gradient of a dissimilar pair divides by distance + 1e-4, so it is a little below the derivative.
    fix: >-
      Write the backward pass yourself: -difference * (margin - distance) / (distance + 1e-4) / N.
    source: src/caffe/layers/contrastive_loss_layer.cpp
  - id: contrastive_loss.zero-distance
    level: edge
    check: backward
    says: A dissimilar pair of equal features gets gradient 0.
    fix: Do not differentiate the square root at 0, which gives NaN.
    source: src/caffe/layers/contrastive_loss_layer.cpp
  - id: contrastive_loss.on-the-margin
    level: edge
    check: backward
    says: Under legacy_version a pair exactly on the margin gets gradient 0.
    fix: Use a strict comparison.
    source: src/caffe/layers/contrastive_loss_layer.cpp
  - id: contrastive_loss.label-truncation
    level: edge
    says: Any label that does not truncate to 0 means similar, so -1 does and 0.9 does not.
    fix: Cast the label to an integer and select with it; do not use it as a weight.
    source: src/caffe/layers/contrastive_loss_layer.cpp
  - id: contrastive_loss.loose-shapes
    level: core
    says: Features and labels may have trailing axes of 1, and labels beyond the first N are not read.
    fix: Reshape the features to (N, C) and the labels to (N) first, so that nothing broadcasts.
    source: src/caffe/layers/contrastive_loss_layer.cpp
  - id: contrastive_loss.loss-weight
    level: core
    says: loss_weight scales the gradient, and never the top.
    fix: Return the unweighted loss, and multiply the gradient by the top's diff.
    source: include/caffe/layer.hpp
  - id: contrastive_loss.no-loss-param
    level: core
    says: The layer does not read loss_param, so nothing is ignored and the divisor stays the same.
    fix: Do not apply ignore_label, normalize or normalization to this layer.
    source: src/caffe/layers/contrastive_loss_layer.cpp
  - id: contrastive_loss.non-finite
    level: edge
    says: A dissimilar pair at infinite distance costs 0, at NaN distance it costs NaN, and both get gradient 0.
    fix: Select each pair's formula; do not multiply both by masks.
    source: src/caffe/layers/contrastive_loss_layer.cpp
  - id: contrastive_loss.same-batch
    level: edge
    says: The first two bottoms must have the same first axis.
    fix: Compare the first axes and raise; do not broadcast or reshape to fit.
    source: src/caffe/layers/loss_layer.cpp
  - id: contrastive_loss.feature-shape
    level: edge
    says: The features must have the same channels, and no height or width above 1.
    fix: Raise for spatial features; do not flatten them.
    source: src/caffe/layers/contrastive_loss_layer.cpp
  - id: contrastive_loss.label-count
    level: edge
    says: The labels may have no axis above 1 but the first.
    fix: Raise for more than one label per pair.
    source: src/caffe/layers/contrastive_loss_layer.cpp
