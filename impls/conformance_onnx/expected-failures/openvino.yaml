# Where OpenVINO 2026.5 on the CPU gets the graphs of `onnx-inference` wrong, under the profile inference.
# OpenVINO chooses its kernels by the processor, and these were found with AVX2. An entry without `check` may pass
# on another processor without failing the run.
failures:
  - case:
      - lrn/k-values[k=0.1,alpha=0.0005,size=3]
      - lrn/k-values[k=0.1,alpha=0.0005,size=5]
      - lrn/k-values[k=0.1,alpha=1,size=3]
      - lrn/k-values[k=0.1,alpha=1,size=5]
    check: forward
    reason: OpenVINO's LRN drops the fraction of its bias, which is Caffe's k.
  - case:
      - convolution/real-networks[net=fcn-border]
      - convolution/zoo[s=fcn-conv1]
    reason: With one channel and a pad above the kernel's size, OpenVINO's Conv gives arbitrary values beside the image.
  - case:
      - arg_max/ties-across-the-cut[k=17]
      - arg_max/ties-across-the-cut[k=30]
      - arg_max/late-ties[s=(shape=3x1031,top_k=19)]
    reason: OpenVINO's TopK does not always put the lower index first among equal values, as ONNX requires.
