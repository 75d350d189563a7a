# Drafted by `conformance draft-failures`, and then given the author's own reasons.
failures:
  - {rule: softmax_with_loss.none, reason: Only the default normalization is ported so far.}
  - {rule: softmax_with_loss.batch-size, reason: Only the default normalization is ported so far.}
  - {rule: softmax_with_loss.full, reason: Only the default normalization is ported so far.}
  - {rule: softmax_with_loss.floor, reason: We want the exact loss however large it is.}
  - {rule: softmax_with_loss.all-ignored, reason: Our loader drops batches without labels.}
  - {rule: softmax_with_loss.ignored-non-finite, reason: Training stops at the first NaN anyway.}
  - {check: reject, reason: Layers are validated when the model is loaded.}
