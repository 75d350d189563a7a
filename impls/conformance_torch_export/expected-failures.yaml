# No difference is known between Caffe 1.0 and the exported library, with PyTorch 2.13 and ONNX Runtime 1.32.
failures: []
