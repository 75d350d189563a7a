cases:
  - name: one-tap
    why: The plain formula and its gradient.
    rules: [im2col.forward, im2col.backward]
    layer: {type: Im2col, convolution_param: {kernel_size: 1}}
    bottoms: [{shape: [1, 1, 2, 3], values: [1, 2, 3, 4, 5, 6]}]

  - name: asymmetric-kernel
    why: A kernel without symmetry shows any flip or transposition.
    rules: [im2col.tap-order]
    layer: {type: Im2col, convolution_param: {kernel_size: 2}}
    bottoms: [{shape: [1, 1, 2, 2], values: [1, 2, 3, 4]}]

  - name: two-channels
    why: All taps of one channel come before the next channel.
    rules: [im2col.channel-order]
    layer: {type: Im2col, convolution_param: {kernel_size: 2}}
    bottoms: [{shape: [1, 2, 2, 2], values: [1, 2, 3, 4, 5, 6, 7, 8]}]

  - name: overlapping-windows
    why: The middle cell lies in all four windows.
    rules: [im2col.overlap]
    layer: {type: Im2col, convolution_param: {kernel_size: 2}}
    bottoms: [{shape: [1, 1, 3, 3], values: [1, 2, 3, 4, 5, 6, 7, 8, 9]}]

  - name: stride-2
    why: Every other cell is read, starting with the first.
    rules: [im2col.stride]
    layer: {type: Im2col, convolution_param: {kernel_size: 1, stride: 2}}
    bottoms: [{shape: [1, 1, 3, 3], values: [1, 2, 3, 4, 5, 6, 7, 8, 9]}]

  - name: pad-1
    why: The padding is a border of zeros.
    rules: [im2col.pad]
    layer: {type: Im2col, convolution_param: {kernel_size: 1, pad: 1}}
    bottoms: [{shape: [1, 1, 1, 2], values: [1, 2]}]

  - name: dilation-2
    why: The taps are on the four corners.
    rules: [im2col.dilation]
    layer: {type: Im2col, convolution_param: {kernel_size: 2, dilation: 2}}
    bottoms: [{shape: [1, 1, 3, 3], values: [1, 2, 3, 4, 5, 6, 7, 8, 9]}]

  - name: dilation-0
    why: All four taps are on one cell.
    rules: [im2col.zero-dilation]
    layer: {type: Im2col, convolution_param: {kernel_size: 2, dilation: 0}}
    bottoms: [{shape: [1, 1, 1, 2], values: [1, 2]}]

  - name: unused-last-cell
    why: A third window would not fit, and is dropped.
    rules: [im2col.round-down]
    layer: {type: Im2col, convolution_param: {kernel_size: 1, stride: 2}}
    bottoms: [{shape: [1, 1, 1, 4], values: [1, 2, 3, 4]}]

  - name: kernel-overhangs
    why: (2 - 3) / 2 is 0 in C, so there is one window.
    rules: [im2col.overhang]
    layer: {type: Im2col, convolution_param: {kernel_size: 3, stride: 2}}
    bottoms: [{shape: [1, 1, 2, 2], values: [1, 2, 3, 4]}]

  - name: kernel-h-and-w
    why: The height comes first.
    rules: [im2col.height-and-width]
    layer: {type: Im2col, convolution_param: {kernel_h: 1, kernel_w: 2}}
    bottoms: [{shape: [1, 1, 2, 2], values: [1, 2, 3, 4]}]

  - name: stride-h-and-w
    why: Each axis has its own stride.
    rules: [im2col.height-and-width, im2col.stride]
    layer: {type: Im2col, convolution_param: {kernel_size: 1, stride_h: 2, stride_w: 1}}
    bottoms: [{shape: [1, 1, 3, 3], values: [1, 2, 3, 4, 5, 6, 7, 8, 9]}]

  - name: pad-h-and-w
    why: Each axis has its own pad.
    rules: [im2col.height-and-width, im2col.pad]
    layer: {type: Im2col, convolution_param: {kernel_size: 1, pad_h: 0, pad_w: 1}}
    bottoms: [{shape: [1, 1, 3, 3], values: [1, 2, 3, 4, 5, 6, 7, 8, 9]}]

  - name: half-a-pad
    why: The axis that is not named has no pad.
    rules: [im2col.lone-pad]
    matrix: {pad: [{h: 1}, {w: 1}]}
    layer: {type: Im2col, convolution_param: {kernel_size: 1, pad_h: $pad.h, pad_w: $pad.w}}
    bottoms: [{shape: [1, 1, 3, 3], values: [1, 2, 3, 4, 5, 6, 7, 8, 9]}]

  - name: two-pads
    why: Two values are for height and width, not for the two ends.
    rules: [im2col.per-axis, im2col.pad]
    layer: {type: Im2col, convolution_param: {kernel_size: 1, pad: [0, 1]}}
    bottoms: [{shape: [1, 1, 3, 3], values: [1, 2, 3, 4, 5, 6, 7, 8, 9]}]

  - name: two-strides
    why: The second value is the width's.
    rules: [im2col.per-axis, im2col.stride]
    layer: {type: Im2col, convolution_param: {kernel_size: 1, stride: [1, 2]}}
    bottoms: [{shape: [1, 1, 3, 3], values: [1, 2, 3, 4, 5, 6, 7, 8, 9]}]

  - name: no-batch-axis
    why: With axis 0 the first axis is the channels.
    rules: [im2col.axis]
    layer: {type: Im2col, convolution_param: {kernel_size: 1, axis: 0}}
    bottoms: [{shape: [1, 2, 2], values: [1, 2, 3, 4]}]

  - name: one-spatial-axis
    why: Three axes are a batch of sequences, not an image.
    rules: [im2col.spatial-axes]
    layer: {type: Im2col, convolution_param: {kernel_size: 1}}
    bottoms: [{shape: [1, 1, 3], values: [1, 2, 3]}]

  - name: forced-nd
    why: The general loop gives the same values.
    rules: [im2col.force-nd]
    layer: {type: Im2col, convolution_param: {kernel_size: 1, force_nd_im2col: true}}
    bottoms: [{shape: [1, 1, 2, 2], values: [1, 2, 3, 4]}]

  - name: fields-of-convolution
    why: Even values that Convolution rejects are ignored.
    rules: [im2col.ignored-fields]
    matrix: {with: [{group: 2}, {group: 3}, {group: 0}, {outputs: 5}, {bias: false}, {engine: CUDNN}]}
    layer:
      type: Im2col
      convolution_param:
        {kernel_size: 1, group: $with.group, num_output: $with.outputs, bias_term: $with.bias, engine: $with.engine}
    bottoms: [{shape: [1, 2, 1, 2], normal: {}}]

  - name: non-finite-cell
    why: The value reaches only the windows that cover it.
    rules: [im2col.non-finite]
    matrix: {value: [nan, inf, -inf], stride: [1, 2]}
    layer: {type: Im2col, convolution_param: {kernel_size: 2, stride: $stride}}
    bottoms: [{shape: [1, 1, 3, 4], values: [1, $value, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12]}]

  - name: non-finite-diff
    why: The diff reaches only the gradients that it is a term of.
    rules: [im2col.non-finite]
    matrix: {value: [nan, inf, -inf]}
    layer: {type: Im2col, convolution_param: {kernel_size: 1}}
    bottoms: [{shape: [1, 1, 1, 3], values: [0, 1, 2]}]
    top_diffs: [{shape: [1, 1, 1, 3], values: [$value, 1, 2]}]
