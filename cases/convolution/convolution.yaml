cases:
  - name: one-tap
    why: The plain formula and its gradient.
    rules: [convolution.forward, convolution.backward]
    layer: {type: Convolution, convolution_param: {num_output: 1, kernel_size: 1}}
    bottoms: [{shape: [1, 1, 2, 3], values: [1, 2, 3, 4, 5, 6]}]
    blobs: [{shape: [1, 1, 1, 1], values: [2]}, [0]]

  - name: sum-over-channels
    why: The channels are summed, not averaged.
    rules: [convolution.forward, convolution.backward]
    layer: {type: Convolution, convolution_param: {num_output: 1, kernel_size: 1}}
    bottoms: [{shape: [1, 3, 1, 2], values: [1, 2, 3, 4, 5, -6]}]
    blobs: [{shape: [1, 3, 1, 1], values: [1, -2, 4]}, [0]]

  - name: asymmetric-kernel
    why: A kernel without symmetry shows any flip or transposition.
    rules: [convolution.tap-order]
    layer: {type: Convolution, convolution_param: {num_output: 1, kernel_size: 2}}
    bottoms: [{shape: [1, 1, 2, 2], values: [1, 2, 3, 4]}]
    blobs: [{shape: [1, 1, 2, 2], values: [1, 2, -3, 5]}, [0]]

  - name: square-weights
    why: With as many outputs as channels only the values show the layout.
    rules: [convolution.weight-layout]
    layer: {type: Convolution, convolution_param: {num_output: 2, kernel_size: 1}}
    bottoms: [{shape: [1, 2, 1, 1], values: [1, 10]}]
    blobs: [{shape: [2, 2, 1, 1], values: [1, 2, 3, 4]}, [0, 0]]

  - name: bias-by-default
    why: The bias needs no field, and is added once to every cell.
    rules: [convolution.bias]
    layer: {type: Convolution, convolution_param: {num_output: 2, kernel_size: 1}}
    bottoms: [{shape: [1, 1, 2, 2], values: [1, 2, 3, 4]}]
    blobs: [{shape: [2, 1, 1, 1], values: [1, 2]}, [10, -20]]

  - name: without-bias
    why: There is no second blob.
    rules: [convolution.no-bias]
    layer: {type: Convolution, convolution_param: {num_output: 1, kernel_size: 1, bias_term: false}}
    bottoms: [{shape: [1, 1, 1, 2], values: [1, 2]}]
    blobs: [{shape: [1, 1, 1, 1], values: [2]}]

  - name: two-groups
    why: Groups are consecutive blocks.
    rules: [convolution.group]
    layer: {type: Convolution, convolution_param: {num_output: 2, kernel_size: 1, group: 2}}
    bottoms: [{shape: [1, 4, 1, 1], values: [1, 10, 100, 1000]}]
    blobs: [{shape: [2, 2, 1, 1], values: [1, 2, 3, 4]}, [0, 0]]

  - name: stride-2
    why: Every other cell is read, starting with the first.
    rules: [convolution.stride]
    layer: {type: Convolution, convolution_param: {num_output: 1, kernel_size: 1, stride: 2}}
    bottoms: [{shape: [1, 1, 3, 3], values: [1, 2, 3, 4, 5, 6, 7, 8, 9]}]
    blobs: [{shape: [1, 1, 1, 1], values: [2]}, [0]]

  - name: pad-1
    why: The padding is a border of zeros.
    rules: [convolution.pad]
    layer: {type: Convolution, convolution_param: {num_output: 1, kernel_size: 1, pad: 1}}
    bottoms: [{shape: [1, 1, 1, 2], values: [1, 2]}]
    blobs: [{shape: [1, 1, 1, 1], values: [2]}, [0]]

  - name: dilation-2
    why: The taps are on the four corners.
    rules: [convolution.dilation]
    layer: {type: Convolution, convolution_param: {num_output: 1, kernel_size: 2, dilation: 2}}
    bottoms: [{shape: [1, 1, 3, 3], values: [1, 2, 3, 4, 5, 6, 7, 8, 9]}]
    blobs: [{shape: [1, 1, 2, 2], values: [1, 2, -3, 5]}, [0]]

  - name: dilation-0
    why: All four taps are on one cell.
    rules: [convolution.zero-dilation]
    layer: {type: Convolution, convolution_param: {num_output: 1, kernel_size: 2, dilation: 0}}
    bottoms: [{shape: [1, 1, 1, 2], values: [1, 2]}]
    blobs: [{shape: [1, 1, 2, 2], values: [1, 2, -3, 5]}, [0]]

  - name: unused-last-cell
    why: A third window would not fit, and is dropped.
    rules: [convolution.round-down]
    layer: {type: Convolution, convolution_param: {num_output: 1, kernel_size: 1, stride: 2}}
    bottoms: [{shape: [1, 1, 1, 4], values: [1, 2, 3, 4]}]
    blobs: [{shape: [1, 1, 1, 1], values: [2]}, [0]]

  - name: kernel-overhangs
    why: (2 - 3) / 2 is 0 in C, so there is one window.
    rules: [convolution.overhang]
    layer: {type: Convolution, convolution_param: {num_output: 1, kernel_size: 3, stride: 2}}
    bottoms: [{shape: [1, 1, 2, 2], values: [1, 2, 3, 4]}]
    blobs: [{shape: [1, 1, 3, 3], values: [1, 2, 3, 4, 5, 6, 7, 8, 9]}, [0]]

  - name: kernel-h-and-w
    why: The height comes first.
    rules: [convolution.height-and-width]
    layer: {type: Convolution, convolution_param: {num_output: 1, kernel_h: 1, kernel_w: 2}}
    bottoms: [{shape: [1, 1, 2, 2], values: [1, 2, 3, 4]}]
    blobs: [{shape: [1, 1, 1, 2], values: [1, -3]}, [0]]

  - name: stride-h-and-w
    why: Each axis has its own stride.
    rules: [convolution.height-and-width, convolution.stride]
    layer: {type: Convolution, convolution_param: {num_output: 1, kernel_size: 1, stride_h: 2, stride_w: 1}}
    bottoms: [{shape: [1, 1, 3, 3], values: [1, 2, 3, 4, 5, 6, 7, 8, 9]}]
    blobs: [{shape: [1, 1, 1, 1], values: [2]}, [0]]

  - name: pad-h-and-w
    why: Each axis has its own pad.
    rules: [convolution.height-and-width, convolution.pad]
    layer: {type: Convolution, convolution_param: {num_output: 1, kernel_size: 1, pad_h: 0, pad_w: 1}}
    bottoms: [{shape: [1, 1, 3, 3], values: [1, 2, 3, 4, 5, 6, 7, 8, 9]}]
    blobs: [{shape: [1, 1, 1, 1], values: [2]}, [0]]

  - name: half-a-pad
    why: The axis that is not named has no pad.
    rules: [convolution.lone-pad]
    matrix: {pad: [{h: 1}, {w: 1}]}
    layer: {type: Convolution, convolution_param: {num_output: 1, kernel_size: 1, pad_h: $pad.h, pad_w: $pad.w}}
    bottoms: [{shape: [1, 1, 3, 3], values: [1, 2, 3, 4, 5, 6, 7, 8, 9]}]
    blobs: [{shape: [1, 1, 1, 1], values: [2]}, [0]]

  - name: two-pads
    why: Two values are for height and width, not for the two ends.
    rules: [convolution.per-axis, convolution.pad]
    layer: {type: Convolution, convolution_param: {num_output: 1, kernel_size: 1, pad: [0, 1]}}
    bottoms: [{shape: [1, 1, 3, 3], values: [1, 2, 3, 4, 5, 6, 7, 8, 9]}]
    blobs: [{shape: [1, 1, 1, 1], values: [2]}, [0]]

  - name: two-strides
    why: The second value is the width's.
    rules: [convolution.per-axis, convolution.stride]
    layer: {type: Convolution, convolution_param: {num_output: 1, kernel_size: 1, stride: [1, 2]}}
    bottoms: [{shape: [1, 1, 3, 3], values: [1, 2, 3, 4, 5, 6, 7, 8, 9]}]
    blobs: [{shape: [1, 1, 1, 1], values: [2]}, [0]]

  - name: no-batch-axis
    why: With axis 0 the first axis is the channels.
    rules: [convolution.axis]
    layer: {type: Convolution, convolution_param: {num_output: 1, kernel_size: 1, axis: 0}}
    bottoms: [{shape: [1, 2, 2], values: [1, 2, 3, 4]}]
    blobs: [{shape: [1, 1, 1, 1], values: [2]}, [0]]

  - name: one-spatial-axis
    why: Three axes are a batch of sequences, not an image.
    rules: [convolution.spatial-axes]
    layer: {type: Convolution, convolution_param: {num_output: 1, kernel_size: 1}}
    bottoms: [{shape: [1, 1, 3], values: [1, 2, 3]}]
    blobs: [{shape: [1, 1, 1], values: [2]}, [0]]

  - name: forced-nd
    why: The general loop gives the same values.
    rules: [convolution.force-nd]
    layer: {type: Convolution, convolution_param: {num_output: 1, kernel_size: 1, force_nd_im2col: true}}
    bottoms: [{shape: [1, 1, 2, 2], values: [1, 2, 3, 4]}]
    blobs: [{shape: [1, 1, 1, 1], values: [2]}, [0]]

  - name: matrix-product
    why: The kernel size is required, and then ignored.
    rules: [convolution.no-spatial-axes]
    layer: {type: Convolution, convolution_param: {num_output: 1, kernel_size: 3}}
    bottoms: [[[1, 2]]]
    blobs: [{shape: [1, 2], values: [3, -5]}, [0]]

  - name: two-bottoms
    why: Each bottom has its own top.
    rules: [convolution.several-bottoms]
    layer: {type: Convolution, convolution_param: {num_output: 1, kernel_size: 1}}
    bottoms: [{shape: [1, 1, 1, 2], values: [1, 2]}, {shape: [1, 1, 1, 2], values: [3, -5]}]
    blobs: [{shape: [1, 1, 1, 1], values: [2]}, [0]]
    tops: 2

  - name: gradients-of-two-bottoms
    why: Both bottoms add to the gradients of the blobs.
    rules: [convolution.shared-gradients]
    layer: {type: Convolution, convolution_param: {num_output: 1, kernel_size: 1}}
    bottoms: [{shape: [1, 1, 1, 1], values: [3]}, {shape: [1, 1, 1, 1], values: [5]}]
    blobs: [{shape: [1, 1, 1, 1], values: [2]}, [0]]
    tops: 2
    top_diffs: [{shape: [1, 1, 1, 1], values: [1]}, {shape: [1, 1, 1, 1], values: [10]}]

  - name: two-items
    why: Both items add to the gradients of the blobs.
    rules: [convolution.batch-gradients]
    layer: {type: Convolution, convolution_param: {num_output: 1, kernel_size: 1}}
    bottoms: [{shape: [2, 1, 1, 1], values: [3, 5]}]
    blobs: [{shape: [1, 1, 1, 1], values: [2]}, [0]]

  - name: non-finite-times-zero
    why: A weight of 0 does not hide a value that is not finite.
    rules: [convolution.non-finite]
    matrix: {value: [nan, inf, -inf]}
    layer: {type: Convolution, convolution_param: {num_output: 1, kernel_size: 1}}
    bottoms: [{shape: [1, 1, 1, 2], values: [$value, 1]}]
    blobs: [{shape: [1, 1, 1, 1], values: [0]}, [0]]

  - name: infinite-weight-on-padding
    why: The border is infinity times 0.
    rules: [convolution.padding-multiplies]
    layer: {type: Convolution, convolution_param: {num_output: 1, kernel_size: 1, pad: 1}}
    bottoms: [{shape: [2, 1, 1, 1], values: [1, -2]}]
    blobs: [{shape: [1, 1, 1, 1], values: [inf]}, [0]]

  - name: non-finite-weight-with-a-stride
    why: The weight reaches only the cells that its tap lands on.
    rules: [convolution.non-finite]
    layer: {type: Convolution, convolution_param: {num_output: 1, kernel_size: 3, stride: 2}}
    bottoms: [{shape: [2, 1, 5, 6], normal: {}}]
    blobs: [{shape: [1, 1, 3, 3], values: [inf, 2, 3, 4, 5, 6, 7, 8, -inf]}, [0]]

  - name: infinite-diff-on-padding
    why: The corner's window is all padding, yet makes the weight's gradient NaN.
    rules: [convolution.padding-multiplies]
    layer: {type: Convolution, convolution_param: {num_output: 1, kernel_size: 1, pad: 1}}
    bottoms: [{shape: [2, 1, 1, 1], values: [1, -2]}]
    blobs: [{shape: [1, 1, 1, 1], values: [2]}, [0]]
    top_diffs: [{shape: [2, 1, 3, 3], values: [inf, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1]}]

  - name: non-finite-cell
    why: The value reaches only the windows that cover it.
    rules: [convolution.non-finite]
    matrix: {value: [nan, inf, -inf], stride: [1, 2]}
    layer: {type: Convolution, convolution_param: {num_output: 2, kernel_size: 2, stride: $stride}}
    bottoms: [{shape: [1, 1, 3, 4], values: [1, $value, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12]}]

  - name: non-finite-diff
    why: The diff reaches only the gradients that it is a term of.
    rules: [convolution.non-finite]
    matrix: {value: [nan, inf, -inf]}
    layer: {type: Convolution, convolution_param: {num_output: 1, kernel_size: 1}}
    bottoms: [{shape: [1, 1, 1, 3], values: [0, 1, 2]}]
    top_diffs: [{shape: [1, 1, 1, 3], values: [$value, 1, 2]}]
