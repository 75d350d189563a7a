cases:
  - name: one-tap
    why: Each channel has its own weight.
    rules: [convolution_depthwise.forward, convolution_depthwise.backward]
    layer:
      type: ConvolutionDepthwise
      convolution_param: {num_output: 2, group: 2, kernel_size: 1, stride: 1, pad: 0}
    bottoms: [[[[[1, 2]], [[3, 4]]]]]
    blobs: [[[[[10]]], [[[-1]]]], [0, 0]]
    expect: {tops: [[[[[10, 20]], [[-3, -4]]]]]}

  - name: kernel
    why: The kernel is not flipped, and the bias is on by default.
    rules: [convolution.tap-order, convolution.bias]
    matrix: {kernel: [2, 3]}
    layer:
      type: ConvolutionDepthwise
      convolution_param: {num_output: 3, group: 3, kernel_size: $kernel, stride: 1, pad: 0}
    bottoms: [{shape: [2, 3, 4, 5], normal: {}}]

  - name: unread-fields
    why: The channels decide the outputs and the groups.
    rules: [convolution_depthwise.unread-fields]
    matrix:
      p: [{id: absent}, {id: no-group, outputs: 3}, {id: twice, outputs: 6, group: 3}, {id: axis, outputs: 3, axis: 2}]
    layer:
      type: ConvolutionDepthwise
      convolution_param: {num_output: $p.outputs, group: $p.group, axis: $p.axis, kernel_size: 2, stride: 1, pad: 0}
    bottoms: [{shape: [1, 3, 3, 3], normal: {}}]

  - name: mobile-block
    why: ShuffleNet and Xception use this kernel, here with channels and sizes that leave remainders.
    rules: [convolution.pad, convolution.no-bias]
    matrix: {stride: [1, 2], shape: [[1, 2, 4, 4], [2, 3, 7, 6], [1, 58, 7, 7], [1, 17, 14, 19], [3, 5, 1, 1]]}
    layer:
      type: ConvolutionDepthwise
      convolution_param: {kernel_size: 3, stride: $stride, pad: 1, bias_term: false, weight_filler: {type: msra}}
    bottoms: [{shape: $shape, normal: {}}]

  - name: five-by-five
    why: Engines have kernels of their own for this size.
    rules: [convolution.pad]
    matrix: {stride: [1, 2]}
    layer: {type: ConvolutionDepthwise, convolution_param: {kernel_size: 5, stride: $stride, pad: 2}}
    bottoms: [{shape: [1, 9, 10, 13], normal: {}}]

  - name: dilation
    why: The taps are spread out, along each axis on its own.
    rules: [convolution.dilation]
    matrix: {dilation: [[2], [1, 3]], stride: [1, 2]}
    layer:
      type: ConvolutionDepthwise
      convolution_param: {kernel_size: 3, stride: $stride, pad: 2, dilation: $dilation}
    bottoms: [{shape: [1, 2, 6, 7], normal: {}}]

  - name: lists
    why: A list gives the height and then the width.
    rules: [convolution.per-axis]
    layer: {type: ConvolutionDepthwise, convolution_param: {kernel_size: [2, 3], stride: [2, 1], pad: [0, 1]}}
    bottoms: [{shape: [1, 2, 5, 4], normal: {}}]

  - name: pairs
    why: The fields that end in _h are for the rows.
    rules: [convolution.height-and-width]
    layer:
      type: ConvolutionDepthwise
      convolution_param: {kernel_h: 3, kernel_w: 2, stride_h: 1, stride_w: 2, pad_h: 1, pad_w: 0}
    bottoms: [{shape: [1, 2, 4, 5], normal: {}}]

  - name: surplus-sizes
    why: Convolution rejects each of these, and this layer does not.
    rules: [convolution_depthwise.surplus-sizes]
    matrix: {p: [{id: pair, pad: [0], h: 1, w: 2}, {id: lone, pad: [1], h: 2}, {id: third, pad: [0, 1, 2]}]}
    layer:
      type: ConvolutionDepthwise
      convolution_param: {kernel_size: 2, stride: 1, pad: $p.pad, pad_h: $p.h, pad_w: $p.w}
    bottoms: [{shape: [1, 2, 3, 3], normal: {}}]

  - name: fewer-axes
    why: The missing axes have the size 1, and are padded like any other.
    rules: [convolution_depthwise.fewer-axes]
    matrix: {shape: [[3], [2, 3], [2, 3, 4]]}
    layer: {type: ConvolutionDepthwise, convolution_param: {kernel_size: 3, stride: 1, pad: 1}}
    bottoms: [{shape: $shape, normal: {}}]

  - name: non-finite
    why: NaN stays in its own channel.
    rules: [convolution.non-finite]
    layer: {type: ConvolutionDepthwise, convolution_param: {kernel_size: 2, stride: 1, pad: 0}}
    bottoms: [[[[[nan, 1, 2], [3, 4, 5]], [[1, 2, 3], [4, 5, 6]]]]]

  - name: five-axes
    why: The layer has no third spatial axis.
    rules: [layer.four-axes]
    layer: {type: ConvolutionDepthwise, convolution_param: {kernel_size: 1, stride: 1, pad: 0}}
    bottoms: [{shape: [1, 2, 2, 2, 2], normal: {}}]
    expect: rejected
