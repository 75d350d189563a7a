failures:
- rule: accuracy.ties
  backend: torch-stock
  reason: 'Not ported: Among equal scores, Caffe 1.0 ranks the higher class index first, and master ranks every
    tied rival above the label.'
- rule: softmax_with_loss.large-scores
  backend: torch-stock
  reason: 'Not ported: The maximum is subtracted first, so finite scores of any size give a finite loss.'
