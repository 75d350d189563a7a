cases:
  - name: square
    why: Kernel, stride and pad together, on an image that is not square.
    rules: [im2col.forward, im2col.backward]
    matrix: {kernel: [1, 2, 3], stride: [1, 2, 3], pad: [0, 1]}
    layer: {type: Im2col, convolution_param: {kernel_size: $kernel, stride: $stride, pad: $pad}}
    bottoms: [{shape: [2, 1, 4, 5], normal: {}}]

  - name: dilated
    why: The dilation widens the kernel, and changes neither the stride nor the pad.
    rules: [im2col.dilation]
    matrix: {kernel: [2], dilation: [2, 3], stride: [1, 2], pad: [0, 2]}
    layer: {type: Im2col, convolution_param: {kernel_size: $kernel, dilation: $dilation, stride: $stride, pad: $pad}}
    bottoms: [{shape: [1, 1, 7, 8], normal: {}}]

  - name: pairs
    why: Every size differs between height and width.
    rules: [im2col.height-and-width]
    matrix: {k: [{h: 1, w: 3}, {h: 3, w: 2}], s: [{h: 1, w: 2}, {h: 3, w: 1}], p: [{h: 0, w: 1}, {h: 2, w: 0}]}
    layer:
      type: Im2col
      convolution_param: {kernel_h: $k.h, kernel_w: $k.w, stride_h: $s.h, stride_w: $s.w, pad_h: $p.h, pad_w: $p.w}
    bottoms: [{shape: [1, 2, 4, 5], normal: {}}]

  - name: lists
    why: Lists of two mix with single values.
    rules: [im2col.per-axis]
    matrix: {kernel: [[2, 3]], stride: [1, [2, 1]], pad: [1, [0, 2]], dilation: [1, [2, 1]]}
    layer: {type: Im2col, convolution_param: {kernel_size: $kernel, stride: $stride, pad: $pad, dilation: $dilation}}
    bottoms: [{shape: [1, 2, 4, 5], normal: {}}]

  - name: kernel-beside-pairs
    why: One size may be a list while another is a pair.
    rules: [im2col.height-and-width, im2col.per-axis]
    layer: {type: Im2col, convolution_param: {kernel_size: [3, 2], stride_h: 1, stride_w: 2, pad: 1, dilation: [1, 2]}}
    bottoms: [{shape: [1, 2, 4, 5], normal: {}}]

  - name: ranks
    why: Kernels have any number of axes, also more than frameworks have operators for.
    rules: [im2col.spatial-axes]
    matrix:
      at:
        - {id: 1d, shape: [2, 2, 7], kernel: 3}
        - {id: 3d, shape: [1, 2, 3, 4, 3], kernel: [2, 1, 2]}
        - {id: 4d, shape: [1, 1, 3, 3, 3, 3], kernel: [2, 1, 1, 2]}
      with: [{id: plain}, {stride: 2, pad: 1}, {dilation: 2}]
    layer:
      type: Im2col
      convolution_param: {kernel_size: $at.kernel, stride: $with.stride, pad: $with.pad, dilation: $with.dilation}
    bottoms: [{shape: $at.shape, normal: {}}]

  - name: three-sizes-each
    why: Each of three axes has its own kernel, stride, pad and dilation.
    rules: [im2col.spatial-axes, im2col.per-axis]
    layer:
      type: Im2col
      convolution_param: {kernel_size: [2, 3, 1], stride: [1, 2, 3], pad: [1, 0, 1], dilation: [2, 1, 1]}
    bottoms: [{shape: [2, 1, 3, 3, 4], normal: {}}]

  - name: five-spatial-axes
    why: The same formula holds on five axes.
    rules: [im2col.spatial-axes]
    layer: {type: Im2col, convolution_param: {kernel_size: [2, 1, 2, 1, 2], stride: [1, 2, 1, 1, 1]}}
    bottoms: [{shape: [1, 2, 2, 2, 2, 1, 2], normal: {}}]

  - name: channel-axes
    why: The axis decides which axes are batch and which are spatial.
    rules: [im2col.axis]
    matrix: {axis: [0, 2, 3, -2, -3, -4, -5]}
    layer: {type: Im2col, convolution_param: {kernel_size: 2, axis: $axis}}
    bottoms: [{shape: [2, 2, 2, 3, 3], normal: {}}]

  - name: forced-nd-with-everything
    why: The general loop agrees with the 2-D one.
    rules: [im2col.force-nd]
    layer:
      type: Im2col
      convolution_param: {kernel_size: [3, 2], stride: [2, 1], pad: 1, dilation: [1, 2], force_nd_im2col: true}
    bottoms: [{shape: [1, 2, 4, 5], normal: {}}]

  - name: stacked-taps
    why: A dilation of 0 on one axis leaves the other as it is.
    rules: [im2col.zero-dilation]
    matrix: {dilation: [[0, 1], [2, 0]], stride: [1, 2]}
    layer: {type: Im2col, convolution_param: {kernel_size: 2, dilation: $dilation, stride: $stride, pad: 1}}
    bottoms: [{shape: [1, 2, 3, 4], normal: {}}]

  - name: overhanging
    why: The missing cells are zeros at the end, whatever else is set.
    rules: [im2col.overhang]
    matrix:
      at:
        - {id: height, shape: [2, 2, 2, 5], kernel: 3, stride: 2}
        - {id: padded, shape: [1, 2, 2, 1], kernel: 5, stride: 3, pad: 1}
        - {id: dilated, shape: [1, 2, 4, 3], kernel: 3, stride: 4, dilation: 2}
        - {id: 1d, shape: [2, 2, 3], kernel: 5, stride: 3}
        - {id: 3d, shape: [1, 2, 1, 2, 3], kernel: 2, stride: 2}
        - {id: 4d, shape: [1, 1, 1, 2, 1, 3], kernel: 2, stride: 2}
    layer:
      type: Im2col
      convolution_param: {kernel_size: $at.kernel, stride: $at.stride, pad: $at.pad, dilation: $at.dilation}
    bottoms: [{shape: $at.shape, normal: {}}]

  - name: whole-image
    why: A kernel as large as the image has one position.
    rules: [im2col.tap-order]
    matrix: {stride: [1, 5]}
    layer: {type: Im2col, convolution_param: {kernel_size: [3, 4], stride: $stride}}
    bottoms: [{shape: [2, 2, 3, 4], normal: {}}]

  - name: pad-beyond-kernel
    why: Some windows hold only padding.
    rules: [im2col.pad]
    matrix: {stride: [1, 2]}
    layer: {type: Im2col, convolution_param: {kernel_size: 2, pad: 3, stride: $stride}}
    bottoms: [{shape: [1, 1, 2, 1], normal: {}}]
