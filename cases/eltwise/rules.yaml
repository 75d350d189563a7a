rules:
  - id: eltwise.forward
    level: core
    says: By default the top is the sum of the bottoms.
    fix: Use SUM when operation is absent, although PROD is the enum's value 0.
    source: src/caffe/layers/eltwise_layer.cpp
  - id: eltwise.backward
    level: core
    check: backward
    says: Each bottom of a sum gets the top diff.
    fix: Give every bottom its own copy of the diff.
    source: src/caffe/layers/eltwise_layer.cpp
  - id: eltwise.coeff
    level: core
    says: SUM multiplies each bottom, and its gradient, by its coeff.
    fix: Apply the coefficients in order; 1 and -1 are how Caffe models subtract.
    source: src/caffe/layers/eltwise_layer.cpp
  - id: eltwise.more-bottoms
    level: core
    says: Any number of bottoms from two on take part.
    fix: Fold over all bottoms, not only the first two.
    source: src/caffe/layers/eltwise_layer.cpp
  - id: eltwise.product
    level: core
    says: PROD multiplies the bottoms, and each gets the diff times the product of the others.
    fix: Read eltwise_param.operation.
    source: src/caffe/layers/eltwise_layer.cpp
  - id: eltwise.product-zero
    level: core
    check: backward
    says: By default the gradient of PROD multiplies the other bottoms, so it is right where a bottom is 0.
    fix: Do not divide the top by the bottom.
    source: src/caffe/layers/eltwise_layer.cpp
  - id: eltwise.unstable-gradient
    level: edge
    check: backward
    says: With stable_prod_grad false the gradient is top / bottom * diff, which is NaN where the bottom is 0.
    fix: Divide as Caffe does, or list this rule as an expected failure.
    source: src/caffe/layers/eltwise_layer.cpp
  - id: eltwise.max
    level: core
    says: MAX takes the largest bottom at each position, which alone gets the diff.
    fix: Read eltwise_param.operation.
    source: src/caffe/layers/eltwise_layer.cpp
  - id: eltwise.max-ties
    level: core
    check: backward
    says: In a tie the second bottom beats the first, and a later one wins only if it is strictly greater.
    fix: Start from the second bottom and replace it only for a greater value. Do not share the diff.
    source: src/caffe/layers/eltwise_layer.cpp
  - id: eltwise.max-ignores-coeff
    level: edge
    says: MAX accepts coefficients and ignores them.
    fix: Apply coeff to SUM only.
    source: src/caffe/layers/eltwise_layer.cpp
  - id: eltwise.max-nan
    level: edge
    says: MAX passes on a NaN of the second bottom, and passes over that of any other.
    fix: Select with a strict comparison, starting from the second bottom.
    source: src/caffe/layers/eltwise_layer.cpp
  - id: eltwise.non-finite
    level: edge
    says: SUM and PROD pass NaN and infinity on, and 0 times infinity is NaN.
    fix: Do not skip or replace values.
    source: src/caffe/layers/eltwise_layer.cpp
  - id: eltwise.same-shapes
    level: edge
    says: Bottoms of different shapes are rejected, even if they would broadcast or have the same count.
    fix: Compare the shapes and raise.
    source: src/caffe/layers/eltwise_layer.cpp
  - id: eltwise.coeff-count
    level: edge
    says: coeff must be absent or have one value per bottom.
    fix: Raise for any other length; do not repeat a single value.
    source: src/caffe/layers/eltwise_layer.cpp
  - id: eltwise.product-coeff
    level: edge
    says: PROD with coefficients is rejected.
    fix: Raise instead of ignoring them.
    source: src/caffe/layers/eltwise_layer.cpp
