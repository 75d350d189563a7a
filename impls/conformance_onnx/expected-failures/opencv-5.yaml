# Where OpenCV 5.1 gets the graphs of `onnx-inference` wrong, under the profile inference.
failures:
  - case:
      - bnll/large[x=100]
      - bnll/large[x=1e+30]
      - bnll/wide-range
    check: forward
    reason: OpenCV's Softplus overflows to infinity for inputs above 88.
