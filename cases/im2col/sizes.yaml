cases:
  - name: usual-kernels
    why: Each of these kernels copies rows in its own way, for packed and for unpacked channels.
    rules: [im2col.forward]
    matrix:
      k: [{size: 1, stride: 2}, {size: 2, stride: 2}, {size: 3, pad: 1}, {size: 3, stride: 2, pad: 1},
        {size: 5, pad: 2}, {size: 7, stride: 2, pad: 3}, {size: 3, pad: 2, dilation: 2}, {size: [1, 7], pad: [0, 3]}]
      shape: [[2, 8, 6, 9], [1, 19, 7, 6], [2, 2, 9, 37]]
    layer:
      type: Im2col
      convolution_param: {kernel_size: $k.size, stride: $k.stride, pad: $k.pad, dilation: $k.dilation}
    bottoms: [{shape: $shape, uniform: {min: -1, max: 1}}]

  - name: long-axes
    why: Each axis in turn runs past the usual blocks and leaves a remainder.
    rules: [im2col.forward]
    matrix:
      shape: [[1, 263, 3, 4], [37, 2, 3, 4], [1, 1, 3, 263], [1, 1, 263, 3], [1, 2, 67, 70], [2, 4, 70],
        [1, 4, 4, 5, 9]]
    layer: {type: Im2col, convolution_param: {kernel_size: 3, pad: 1}}
    bottoms: [{shape: $shape, uniform: {min: -1, max: 1}}]

  - name: past-16-bits
    why: Offsets and counts no longer fit in 16 bits.
    rules: [im2col.forward]
    layer: {type: Im2col, convolution_param: {kernel_size: 2, stride: 2}}
    bottoms: [{shape: [1, 1, 259, 263], uniform: {min: -1, max: 1}}]

  - name: called-again
    why: The layer was just called with other values, in the same shape or another, and must keep nothing of that call.
    rules: [im2col.forward]
    matrix:
      earlier: [[2, 4, 3, 5], [3, 4, 5, 7], [1, 4, 2, 3], [2, 4, 5, 3]]
    layer: {type: Im2col, convolution_param: {kernel_size: 3, pad: 1}}
    after: [{shape: $earlier, uniform: {min: -1, max: 1}}]
    bottoms: [{shape: [2, 4, 3, 5], uniform: {min: -1, max: 1}}]
