cases:
  - name: zero-sizes
    why: None of these falls back on a default.
    rules: [im2col.invalid-sizes]
    matrix:
      with:
        - {id: kernel, param: {kernel_size: 0}}
        - {id: second-kernel, param: {kernel_size: [2, 0]}}
        - {id: lone-kernel-h, param: {kernel_h: 2}}
        - {id: lone-kernel-w, param: {kernel_w: 2}}
        - {id: stride, param: {kernel_size: 1, stride: 0}}
    layer: {type: Im2col, convolution_param: $with.param}
    bottoms: [{shape: [1, 2, 4, 4], normal: {}}]
    expect: rejected

  - name: wrong-counts
    why: Two spatial axes take one value or two.
    rules: [im2col.size-counts]
    matrix:
      with:
        - {id: no-kernel}
        - {id: three-kernels, kernel: [1, 1, 1]}
        - {id: three-strides, kernel: 1, stride: [1, 1, 1]}
        - {id: four-pads, kernel: 1, pad: [0, 0, 1, 1]}
        - {id: three-dilations, kernel: 1, dilation: [1, 1, 1]}
    layer:
      type: Im2col
      convolution_param: {kernel_size: $with.kernel, stride: $with.stride, pad: $with.pad, dilation: $with.dilation}
    bottoms: [{shape: [1, 2, 4, 4], normal: {}}]
    expect: rejected

  - name: two-sizes-at-other-ranks
    why: Two values fit two spatial axes only.
    rules: [im2col.size-counts]
    matrix: {at: [{shape: [1, 2, 3]}, {shape: [1, 2, 2, 2, 2]}]}
    layer: {type: Im2col, convolution_param: {kernel_size: [1, 1]}}
    bottoms: [{shape: $at.shape, normal: {}}]
    expect: rejected

  - name: both-notations
    why: The fields conflict by being present, even when they agree.
    rules: [im2col.conflicting-sizes]
    matrix:
      with:
        - {id: kernel, param: {kernel_size: 1, kernel_h: 1, kernel_w: 1}}
        - {id: stride, param: {kernel_size: 1, stride: 1, stride_h: 1, stride_w: 1}}
        - {id: pad, param: {kernel_size: 1, pad: 1, pad_h: 0}}
    layer: {type: Im2col, convolution_param: $with.param}
    bottoms: [{shape: [1, 2, 4, 4], normal: {}}]
    expect: rejected

  - name: pair-at-other-ranks
    why: Height and width exist only with two spatial axes.
    rules: [im2col.conflicting-sizes]
    matrix: {at: [{shape: [1, 2, 3]}, {shape: [1, 2, 2, 2, 2]}]}
    layer: {type: Im2col, convolution_param: {kernel_h: 1, kernel_w: 1}}
    bottoms: [{shape: $at.shape, normal: {}}]
    expect: rejected

  - name: nothing-left
    why: The size of the top is 0 or negative.
    rules: [im2col.empty-top]
    matrix:
      with:
        - {id: zero, param: {kernel_size: 5}}
        - {id: negative, param: {kernel_size: [1, 6]}}
        - {id: a-whole-stride, param: {kernel_size: 6, stride: 2}}
        - {id: dilated, param: {kernel_size: 3, dilation: 2}}
    layer: {type: Im2col, convolution_param: $with.param}
    bottoms: [{shape: [1, 2, 4, 4], normal: {}}]
    expect: rejected

  - name: missing-axis
    why: The bottom has no such axis, although wrapping around would give axis 1.
    rules: [layer.axis-range]
    matrix: {axis: [5, -7]}
    layer: {type: Im2col, convolution_param: {kernel_size: 1, axis: $axis}}
    bottoms: [{shape: [1, 2, 4, 4], normal: {}}]
    expect: rejected

  - name: tops-and-bottoms
    why: Im2col has one bottom and one top.
    rules: [layer.blob-counts]
    layer: {type: Im2col, convolution_param: {kernel_size: 1}}
    bottoms: [{shape: [1, 2, 4, 4], normal: {}}, {shape: [1, 2, 4, 4], normal: {}}]
    tops: 2
    expect: rejected

  - name: no-spatial-axis
    why: There is nothing to slide over.
    rules: [im2col.needs-spatial-axis]
    layer: {type: Im2col, convolution_param: {kernel_size: 1}}
    bottoms: [{shape: [2, 3], normal: {}}]
    expect: rejected
