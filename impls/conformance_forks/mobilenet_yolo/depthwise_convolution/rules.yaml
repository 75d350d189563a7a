rules:
  - id: depthwise_convolution.forward
    level: core
    says: >-
      The top is that of a Convolution with the same convolution_param, and all of Convolution's rules hold. On a GPU
      the fork does not dilate the taps.
    fix: Treat the type as another name for Convolution.
    source: src/caffe/layers/depthwise_conv_layer.cpp
  - id: depthwise_convolution.backward
    level: core
    check: backward
    says: The gradients are those of a Convolution with the same convolution_param.
    fix: Treat the type as another name for Convolution.
    source: src/caffe/layers/depthwise_conv_layer.cpp
  - id: depthwise_convolution.stated-group
    level: edge
    says: >-
      On the CPU, group and num_output mean what they mean in Convolution, and group is 1 by default. On a GPU the fork
      gives each channel one filter whatever they are, so such a layer computes something else there.
    fix: Read group from the layer; do not set it to the number of channels.
    source: src/caffe/layers/depthwise_conv_layer.cpp
