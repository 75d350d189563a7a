cases:
  - name: many-inputs
    why: The sum over channels and taps runs past the blocks of a matrix product, with and without a remainder.
    rules: [convolution.forward]
    matrix:
      k: [{size: 1}, {size: 3, pad: 1}]
      s: [{shape: [2, 35, 5, 6], out: 6}, {shape: [1, 64, 4, 5], out: 9}, {shape: [2, 134, 3, 5], out: 5},
        {shape: [1, 263, 4, 3], out: 8}, {shape: [1, 512, 3, 3], out: 4}, {shape: [1, 1031, 2, 3], out: 3}]
    layer: {type: Convolution, convolution_param: {kernel_size: $k.size, pad: $k.pad, num_output: $s.out}}
    bottoms: [{shape: $s.shape, uniform: {min: -1, max: 1}}]

  - name: many-outputs
    why: The filters run past the blocks of a matrix product, with and without a remainder.
    rules: [convolution.forward]
    matrix:
      k: [{size: 1}, {size: 3, pad: 1}]
      s: [{shape: [2, 6, 5, 6], out: 35}, {shape: [1, 8, 4, 5], out: 64}, {shape: [2, 5, 3, 5], out: 134},
        {shape: [1, 8, 4, 3], out: 263}, {shape: [1, 3, 2, 3], out: 1031}]
    layer: {type: Convolution, convolution_param: {kernel_size: $k.size, pad: $k.pad, num_output: $s.out}}
    bottoms: [{shape: $s.shape, uniform: {min: -1, max: 1}}]

  - name: many-positions
    why: Rows, columns or the batch run past the tiles into which the positions are split.
    rules: [convolution.forward]
    matrix:
      k: [{size: 1}, {size: 3, pad: 1}, {size: 3, stride: 2, pad: 1}]
      s: [{shape: [2, 8, 19, 31], out: 8}, {shape: [1, 3, 67, 70], out: 5}, {shape: [2, 4, 3, 263], out: 4},
        {shape: [1, 2, 263, 5], out: 3}, {shape: [1, 2, 3, 1100], out: 2}, {shape: [9, 8, 5, 6], out: 8},
        {shape: [37, 3, 4, 5], out: 5}, {shape: [263, 2, 3, 3], out: 3}]
    layer:
      type: Convolution
      convolution_param: {kernel_size: $k.size, pad: $k.pad, stride: $k.stride, num_output: $s.out}
    bottoms: [{shape: $s.shape, uniform: {min: -1, max: 1}}]

  - name: wide-on-every-axis
    why: Winograd and packed matrix products are chosen only when inputs, outputs and plane are all large.
    rules: [convolution.forward]
    matrix:
      s:
        - {shape: [2, 32, 19, 21], out: 32, size: 3, pad: 1}
        - {shape: [2, 35, 14, 17], out: 37, size: 3}
        - {shape: [1, 64, 14, 15], out: 64, size: 3, pad: 1}
        - {shape: [2, 67, 7, 9], out: 70, size: 3, pad: 1}
        - {shape: [1, 128, 7, 8], out: 128, size: 3, pad: 1}
        - {shape: [1, 16, 33, 38], out: 16, size: 3, pad: 1}
        - {shape: [2, 64, 11, 14], out: 64, size: 3, stride: 2, pad: 1}
        - {shape: [2, 64, 13, 15], out: 64, size: 1}
        - {shape: [2, 70, 17, 17], out: 67, size: 1}
        - {shape: [1, 263, 9, 15], out: 134, size: 1}
        - {shape: [2, 256, 7, 7], out: 256, size: 1}
        - {shape: [2, 64, 13, 14], out: 128, size: 1, stride: 2}
        - {shape: [1, 32, 11, 13], out: 32, size: 5, pad: 2}
        - {shape: [1, 64, 9, 10], out: 32, size: 3, pad: 2}
    layer:
      type: Convolution
      convolution_param: {num_output: $s.out, kernel_size: $s.size, pad: $s.pad, stride: $s.stride}
    bottoms: [{shape: $s.shape, uniform: {min: -1, max: 1}}]

  - name: thousands-of-terms
    why: One value is a sum of many thousand terms of one sign, which a narrow accumulator loses.
    rules: [convolution.forward]
    matrix:
      s:
        - {shape: [1, 4111, 2, 3], weights: [2, 4111, 1, 1], size: 1}
        - {shape: [1, 515, 7, 8], weights: [2, 515, 7, 7], size: 7}
    layer: {type: Convolution, convolution_param: {kernel_size: $s.size, num_output: 2}}
    bottoms: [{shape: $s.shape, uniform: {min: 0, max: 1}}]
    blobs: [{shape: $s.weights, uniform: {min: 0, max: 0.01}}, [0.5, -0.5]]

  - name: past-16-bits
    why: Offsets and counts no longer fit in 16 bits.
    rules: [convolution.forward]
    matrix:
      s:
        - {shape: [1, 1, 257, 259], out: 1, size: 3, pad: 1}
        - {shape: [1, 2, 257, 259], out: 2, size: 1}
        - {shape: [1, 1, 259, 263], out: 2, size: 3, stride: 2}
        - {id: 2x36x31x31-out36-size3-stride2-pad1-group36, shape: [2, 36, 31, 31], out: 36, size: 3, stride: 2, pad: 1,
          group: 36}
        - {shape: [3, 24, 31, 31], out: 24, size: 1}
    layer:
      type: Convolution
      convolution_param: {num_output: $s.out, kernel_size: $s.size, pad: $s.pad, stride: $s.stride, group: $s.group}
    bottoms: [{shape: $s.shape, uniform: {min: -1, max: 1}}]

  - name: sparse
    why: Most weights and values are zero, which selects a kernel that skips them.
    rules: [convolution.forward]
    matrix:
      k: [{size: 1, weights: [19, 24, 1, 1]}, {size: 3, weights: [19, 24, 3, 3]}]
    layer: {type: Convolution, convolution_param: {kernel_size: $k.size, num_output: 19}}
    bottoms: [{shape: [2, 24, 7, 11], choice: [0, 0, 0.7, 1.3]}]
    blobs:
      - {shape: $k.weights, choice: [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0.3, -0.7]}
      - {shape: [19], uniform: {min: -1, max: 1}}

  - name: image
    why: The first layer of a net filters a whole image of pixels.
    rules: [convolution.forward]
    layer: {type: Convolution, convolution_param: {num_output: 4, kernel_size: 3, pad: 1}}
    bottoms: [{shape: [1, 3, 112, 112], uniform: {min: 0, max: 255}}]

  - name: other-ranks
    why: Sequences and volumes have kernels of their own.
    rules: [convolution.forward]
    matrix:
      s:
        - {shape: [2, 16, 37], out: 16, size: 3, pad: 1}
        - {shape: [2, 13, 263], out: 19, size: 5, stride: 2, pad: 2}
        - {shape: [2, 8, 70], out: 8, size: 3, pad: 1, group: 8}
        - {shape: [2, 35, 67], out: 20, size: 1}
        - {shape: [2, 8, 5, 6, 7], out: 16, size: 3, pad: 1}
        - {shape: [1, 5, 6, 7, 19], out: 9, size: 3, stride: 2, pad: 1}
        - {shape: [2, 16, 4, 6, 6], out: 8, size: 2, stride: 2}
        - {shape: [1, 1, 7, 8, 9], out: 16, size: 5, pad: 2}
        - {shape: [2, 19, 3, 4, 5], out: 12, size: 1}
    layer:
      type: Convolution
      convolution_param: {num_output: $s.out, kernel_size: $s.size, pad: $s.pad, stride: $s.stride, group: $s.group}
    bottoms: [{shape: $s.shape, uniform: {min: -1, max: 1}}]

  - name: many-bottoms
    why: Every bottom goes through the same filters, and all add to their gradients.
    rules: [convolution.forward]
    layer: {type: Convolution, convolution_param: {num_output: 12, kernel_size: 3, pad: 1}}
    tops: 9
    bottoms: [&a {shape: [2, 8, 5, 6], uniform: {min: -1, max: 1}}, *a, *a, *a, *a, *a, *a, *a, *a]

  - name: zoo
    why: Layers of well-known nets, on smaller planes and some with fewer channels.
    rules: [convolution.forward]
    matrix:
      s:
        - {id: alexnet-conv1, shape: [1, 3, 39, 43], out: 96, size: 11, stride: 4}
        - {id: alexnet-conv2, shape: [1, 48, 7, 7], out: 64, size: 5, pad: 2, group: 2}
        - {id: resnet-conv1, shape: [1, 3, 32, 32], out: 64, size: 7, stride: 2, pad: 3, bias: false}
        - {id: squeezenet-conv1, shape: [1, 3, 23, 23], out: 96, size: 7, stride: 2}
        - {id: faceboxes-conv1, shape: [1, 3, 33, 40], out: 24, size: 7, stride: 4, pad: 3}
        - {id: lenet-conv2, shape: [2, 20, 12, 12], out: 50, size: 5}
        - {id: mobilenet-conv1, shape: [1, 3, 28, 28], out: 32, size: 3, stride: 2, pad: 1, bias: false}
        - {id: resnet-reduce, shape: [1, 2048, 2, 2], out: 24, size: 1, bias: false}
        - {id: classifier, shape: [2, 128, 1, 1], out: 1000, size: 1}
        - {id: ssd-fc6, shape: [1, 16, 19, 19], out: 16, size: 3, pad: 6, dilation: 6}
        - {id: dilation-fc6, shape: [1, 8, 27, 29], out: 8, size: 7, dilation: 4}
        - {id: dilation-context, shape: [1, 4, 35, 37], out: 4, size: 3, pad: 16, dilation: 16}
        - {id: aspp, shape: [1, 8, 9, 9], out: 8, size: 3, pad: 12, dilation: 12}
        - {id: hed-conv1, shape: [1, 3, 5, 6], out: 2, size: 3, pad: 35}
        - {id: fcn-conv1, shape: [1, 1, 3, 4], out: 1, size: 3, pad: 100}
        - {id: detectnet-conv, shape: [1, 8, 11, 13], out: 8, size: 5, stride: 2, pad: 3}
        - {id: whole-plane, shape: [2, 16, 8, 8], out: 10, size: 8}
        - {id: ssd-last, shape: [2, 32, 1, 1], out: 24, size: 3, pad: 1}
        - {id: ssd-extra, shape: [2, 32, 2, 2], out: 32, size: 3, stride: 2, pad: 1}
    layer:
      type: Convolution
      convolution_param: {num_output: $s.out, kernel_size: $s.size, stride: $s.stride, pad: $s.pad, group: $s.group,
        bias_term: $s.bias, dilation: $s.dilation}
    bottoms: [{shape: $s.shape, uniform: {min: -1, max: 1}}]
