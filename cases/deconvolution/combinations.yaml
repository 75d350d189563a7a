cases:
  - name: square
    why: Kernel, stride and pad together, on an image that is not square.
    rules: [deconvolution.forward, deconvolution.backward]
    matrix: {kernel: [1, 2, 3, 4], stride: [1, 2, 3], pad: [0, 1]}
    layer: {type: Deconvolution, convolution_param: {num_output: 2, kernel_size: $kernel, stride: $stride, pad: $pad}}
    bottoms: [{shape: [2, 2, 3, 4], normal: {}}]

  - name: dilated
    why: The dilation widens the kernel, and changes neither the stride nor the pad.
    rules: [deconvolution.dilation]
    matrix: {kernel: [2, 3], dilation: [2, 3], stride: [1, 2], pad: [0, 2]}
    layer:
      type: Deconvolution
      convolution_param: {num_output: 2, kernel_size: $kernel, dilation: $dilation, stride: $stride, pad: $pad}
    bottoms: [{shape: [1, 2, 3, 4], normal: {}}]

  - name: pairs
    why: Every size differs between height and width.
    rules: [deconvolution.height-and-width]
    matrix: {k: [{h: 1, w: 3}, {h: 3, w: 2}], s: [{h: 1, w: 2}, {h: 3, w: 1}], p: [{h: 0, w: 1}, {h: 1, w: 0}]}
    layer:
      type: Deconvolution
      convolution_param:
        {num_output: 2, kernel_h: $k.h, kernel_w: $k.w, stride_h: $s.h, stride_w: $s.w, pad_h: $p.h, pad_w: $p.w}
    bottoms: [{shape: [1, 2, 4, 5], normal: {}}]

  - name: lists
    why: Lists of two mix with single values.
    rules: [deconvolution.per-axis]
    matrix: {kernel: [[2, 3], [3, 1]], stride: [1, [2, 1]], pad: [1, [0, 2]], dilation: [1, [2, 1]]}
    layer:
      type: Deconvolution
      convolution_param: {num_output: 2, kernel_size: $kernel, stride: $stride, pad: $pad, dilation: $dilation}
    bottoms: [{shape: [1, 2, 4, 5], normal: {}}]

  - name: kernel-beside-pairs
    why: One size may be a list while another is a pair.
    rules: [deconvolution.height-and-width, deconvolution.per-axis]
    layer:
      type: Deconvolution
      convolution_param: {num_output: 2, kernel_size: [3, 2], stride_h: 1, stride_w: 2, pad: 1, dilation: [1, 2]}
    bottoms: [{shape: [1, 2, 4, 5], normal: {}}]

  - name: ranks
    why: Kernels have any number of axes, also more than frameworks have operators for.
    rules: [deconvolution.spatial-axes]
    matrix:
      at:
        - {id: 1d, shape: [2, 2, 7], kernel: 3}
        - {id: 3d, shape: [1, 2, 3, 4, 3], kernel: [2, 1, 2]}
        - {id: 4d, shape: [1, 1, 3, 3, 3, 3], kernel: [2, 1, 1, 2]}
      with: [{id: plain}, {stride: 2, pad: 1}, {dilation: 2, pad: 1}]
    layer:
      type: Deconvolution
      convolution_param:
        {num_output: 2, kernel_size: $at.kernel, stride: $with.stride, pad: $with.pad, dilation: $with.dilation}
    bottoms: [{shape: $at.shape, normal: {}}]

  - name: three-sizes-each
    why: Each of three axes has its own kernel, stride, pad and dilation.
    rules: [deconvolution.spatial-axes, deconvolution.per-axis]
    layer:
      type: Deconvolution
      convolution_param: {num_output: 2, kernel_size: [2, 3, 1], stride: [1, 2, 3], pad: [1, 0, 1], dilation: [2, 1, 1]}
    bottoms: [{shape: [2, 1, 3, 3, 4], normal: {}}]

  - name: five-spatial-axes
    why: The same formula holds on five axes.
    rules: [deconvolution.spatial-axes]
    layer:
      type: Deconvolution
      convolution_param: {num_output: 4, kernel_size: [2, 1, 2, 1, 2], stride: [1, 2, 1, 1, 1], group: 2}
    bottoms: [{shape: [1, 2, 2, 2, 2, 1, 2], normal: {}}]

  - name: channel-axes
    why: The axis decides which axes are batch and which are spatial.
    rules: [deconvolution.axis]
    matrix: {axis: [0, 2, 3, -2, -3, -4, -5]}
    layer: {type: Deconvolution, convolution_param: {num_output: 3, kernel_size: 2, axis: $axis}}
    bottoms: [{shape: [2, 2, 2, 1, 2], normal: {}}]

  - name: forced-nd-with-everything
    why: The general loop agrees with the 2-D one.
    rules: [deconvolution.force-nd]
    layer:
      type: Deconvolution
      convolution_param:
        {num_output: 2, kernel_size: [3, 2], stride: [2, 1], pad: 1, dilation: [1, 2], force_nd_im2col: true}
    bottoms: [{shape: [1, 2, 4, 5], normal: {}}]

  - name: stacked-taps
    why: A dilation of 0 on one axis leaves the other as it is.
    rules: [deconvolution.zero-dilation]
    matrix: {dilation: [[0, 1], [2, 0]], stride: [1, 2]}
    layer:
      type: Deconvolution
      convolution_param: {num_output: 2, kernel_size: 2, dilation: $dilation, stride: $stride, pad: 1}
    bottoms: [{shape: [1, 2, 3, 4], normal: {}}]

  - name: pad-beyond-kernel
    why: Some windows are cropped away whole.
    rules: [deconvolution.pad]
    matrix: {stride: [1, 2]}
    layer: {type: Deconvolution, convolution_param: {num_output: 2, kernel_size: 2, pad: 3, stride: $stride}}
    bottoms: [{shape: [1, 2, 6, 7], normal: {}}]

  - name: groups
    why: Grouped and depthwise layers, with and without more outputs than channels.
    rules: [deconvolution.group]
    matrix:
      of:
        - {channels: 4, outputs: 4, group: 2}
        - {channels: 6, outputs: 4, group: 2}
        - {channels: 3, outputs: 3, group: 3}
        - {channels: 2, outputs: 6, group: 2}
        - {channels: 6, outputs: 3, group: 3}
      kernel: [1, 2]
      stride: [1, 2]
    layer:
      type: Deconvolution
      convolution_param: {num_output: $of.outputs, group: $of.group, kernel_size: $kernel, stride: $stride}
    bottoms: [{shape: [2, $of.channels, 2, 2], normal: {}}]

  - name: groups-at-other-ranks
    why: Groups work at every rank.
    rules: [deconvolution.group]
    matrix: {shape: [[3, 6], [2, 4, 5], [1, 4, 2, 3, 2], [2, 2, 1, 2, 1, 2]]}
    layer: {type: Deconvolution, convolution_param: {num_output: 4, group: 2, kernel_size: 2, dilation: 2, pad: 1}}
    bottoms: [{shape: $shape, normal: {}}]

  - name: last-axis-is-the-channels
    why: Without spatial axes the stride and the pad are ignored too, and so is a kernel size of 0.
    rules: [deconvolution.no-spatial-axes]
    matrix:
      shape: [[4], [3, 4], [2, 3, 2, 4]]
      with: [{kernel: 2, stride: 3, pad: 1}, {kernel: 0, stride: 0}, {id: no-kernel}]
    layer:
      type: Deconvolution
      convolution_param: {num_output: 3, axis: -1, kernel_size: $with.kernel, stride: $with.stride, pad: $with.pad}
    bottoms: [{shape: $shape, normal: {}}]

  - name: three-bottoms
    why: The bottoms share the blobs and their gradients.
    rules: [deconvolution.several-bottoms, deconvolution.shared-gradients]
    matrix: {group: [1, 2], bias: [true, false]}
    layer: {type: Deconvolution, convolution_param: {num_output: 2, kernel_size: 2, group: $group, bias_term: $bias}}
    bottoms:
      - {shape: [2, 2, 2, 3], normal: {}}
      - {shape: [2, 2, 2, 3], normal: {}}
      - {shape: [2, 2, 2, 3], normal: {}}
    tops: 3

  - name: settings-without-effect
    why: The phase, the fillers, the learning rates and an engine that the CPU has change nothing.
    rules: [deconvolution.forward, deconvolution.backward]
    matrix: {with: [{phase: TRAIN, engine: DEFAULT}, {phase: TEST, engine: CAFFE}]}
    layer:
      type: Deconvolution
      param: [{lr_mult: 0}, {lr_mult: 2}]
      convolution_param:
        {num_output: 2, kernel_size: 2, engine: $with.engine, weight_filler: {type: xavier}, bias_filler: {value: 1}}
    bottoms: [{shape: [1, 2, 3, 3], normal: {}}]
    phase: $with.phase

  - name: magnitudes
    why: The tolerance follows the size of the values.
    rules: [deconvolution.forward, deconvolution.backward]
    matrix: {std: [1.0e-12, 0.001, 1000, 1.0e+12]}
    layer: {type: Deconvolution, convolution_param: {num_output: 2, kernel_size: 3, bias_term: false}}
    bottoms: [{shape: [1, 3, 4, 4], normal: {std: $std}}]

  - name: real-networks
    why: The settings of well-known networks, on sparse activations.
    rules: [deconvolution.forward, deconvolution.backward]
    matrix:
      net:
        - {id: fcn-2x, shape: [1, 3, 4, 5], outputs: 3, kernel: 4, stride: 2}
        - {id: fcn-8x, shape: [1, 2, 2, 2], outputs: 2, kernel: 16, stride: 8}
        - {id: bilinear, shape: [1, 4, 3, 4], outputs: 4, kernel: 4, stride: 2, pad: 1, group: 4}
        - {id: unet, shape: [1, 32, 2, 3], outputs: 8, kernel: 2, stride: 2}
        - {id: dcgan, shape: [2, 20, 1, 1], outputs: 4, kernel: 4}
        - {id: fsrcnn, shape: [1, 8, 4, 4], outputs: 1, kernel: 9, stride: 3, pad: 4}
    layer:
      type: Deconvolution
      convolution_param:
        {num_output: $net.outputs, kernel_size: $net.kernel, stride: $net.stride, pad: $net.pad, group: $net.group}
    bottoms: [{shape: $net.shape, choice: [0, 0, 0, 0, 0, 0.013, 0.21, 0.7, 1.9, 37.3]}]

  - name: long-sums
    why: Sums of a thousand products and more stay within the tolerance.
    rules: [deconvolution.forward, deconvolution.backward]
    matrix:
      at:
        - {id: channels, shape: [1, 128, 3, 3], kernel: 3}
        - {id: positions, shape: [2, 1, 24, 24], kernel: 2}
    layer: {type: Deconvolution, convolution_param: {num_output: 1, kernel_size: $at.kernel}}
    bottoms: [{shape: $at.shape, uniform: {min: -100, max: 155}}]
