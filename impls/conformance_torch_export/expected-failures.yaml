# With PyTorch 2.13 and ONNX Runtime 1.32, the exported library passes every forward check.
failures: []
