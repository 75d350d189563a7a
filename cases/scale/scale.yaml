cases:
  - name: one-row
    why: The plain formula and its gradient.
    rules: [scale.forward, scale.backward]
    layer: {type: Scale}
    bottoms: [[[1, -2, 3]]]
    blobs: [[2, 0.5, -4]]

  - name: channels-not-columns
    why: The factor would fit the last axis too, but belongs to axis 1.
    rules: [scale.alignment]
    layer: {type: Scale}
    bottoms: [[[[1, 2], [3, 4]]]]
    blobs: [[10, -100]]

  - name: axis-0
    why: The factor spans the first axis.
    rules: [scale.axis]
    layer: {type: Scale, scale_param: {axis: 0}}
    bottoms: [[1, 2]]
    blobs: [[10, -100]]

  - name: axis-2
    why: The factor would fit the channels too, but belongs to axis 2.
    rules: [scale.axis]
    layer: {type: Scale, scale_param: {axis: 2}}
    bottoms: [[[[1, 2], [3, 4]]]]
    blobs: [[10, -100]]

  - name: two-axes
    why: The factor has a value for each channel and row.
    rules: [scale.num-axes]
    layer: {type: Scale, scale_param: {num_axes: 2}}
    bottoms: [[[[1, 2], [3, 4]]]]
    blobs: [[[2, 3], [5, -7]]]

  - name: from-a-bottom
    why: The second bottom is the factor.
    rules: [scale.second-bottom]
    layer: {type: Scale}
    bottoms: [[[1, 2]], [10, -100]]

  - name: num-axes-beside-a-bottom
    why: Not even an invalid num_axes matters.
    rules: [scale.num-axes-ignored]
    matrix: {axes: [0, 5, -2]}
    layer: {type: Scale, scale_param: {num_axes: $axes}}
    bottoms: [[[1, 2]], [10, -100]]

  - name: learned-scalar
    why: One value serves the whole bottom.
    rules: [scale.scalar]
    layer: {type: Scale, scale_param: {num_axes: 0}}
    bottoms: [[[3]]]
    blobs: [-2]

  - name: scalar-bottom
    why: A scalar bottom makes the axis irrelevant.
    rules: [scale.scalar]
    matrix: {shape: [[], [3], [2, 3, 2]], axis: [null, 7]}
    layer: {type: Scale, scale_param: {axis: $axis}}
    bottoms: [{shape: $shape, normal: {}}, -1.5]

  - name: two-items
    why: Both items add to the gradient of the factor.
    rules: [scale.summed-gradient]
    layer: {type: Scale}
    bottoms: [[[3], [5]]]
    blobs: [[2]]

  - name: with-bias
    why: The bias is added after the product.
    rules: [scale.bias]
    layer: {type: Scale, scale_param: {bias_term: true}}
    bottoms: [[[1, 2]]]
    blobs: [[2, 3], [10, -20]]

  - name: bias-beside-a-bottom
    why: The only blob is the bias.
    rules: [scale.bias-is-only-blob]
    layer: {type: Scale, scale_param: {bias_term: true}}
    bottoms: [[[1, 2]], [2, 3]]
    blobs: [[10, -20]]

  - name: special-factors
    why: A factor of 0 still gets its gradient.
    rules: [scale.backward, scale.forward]
    layer: {type: Scale, scale_param: {bias_term: true}}
    bottoms: [{shape: [2, 3, 2], normal: {}}]
    blobs: [[0, 1, -1], [0.5, 0, 2]]

  - name: bias-cancels
    why: The product and the bias nearly cancel, as after a folded BatchNorm.
    rules: [scale.bias]
    layer: {type: Scale, scale_param: {bias_term: true}}
    bottoms: [{shape: [2, 1, 4], normal: {mean: 100}}]
    blobs: [[0.37], [-37]]

  - name: non-finite-value
    why: Only its own place is affected.
    rules: [scale.non-finite]
    matrix: {value: [nan, inf, -inf]}
    layer: {type: Scale}
    bottoms: [[[$value, 1], [2, 3]]]
    blobs: [[2, -3]]

  - name: non-finite-factor
    why: Only its own channel is affected.
    rules: [scale.non-finite]
    matrix: {value: [nan, inf, -inf]}
    layer: {type: Scale}
    bottoms: [[[0, 1], [-inf, 3]]]
    blobs: [[$value, 2]]

  - name: per-channel
    why: The usual layer, at every rank.
    rules: [scale.forward, scale.backward]
    matrix:
      shape: [[1, 1], [4, 3], [2, 3, 3], [1, 4, 2, 3], [3, 3, 3, 3], [2, 5, 1, 1], [2, 2, 2, 3, 2]]
      bias: [false, true]
    layer: {type: Scale, scale_param: {bias_term: $bias}}
    bottoms: [{shape: $shape, normal: {}}]

  - name: learned
    why: Every run of axes, on a bottom whose sizes do not tell the axes apart.
    rules: [scale.forward, scale.backward]
    matrix: {axis: [0, 1, 2, -2, -4], axes: [0, 1, 2, -1]}
    layer: {type: Scale, scale_param: {axis: $axis, num_axes: $axes, bias_term: true}}
    bottoms: [{shape: [2, 2, 2, 2], normal: {}}]

  - name: last-axis
    why: The last axis can be named from either end.
    rules: [scale.axis]
    matrix: {axis: [2, -1], bias: [false, true]}
    layer: {type: Scale, scale_param: {axis: $axis, bias_term: $bias}}
    bottoms: [{shape: [2, 3, 4], normal: {}}]

  - name: computed
    why: The factor comes from another layer, as in attention and gating.
    rules: [scale.second-bottom]
    matrix:
      at:
        - {axis: 0, shape: [2]}
        - {axis: 0, shape: [2, 3]}
        - {axis: 0, shape: [2, 3, 2, 4]}
        - {axis: 1, shape: [3]}
        - {axis: 1, shape: [3, 2, 4]}
        - {axis: 2, shape: [2, 4]}
        - {axis: -1, shape: [4]}
        - {axis: 1, shape: []}
      bias: [false, true]
    layer: {type: Scale, scale_param: {axis: $at.axis, bias_term: $bias}}
    bottoms: [{shape: [2, 3, 2, 4], normal: {}}, {shape: $at.shape, normal: {}}]

  - name: settings-without-effect
    why: The phase, the fillers and the learning rates change nothing.
    rules: [scale.forward, scale.backward]
    layer:
      type: Scale
      param: [{lr_mult: 0}]
      scale_param: {filler: {value: 3}, bias_term: true, bias_filler: {value: 1}}
    bottoms: [{shape: [2, 3], normal: {}}]
    phase: TRAIN

  - name: long-sums
    why: A gradient of a thousand terms stays within the tolerance.
    rules: [scale.summed-gradient]
    layer: {type: Scale, scale_param: {bias_term: true}}
    bottoms: [{shape: [4, 1, 16, 16], normal: {}}]

  - name: no-broadcasting
    why: Only an exact match is accepted.
    rules: [scale.exact-shape]
    matrix: {at: [{axis: 1, shape: [1]}, {axis: 1, shape: [2]}, {axis: 0, shape: [2, 3, 1]}, {axis: 0, shape: [1, 3]}]}
    layer: {type: Scale, scale_param: {axis: $at.axis}}
    bottoms: [{shape: [2, 3, 2], normal: {}}, {shape: $at.shape, normal: {}}]
    expect: rejected

  - name: too-many-axes
    why: The blob's axes do not fit in the bottom.
    rules: [scale.axes-fit]
    matrix: {axes: [2, -2]}
    layer: {type: Scale, scale_param: {num_axes: $axes}}
    bottoms: [{shape: [2, 3], normal: {}}]
    blobs: [[2, 3, 4]]
    expect: rejected

  - name: equal-bottoms-need-axis-0
    why: With the default axis the second bottom has one axis too many.
    rules: [scale.axes-fit]
    layer: {type: Scale}
    bottoms: [{shape: [2, 2], normal: {}}, {shape: [2, 2], normal: {}}]
    expect: rejected

  - name: missing-axis
    why: Even a learned scalar needs a valid axis.
    rules: [layer.axis-range]
    matrix: {at: [{axes: 1, blob: [2, 3, 4]}, {axes: 0, blob: 2}, {axis: -2, blob: [2, 3, 4]}]}
    layer: {type: Scale, scale_param: {axis: $at.axis, num_axes: $at.axes}}
    bottoms: [{shape: [3], normal: {}}]
    blobs: [$at.blob]
    expect: rejected

  - name: scalar-bias-needs-an-axis
    why: The bias is a learned scalar, although the factor is a bottom.
    rules: [layer.axis-range]
    layer: {type: Scale, scale_param: {bias_term: true}}
    bottoms: [[1, 2], 3]
    blobs: [4]
    expect: rejected

  - name: unknown-filler
    why: The filler runs although the blob is then replaced.
    rules: [layer.filler]
    layer: {type: Scale, scale_param: {filler: {type: ones}}}
    bottoms: [[[1, 2]]]
    blobs: [[3, 4]]
    expect: rejected

  - name: unused-filler
    why: Without a blob the filler never runs.
    rules: [scale.second-bottom]
    layer: {type: Scale, scale_param: {filler: {type: ones}}}
    bottoms: [[[1, 2]], [3, 4]]

  - name: three-bottoms
    why: There is no third bottom.
    rules: [layer.blob-counts]
    layer: {type: Scale}
    bottoms: [[[1, 2]], [1, 2], [1, 2]]
    expect: rejected
