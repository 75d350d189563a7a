cases:
  - name: one-tap
    why: A filter of one tap multiplies its channel.
    rules: [depthwise_convolution.forward, depthwise_convolution.backward]
    layer: {type: DepthwiseConvolution, convolution_param: {num_output: 1, kernel_size: 1}}
    bottoms: [[[[[1, 2], [3, 4]]]]]
    blobs: [[[[[2]]]], [0]]
    expect: {tops: [[[[[2, 4], [6, 8]]]]]}

  - name: mobilenet
    why: MobileNets filter each channel by 3x3 taps, here at sizes that leave a remainder in every block.
    rules: [depthwise_convolution.forward, convolution.group]
    matrix:
      stride: [1, 2]
      bias: [true, false]
      s:
        - {id: small, shape: [2, 3, 4, 5], channels: 3}
        - {id: odd, shape: [1, 17, 19, 13], channels: 17}
        - {id: even, shape: [1, 32, 10, 10], channels: 32}
        - {id: one-cell, shape: [1, 8, 1, 1], channels: 8}
    layer:
      type: DepthwiseConvolution
      convolution_param:
        {num_output: $s.channels, group: $s.channels, kernel_size: 3, pad: 1, stride: $stride, bias_term: $bias}
    bottoms: [{shape: $s.shape, normal: {}}]

  - name: kernels
    why: The kernel is placed as Convolution places it.
    rules: [depthwise_convolution.forward]
    matrix:
      k:
        - {id: five, kernel_size: 5, pad: 2}
        - {id: even, kernel_size: 2, stride: 2}
        - {id: oblong, kernel_h: 1, kernel_w: 3}
        - {id: cudnn, kernel_size: 3, engine: CUDNN}
    layer:
      type: DepthwiseConvolution
      convolution_param:
        num_output: 3
        group: 3
        kernel_size: $k.kernel_size
        kernel_h: $k.kernel_h
        kernel_w: $k.kernel_w
        pad: $k.pad
        stride: $k.stride
        engine: $k.engine
    bottoms: [{shape: [1, 3, 7, 6], normal: {}}]

  - name: dilation
    why: On the CPU the taps are dilated, which the fork's GPU kernel leaves out.
    rules: [convolution.dilation]
    matrix: {pad: [0, 2]}
    layer:
      type: DepthwiseConvolution
      convolution_param: {num_output: 2, group: 2, kernel_size: 3, dilation: 2, pad: $pad}
    bottoms: [{shape: [1, 2, 6, 7], normal: {}}]

  - name: stated-group
    why: The type's name does not make the layer depthwise.
    rules: [depthwise_convolution.stated-group]
    matrix: {group: [null, 2], outputs: [4, 8]}
    layer: {type: DepthwiseConvolution, convolution_param: {num_output: $outputs, group: $group, kernel_size: 2}}
    bottoms: [{shape: [1, 4, 3, 3], normal: {}}]

  - name: two-filters-a-channel
    why: A channel can have several filters, whose tops are neighbours.
    rules: [depthwise_convolution.stated-group]
    layer: {type: DepthwiseConvolution, convolution_param: {num_output: 6, group: 3, kernel_size: 3, pad: 1}}
    bottoms: [{shape: [2, 3, 4, 3], normal: {}}]

  - name: group-does-not-divide
    why: Two groups cannot share three channels.
    rules: [convolution.group-divides]
    layer: {type: DepthwiseConvolution, convolution_param: {num_output: 2, group: 2, kernel_size: 1}}
    bottoms: [{shape: [1, 3, 2, 2], normal: {}}]
    expect: rejected
