cases:
  - name: usual-kernels
    why: Each of these kernels has a path of its own, for packed and for unpacked channels.
    rules: [deconvolution.forward]
    matrix:
      k: [{size: 2, stride: 2}, {size: 4, stride: 2, pad: 1}, {size: 3, pad: 1}, {size: 3, stride: 2, pad: 1},
        {size: 3, stride: 2}, {size: 4}, {size: 1}]
      s: [{shape: [2, 16, 5, 7], out: 16}, {shape: [2, 13, 6, 5], out: 19}, {shape: [2, 8, 7, 9], out: 3, bias: false},
        {shape: [1, 3, 4, 19], out: 8}, {shape: [2, 4, 6, 6], out: 12}, {shape: [1, 32, 3, 5], out: 24}]
    layer:
      type: Deconvolution
      convolution_param: {kernel_size: $k.size, stride: $k.stride, pad: $k.pad, num_output: $s.out, bias_term: $s.bias}
    bottoms: [{shape: $s.shape, uniform: {min: -1, max: 1}}]

  - name: rare-kernels
    why: Other kernels split into phases of unequal length, or leave gaps between their windows.
    rules: [deconvolution.forward]
    matrix:
      k: [{size: 4, stride: 2}, {size: 5, stride: 2, pad: 2}, {size: 3, stride: 3}, {size: 2, stride: 3},
        {size: 1, stride: 2}, {size: 6, stride: 3, pad: 1}, {size: 3, pad: 2, dilation: 2},
        {size: 3, stride: 2, pad: 1, dilation: 2}, {size: [2, 4], stride: [1, 2], pad: [0, 1]}]
      s: [{shape: [2, 8, 5, 7], out: 8}, {shape: [2, 11, 4, 5], out: 6}]
    layer:
      type: Deconvolution
      convolution_param: {kernel_size: $k.size, stride: $k.stride, pad: $k.pad, dilation: $k.dilation,
        num_output: $s.out}
    bottoms: [{shape: $s.shape, uniform: {min: -1, max: 1}}]

  - name: depthwise
    why: Bilinear upsampling gives each channel a filter of its own.
    rules: [deconvolution.forward]
    matrix:
      k: [{size: 4, stride: 2, pad: 1, bias: false}, {size: 2, stride: 2}, {size: 3, pad: 1},
        {size: 8, stride: 4, pad: 2, bias: false}]
      s: [{n: 2, c: 8, h: 5, w: 7}, {n: 2, c: 21, h: 4, w: 3}, {n: 1, c: 64, h: 3, w: 4}]
    layer:
      type: Deconvolution
      convolution_param: {kernel_size: $k.size, stride: $k.stride, pad: $k.pad, bias_term: $k.bias, group: $s.c,
        num_output: $s.c}
    bottoms: [{shape: [$s.n, $s.c, $s.h, $s.w], uniform: {min: -1, max: 1}}]

  - name: packed-groups
    why: The channels of a group may be packed although the whole is not, and the other way round.
    rules: [deconvolution.forward]
    matrix:
      k: [{size: 2, stride: 2}, {size: 4, stride: 2, pad: 1}]
      s: [{shape: [2, 16, 4, 5], out: 32, group: 2}, {shape: [2, 15, 5, 3], out: 21, group: 3},
        {shape: [2, 16, 3, 5], out: 24, group: 4}, {shape: [2, 8, 3, 4], out: 16, group: 8}]
    layer:
      type: Deconvolution
      convolution_param: {kernel_size: $k.size, stride: $k.stride, pad: $k.pad, num_output: $s.out, group: $s.group}
    bottoms: [{shape: $s.shape, uniform: {min: -1, max: 1}}]

  - name: long-axes
    why: Each axis in turn runs past the usual blocks and leaves a remainder.
    rules: [deconvolution.forward]
    matrix:
      k: [{size: 2, stride: 2}, {size: 4, stride: 2, pad: 1}]
      s: [{shape: [2, 70, 3, 4], out: 5}, {shape: [1, 263, 2, 3], out: 4}, {shape: [1, 1031, 2, 2], out: 2},
        {shape: [2, 5, 3, 4], out: 70}, {shape: [1, 3, 2, 3], out: 263}, {shape: [1, 3, 33, 35], out: 2},
        {shape: [1, 2, 2, 263], out: 3}, {shape: [37, 3, 2, 3], out: 4}, {shape: [1, 64, 7, 9], out: 64},
        {shape: [2, 35, 5, 7], out: 37}]
    layer:
      type: Deconvolution
      convolution_param: {kernel_size: $k.size, stride: $k.stride, pad: $k.pad, num_output: $s.out}
    bottoms: [{shape: $s.shape, uniform: {min: -1, max: 1}}]

  - name: past-16-bits
    why: Offsets and counts no longer fit in 16 bits.
    rules: [deconvolution.forward]
    matrix:
      s:
        - {shape: [1, 1, 129, 131], out: 1, size: 4, stride: 2, pad: 1}
        - {shape: [2, 8, 23, 23], out: 16, size: 2, stride: 2}
    layer:
      type: Deconvolution
      convolution_param: {num_output: $s.out, kernel_size: $s.size, stride: $s.stride, pad: $s.pad}
    bottoms: [{shape: $s.shape, uniform: {min: -1, max: 1}}]

  - name: other-ranks
    why: Sequences and volumes have kernels of their own.
    rules: [deconvolution.forward]
    matrix:
      s:
        - {shape: [2, 16, 37], out: 8, size: 4, stride: 2, pad: 1}
        - {shape: [2, 16, 3, 4, 5], out: 8, size: 2, stride: 2}
        - {shape: [1, 5, 3, 4, 9], out: 9, size: 3, stride: 2, pad: 1}
    layer:
      type: Deconvolution
      convolution_param: {num_output: $s.out, kernel_size: $s.size, stride: $s.stride, pad: $s.pad}
    bottoms: [{shape: $s.shape, uniform: {min: -1, max: 1}}]

  - name: many-bottoms
    why: Every bottom goes through the same filters, and all add to their gradients.
    rules: [deconvolution.forward]
    layer: {type: Deconvolution, convolution_param: {num_output: 4, kernel_size: 2, stride: 2}}
    tops: 9
    bottoms: [&a {shape: [2, 8, 3, 4], uniform: {min: -1, max: 1}}, *a, *a, *a, *a, *a, *a, *a, *a]

  - name: zoo
    why: Layers of well-known nets, on smaller planes and some with fewer channels.
    rules: [deconvolution.forward]
    matrix:
      s:
        - {id: fcn-upscore8, shape: [1, 7, 3, 4], out: 7, size: 16, stride: 8, bias: false}
        - {id: hed-upsample16, shape: [1, 1, 3, 4], out: 1, size: 32, stride: 16}
        - {id: waifu2x, shape: [1, 64, 9, 10], out: 3, size: 4, stride: 2, pad: 3}
        - {id: bilinear8, shape: [1, 19, 2, 3], out: 19, size: 16, stride: 8, pad: 4, group: 19, bias: false}
        - {id: dcgan-first, shape: [2, 100, 1, 1], out: 32, size: 4}
        - {id: spread, shape: [1, 16, 4, 5], out: 16, size: 1, stride: 2, group: 16, bias: false}
    layer:
      type: Deconvolution
      convolution_param: {num_output: $s.out, kernel_size: $s.size, stride: $s.stride, bias_term: $s.bias, pad: $s.pad,
        group: $s.group}
    bottoms: [{shape: $s.shape, uniform: {min: -1, max: 1}}]

  - name: called-again
    why: The layer was just called with other values and weights, in the same shape or another, and must keep nothing of
      that call.
    rules: [deconvolution.forward]
    matrix:
      earlier: [[2, 8, 3, 5], [3, 8, 5, 7], [1, 8, 2, 3], [2, 8, 5, 3]]
      k: [{size: 2, stride: 2}, {size: 4, stride: 2, pad: 1}]
    layer:
      type: Deconvolution
      convolution_param: {kernel_size: $k.size, stride: $k.stride, pad: $k.pad, num_output: 8}
    after: [{shape: $earlier, uniform: {min: -1, max: 1}}]
    bottoms: [{shape: [2, 8, 3, 5], uniform: {min: -1, max: 1}}]
