# For Caffe 1.0, PyTorch 2.13 and ONNX Runtime 1.32.
failures:
  - case: batch_norm/eps-cancels-the-variance
    check: forward
    backend: torch-export
    reason: ONNX Runtime folds BatchNormalization into a scale and a shift, which makes NaN of a division by 0.
