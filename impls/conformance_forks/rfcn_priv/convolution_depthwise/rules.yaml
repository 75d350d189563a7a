rules:
  - id: convolution_depthwise.forward
    level: core
    says: Each channel is convolved with its own filter. The weights are (channels, 1, height, width).
    fix: Use a convolution with as many groups and outputs as the bottom has channels.
    source: caffe-priv/src/caffe/layers/conv_dw_layer.cpp
  - id: convolution_depthwise.backward
    level: core
    check: backward
    says: The gradients are those of a Convolution with one group for each channel.
    fix: Sum the gradients of the weights and the bias over the batch and the positions, and never over the channels.
    source: caffe-priv/src/caffe/layers/conv_dw_layer.cpp
  - id: convolution_depthwise.unread-fields
    level: core
    says: num_output, group and axis are not read, and nets often leave group out.
    fix: Take the number of outputs and of groups from the bottom's second axis.
    source: caffe-priv/src/caffe/layers/conv_dw_layer.cpp
  - id: convolution_depthwise.surplus-sizes
    level: edge
    says: A pair of _h and _w fields overrides the list, a lone one is not read, and neither is a list's third entry.
    fix: Use the pair only if both fields are present, and otherwise the first two entries of the list.
    source: caffe-priv/src/caffe/layers/conv_dw_layer.cpp
  - id: convolution_depthwise.fewer-axes
    level: edge
    says: A bottom with fewer than four axes gets trailing axes of size 1, and the top has four.
    fix: Append the missing axes; do not convolve along one axis only.
    source: caffe-priv/src/caffe/layers/conv_dw_layer.cpp
