cases:
  - name: cudnn-on-master
    why: The engine chooses an implementation. A port may refuse it, but must not answer differently.
    rules: [deconvolution.forward]
    layer: {type: Deconvolution, convolution_param: {num_output: 1, kernel_size: 1, engine: CUDNN}}
    bottoms: [{shape: [1, 1, 1, 2], values: [1, 2]}]
    blobs: [{shape: [1, 1, 1, 1], values: [2]}, [0]]

  - name: zero-sizes
    why: None of these falls back on a default.
    rules: [deconvolution.invalid-sizes]
    matrix:
      with:
        - {id: kernel, weights: [2, 2, 1, 1], param: {num_output: 2, bias_term: false, kernel_size: 0}}
        - {id: second-kernel, weights: [2, 2, 2, 1], param: {num_output: 2, bias_term: false, kernel_size: [2, 0]}}
        - {id: lone-kernel-h, weights: [2, 2, 2, 1], param: {num_output: 2, bias_term: false, kernel_h: 2}}
        - {id: lone-kernel-w, weights: [2, 2, 1, 2], param: {num_output: 2, bias_term: false, kernel_w: 2}}
        - {id: stride, weights: [2, 2, 1, 1], param: {num_output: 2, bias_term: false, kernel_size: 1, stride: 0}}
        - {id: outputs, weights: [2, 2, 1, 1], param: {bias_term: false, kernel_size: 1}}
    layer: {type: Deconvolution, convolution_param: $with.param}
    bottoms: [{shape: [1, 2, 4, 4], normal: {}}]
    blobs: [{shape: $with.weights, normal: {}}]
    expect: rejected

  - name: wrong-counts
    why: Two spatial axes take one value or two.
    rules: [deconvolution.size-counts]
    matrix:
      with:
        - {id: no-kernel, param: {num_output: 2, bias_term: false, stride: 1}}
        - {id: three-kernels, param: {num_output: 2, bias_term: false, kernel_size: [1, 1, 1]}}
        - {id: three-strides, param: {num_output: 2, bias_term: false, kernel_size: 1, stride: [1, 1, 1]}}
        - {id: four-pads, param: {num_output: 2, bias_term: false, kernel_size: 1, pad: [0, 0, 1, 1]}}
        - {id: three-dilations, param: {num_output: 2, bias_term: false, kernel_size: 1, dilation: [1, 1, 1]}}
    layer: {type: Deconvolution, convolution_param: $with.param}
    bottoms: [{shape: [1, 2, 4, 4], normal: {}}]
    blobs: [{shape: [2, 2, 1, 1], normal: {}}]
    expect: rejected

  - name: two-sizes-at-other-ranks
    why: Two values fit two spatial axes only.
    rules: [deconvolution.size-counts]
    matrix:
      at:
        - {id: 1d, shape: [1, 2, 3], weights: [2, 2, 1]}
        - {id: 3d, shape: [1, 2, 2, 2, 2], weights: [2, 2, 1, 1, 1]}
    layer: {type: Deconvolution, convolution_param: {num_output: 2, bias_term: false, kernel_size: [1, 1]}}
    bottoms: [{shape: $at.shape, normal: {}}]
    blobs: [{shape: $at.weights, normal: {}}]
    expect: rejected

  - name: both-notations
    why: The fields conflict by being present, even when they agree.
    rules: [deconvolution.conflicting-sizes]
    matrix:
      with:
        - {id: kernel, param: {num_output: 2, bias_term: false, kernel_size: 1, kernel_h: 1, kernel_w: 1}}
        - {id: stride, param: {num_output: 2, bias_term: false, kernel_size: 1, stride: 1, stride_h: 1, stride_w: 1}}
        - {id: pad, param: {num_output: 2, bias_term: false, kernel_size: 1, pad: 1, pad_h: 0}}
    layer: {type: Deconvolution, convolution_param: $with.param}
    bottoms: [{shape: [1, 2, 4, 4], normal: {}}]
    blobs: [{shape: [2, 2, 1, 1], normal: {}}]
    expect: rejected

  - name: pair-at-other-ranks
    why: Height and width exist only with two spatial axes.
    rules: [deconvolution.conflicting-sizes]
    matrix:
      at:
        - {id: 1d, shape: [1, 2, 3], weights: [2, 2, 1]}
        - {id: 3d, shape: [1, 2, 2, 2, 2], weights: [2, 2, 1, 1, 1]}
    layer: {type: Deconvolution, convolution_param: {num_output: 2, bias_term: false, kernel_h: 1, kernel_w: 1}}
    bottoms: [{shape: $at.shape, normal: {}}]
    blobs: [{shape: $at.weights, normal: {}}]
    expect: rejected

  - name: nothing-left
    why: The size of the top is 0 or negative.
    rules: [deconvolution.empty-top]
    matrix:
      with:
        - {id: zero, weights: [2, 2, 1, 1], param: {num_output: 2, bias_term: false, kernel_size: 1, pad: 2}}
        - {id: negative, weights: [2, 2, 2, 2], param: {num_output: 2, bias_term: false, kernel_size: 2, pad: [0, 3]}}
    layer: {type: Deconvolution, convolution_param: $with.param}
    bottoms: [{shape: [1, 2, 4, 4], normal: {}}]
    blobs: [{shape: $with.weights, normal: {}}]
    expect: rejected

  - name: missing-axis
    why: The bottom has no such axis, although wrapping around would give axis 1.
    rules: [layer.axis-range]
    matrix: {axis: [5, -7]}
    layer: {type: Deconvolution, convolution_param: {num_output: 2, bias_term: false, kernel_size: 1, axis: $axis}}
    bottoms: [{shape: [1, 2, 4, 4], normal: {}}]
    blobs: [{shape: [2, 2, 1, 1], normal: {}}]
    expect: rejected

  - name: tops-and-bottoms
    why: There must be one top for each bottom.
    rules: [layer.blob-counts]
    layer: {type: Deconvolution, convolution_param: {num_output: 2, bias_term: false, kernel_size: 1}}
    bottoms: [{shape: [1, 2, 4, 4], normal: {}}, {shape: [1, 2, 4, 4], normal: {}}]
    blobs: [{shape: [2, 2, 1, 1], normal: {}}]
    tops: 1
    expect: rejected

  - name: unknown-filler
    why: The filler runs although the weights are then replaced.
    rules: [layer.filler]
    layer:
      type: Deconvolution
      convolution_param: {num_output: 2, bias_term: false, kernel_size: 1, weight_filler: {type: orthogonal}}
    bottoms: [{shape: [1, 2, 4, 4], normal: {}}]
    blobs: [{shape: [2, 2, 1, 1], normal: {}}]
    expect: rejected

  - name: oblong-bilinear-filler
    why: This filler needs a square kernel.
    rules: [layer.filler]
    layer:
      type: Deconvolution
      convolution_param: {num_output: 2, bias_term: false, kernel_size: [2, 1], weight_filler: {type: bilinear}}
    bottoms: [{shape: [1, 2, 4, 4], normal: {}}]
    blobs: [{shape: [2, 2, 2, 1], normal: {}}]
    expect: rejected

  - name: uneven-groups
    why: The group divides only one of the two counts.
    rules: [deconvolution.group-divides]
    matrix: {of: [{channels: 3, outputs: 2}, {channels: 2, outputs: 3}]}
    layer:
      type: Deconvolution
      convolution_param: {num_output: $of.outputs, bias_term: false, group: 2, kernel_size: 1}
    bottoms: [{shape: [1, $of.channels, 2, 2], normal: {}}]
    blobs: [{shape: [$of.channels, 1, 1, 1], normal: {}}]
    expect: rejected

  - name: unequal-bottoms
    why: The weights would fit both bottoms.
    rules: [deconvolution.equal-bottoms]
    matrix: {shape: [[2, 2, 4, 4], [1, 2, 4, 3]]}
    layer: {type: Deconvolution, convolution_param: {num_output: 2, bias_term: false, kernel_size: 1}}
    bottoms: [{shape: [1, 2, 4, 4], normal: {}}, {shape: $shape, normal: {}}]
    blobs: [{shape: [2, 2, 1, 1], normal: {}}]
    tops: 2
    expect: rejected

  - name: swapped-weights
    why: The weights have the layout of the opposite layer.
    rules: [layer.blob-shapes]
    layer: {type: Deconvolution, convolution_param: {num_output: 3, kernel_size: 1}}
    bottoms: [{shape: [1, 2, 4, 4], normal: {}}]
    blobs: [{shape: [3, 2, 1, 1], normal: {}}, [0, 0, 0]]
    expect: rejected
