cases:
  - name: one-tap
    why: The plain formula and its gradient.
    rules: [deconvolution.forward, deconvolution.backward]
    layer: {type: Deconvolution, convolution_param: {num_output: 1, kernel_size: 1}}
    bottoms: [{shape: [1, 1, 2, 3], values: [1, 2, 3, 4, 5, 6]}]
    blobs: [{shape: [1, 1, 1, 1], values: [2]}, [0]]

  - name: sum-over-channels
    why: The channels are summed, not averaged.
    rules: [deconvolution.forward, deconvolution.backward]
    layer: {type: Deconvolution, convolution_param: {num_output: 1, kernel_size: 1}}
    bottoms: [{shape: [1, 3, 1, 2], values: [1, 2, 3, 4, 5, -6]}]
    blobs: [{shape: [3, 1, 1, 1], values: [1, -2, 4]}, [0]]

  - name: asymmetric-kernel
    why: A kernel without symmetry shows any flip or transposition.
    rules: [deconvolution.tap-order]
    layer: {type: Deconvolution, convolution_param: {num_output: 1, kernel_size: 2}}
    bottoms: [{shape: [1, 1, 1, 1], values: [1]}]
    blobs: [{shape: [1, 1, 2, 2], values: [1, 2, -3, 5]}, [0]]

  - name: square-weights
    why: With as many outputs as channels only the values show the layout.
    rules: [deconvolution.weight-layout]
    layer: {type: Deconvolution, convolution_param: {num_output: 2, kernel_size: 1}}
    bottoms: [{shape: [1, 2, 1, 1], values: [1, 10]}]
    blobs: [{shape: [2, 2, 1, 1], values: [1, 2, 3, 4]}, [0, 0]]

  - name: bias-by-default
    why: The bias needs no field, and is added once to every cell.
    rules: [deconvolution.bias]
    layer: {type: Deconvolution, convolution_param: {num_output: 2, kernel_size: 1}}
    bottoms: [{shape: [1, 1, 2, 2], values: [1, 2, 3, 4]}]
    blobs: [{shape: [1, 2, 1, 1], values: [1, 2]}, [10, -20]]

  - name: without-bias
    why: There is no second blob.
    rules: [deconvolution.no-bias]
    layer: {type: Deconvolution, convolution_param: {num_output: 1, kernel_size: 1, bias_term: false}}
    bottoms: [{shape: [1, 1, 1, 2], values: [1, 2]}]
    blobs: [{shape: [1, 1, 1, 1], values: [2]}]

  - name: two-groups
    why: Groups are consecutive blocks.
    rules: [deconvolution.group]
    layer: {type: Deconvolution, convolution_param: {num_output: 4, kernel_size: 1, group: 2}}
    bottoms: [{shape: [1, 2, 1, 1], values: [1, 10]}]
    blobs: [{shape: [2, 2, 1, 1], values: [1, 2, 3, 4]}, [0, 0, 0, 0]]

  - name: overlapping-windows
    why: The middle cell lies in all four windows.
    rules: [deconvolution.overlap]
    layer: {type: Deconvolution, convolution_param: {num_output: 1, kernel_size: 2}}
    bottoms: [{shape: [1, 1, 2, 2], values: [1, 2, 3, 4]}]
    blobs: [{shape: [1, 1, 2, 2], values: [1, 1, 1, 1]}, [0]]

  - name: stride-2
    why: The top ends with the last window, and the gaps hold zeros.
    rules: [deconvolution.stride]
    layer: {type: Deconvolution, convolution_param: {num_output: 1, kernel_size: 1, stride: 2}}
    bottoms: [{shape: [1, 1, 2, 3], values: [1, 2, 3, 4, 5, 6]}]
    blobs: [{shape: [1, 1, 1, 1], values: [2]}, [0]]

  - name: pad-1
    why: The border of the top is removed.
    rules: [deconvolution.pad]
    layer: {type: Deconvolution, convolution_param: {num_output: 1, kernel_size: 1, pad: 1}}
    bottoms: [{shape: [1, 1, 3, 4], values: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12]}]
    blobs: [{shape: [1, 1, 1, 1], values: [2]}, [0]]

  - name: dilation-2
    why: The taps are on the four corners.
    rules: [deconvolution.dilation]
    layer: {type: Deconvolution, convolution_param: {num_output: 1, kernel_size: 2, dilation: 2}}
    bottoms: [{shape: [1, 1, 1, 1], values: [1]}]
    blobs: [{shape: [1, 1, 2, 2], values: [1, 2, -3, 5]}, [0]]

  - name: dilation-0
    why: All four taps are on one cell.
    rules: [deconvolution.zero-dilation]
    layer: {type: Deconvolution, convolution_param: {num_output: 1, kernel_size: 2, dilation: 0}}
    bottoms: [{shape: [1, 1, 1, 2], values: [1, 2]}]
    blobs: [{shape: [1, 1, 2, 2], values: [1, 2, -3, 5]}, [0]]

  - name: kernel-h-and-w
    why: The height comes first.
    rules: [deconvolution.height-and-width]
    layer: {type: Deconvolution, convolution_param: {num_output: 1, kernel_h: 1, kernel_w: 2}}
    bottoms: [{shape: [1, 1, 2, 1], values: [1, 2]}]
    blobs: [{shape: [1, 1, 1, 2], values: [1, -3]}, [0]]

  - name: stride-h-and-w
    why: Each axis has its own stride.
    rules: [deconvolution.height-and-width, deconvolution.stride]
    layer: {type: Deconvolution, convolution_param: {num_output: 1, kernel_size: 1, stride_h: 2, stride_w: 1}}
    bottoms: [{shape: [1, 1, 3, 3], values: [1, 2, 3, 4, 5, 6, 7, 8, 9]}]
    blobs: [{shape: [1, 1, 1, 1], values: [2]}, [0]]

  - name: pad-h-and-w
    why: Each axis has its own pad.
    rules: [deconvolution.height-and-width, deconvolution.pad]
    layer: {type: Deconvolution, convolution_param: {num_output: 1, kernel_size: 1, pad_h: 0, pad_w: 1}}
    bottoms: [{shape: [1, 1, 3, 3], values: [1, 2, 3, 4, 5, 6, 7, 8, 9]}]
    blobs: [{shape: [1, 1, 1, 1], values: [2]}, [0]]

  - name: half-a-pad
    why: The axis that is not named has no pad.
    rules: [deconvolution.lone-pad]
    matrix: {pad: [{h: 1}, {w: 1}]}
    layer: {type: Deconvolution, convolution_param: {num_output: 1, kernel_size: 1, pad_h: $pad.h, pad_w: $pad.w}}
    bottoms: [{shape: [1, 1, 3, 3], values: [1, 2, 3, 4, 5, 6, 7, 8, 9]}]
    blobs: [{shape: [1, 1, 1, 1], values: [2]}, [0]]

  - name: two-pads
    why: Two values are for height and width, not for the two ends.
    rules: [deconvolution.per-axis, deconvolution.pad]
    layer: {type: Deconvolution, convolution_param: {num_output: 1, kernel_size: 1, pad: [0, 1]}}
    bottoms: [{shape: [1, 1, 3, 3], values: [1, 2, 3, 4, 5, 6, 7, 8, 9]}]
    blobs: [{shape: [1, 1, 1, 1], values: [2]}, [0]]

  - name: two-strides
    why: The second value is the width's.
    rules: [deconvolution.per-axis, deconvolution.stride]
    layer: {type: Deconvolution, convolution_param: {num_output: 1, kernel_size: 1, stride: [1, 2]}}
    bottoms: [{shape: [1, 1, 3, 3], values: [1, 2, 3, 4, 5, 6, 7, 8, 9]}]
    blobs: [{shape: [1, 1, 1, 1], values: [2]}, [0]]

  - name: no-batch-axis
    why: With axis 0 the first axis is the channels.
    rules: [deconvolution.axis]
    layer: {type: Deconvolution, convolution_param: {num_output: 1, kernel_size: 1, axis: 0}}
    bottoms: [{shape: [1, 2, 2], values: [1, 2, 3, 4]}]
    blobs: [{shape: [1, 1, 1, 1], values: [2]}, [0]]

  - name: one-spatial-axis
    why: Three axes are a batch of sequences, not an image.
    rules: [deconvolution.spatial-axes]
    layer: {type: Deconvolution, convolution_param: {num_output: 1, kernel_size: 1}}
    bottoms: [{shape: [1, 1, 3], values: [1, 2, 3]}]
    blobs: [{shape: [1, 1, 1], values: [2]}, [0]]

  - name: forced-nd
    why: The general loop gives the same values.
    rules: [deconvolution.force-nd]
    layer: {type: Deconvolution, convolution_param: {num_output: 1, kernel_size: 1, force_nd_im2col: true}}
    bottoms: [{shape: [1, 1, 2, 2], values: [1, 2, 3, 4]}]
    blobs: [{shape: [1, 1, 1, 1], values: [2]}, [0]]

  - name: matrix-product
    why: The kernel size is required, and then ignored.
    rules: [deconvolution.no-spatial-axes]
    layer: {type: Deconvolution, convolution_param: {num_output: 1, kernel_size: 3}}
    bottoms: [[[1, 2]]]
    blobs: [{shape: [2, 1], values: [3, -5]}, [0]]

  - name: two-bottoms
    why: Each bottom has its own top.
    rules: [deconvolution.several-bottoms]
    layer: {type: Deconvolution, convolution_param: {num_output: 1, kernel_size: 1}}
    bottoms: [{shape: [1, 1, 1, 2], values: [1, 2]}, {shape: [1, 1, 1, 2], values: [3, -5]}]
    blobs: [{shape: [1, 1, 1, 1], values: [2]}, [0]]
    tops: 2

  - name: gradients-of-two-bottoms
    why: Both bottoms add to the gradients of the blobs.
    rules: [deconvolution.shared-gradients]
    layer: {type: Deconvolution, convolution_param: {num_output: 1, kernel_size: 1}}
    bottoms: [{shape: [1, 1, 1, 1], values: [3]}, {shape: [1, 1, 1, 1], values: [5]}]
    blobs: [{shape: [1, 1, 1, 1], values: [2]}, [0]]
    tops: 2
    top_diffs: [{shape: [1, 1, 1, 1], values: [1]}, {shape: [1, 1, 1, 1], values: [10]}]

  - name: two-items
    why: Both items add to the gradients of the blobs.
    rules: [deconvolution.batch-gradients]
    layer: {type: Deconvolution, convolution_param: {num_output: 1, kernel_size: 1}}
    bottoms: [{shape: [2, 1, 1, 1], values: [3, 5]}]
    blobs: [{shape: [1, 1, 1, 1], values: [2]}, [0]]

  - name: non-finite-times-zero
    why: A weight of 0 does not hide a value that is not finite.
    rules: [deconvolution.non-finite]
    matrix: {value: [nan, inf, -inf]}
    layer: {type: Deconvolution, convolution_param: {num_output: 1, kernel_size: 1}}
    bottoms: [{shape: [1, 1, 1, 2], values: [$value, 1]}]
    blobs: [{shape: [1, 1, 1, 1], values: [0]}, [0]]

  - name: infinity-in-the-cropped-border
    why: The corner reaches no top, yet makes the weight's gradient NaN.
    rules: [deconvolution.padding-multiplies]
    layer: {type: Deconvolution, convolution_param: {num_output: 1, kernel_size: 1, pad: 1}}
    bottoms: [{shape: [1, 1, 3, 3], values: [inf, 2, 3, 4, 5, 6, 7, 8, 9]}]
    blobs: [{shape: [1, 1, 1, 1], values: [2]}, [0]]

  - name: cudnn-in-1.0
    why: Deconvolution has no engines to choose from in 1.0.
    rules: [deconvolution.any-engine]
    layer: {type: Deconvolution, convolution_param: {num_output: 1, kernel_size: 1, engine: CUDNN}}
    bottoms: [{shape: [1, 1, 1, 2], values: [1, 2]}]
    blobs: [{shape: [1, 1, 1, 1], values: [2]}, [0]]
    revision: "1.0"

  - name: non-finite-weight-with-a-stride
    why: The weight reaches only the cells that its tap lands on.
    rules: [deconvolution.non-finite]
    layer: {type: Deconvolution, convolution_param: {num_output: 1, kernel_size: 3, stride: 2}}
    bottoms: [{shape: [2, 1, 5, 6], normal: {}}]
    blobs: [{shape: [1, 1, 3, 3], values: [inf, 2, 3, 4, 5, 6, 7, 8, -inf]}, [0]]

  - name: non-finite-cell
    why: The value reaches only the window that it scales.
    rules: [deconvolution.non-finite]
    matrix: {value: [nan, inf, -inf], stride: [1, 2]}
    layer: {type: Deconvolution, convolution_param: {num_output: 2, kernel_size: 2, stride: $stride}}
    bottoms: [{shape: [1, 1, 3, 4], values: [1, $value, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12]}]

  - name: non-finite-diff
    why: The diff reaches only the gradients that it is a term of.
    rules: [deconvolution.non-finite]
    matrix: {value: [nan, inf, -inf]}
    layer: {type: Deconvolution, convolution_param: {num_output: 1, kernel_size: 1}}
    bottoms: [{shape: [1, 1, 1, 3], values: [0, 1, 2]}]
    top_diffs: [{shape: [1, 1, 1, 3], values: [$value, 1, 2]}]
