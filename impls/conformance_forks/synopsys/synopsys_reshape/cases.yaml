cases:
  - name: two-blocks
    why: Four channels fill each block by rows.
    rules: [synopsys_reshape.forward, synopsys_reshape.backward]
    layer: {type: Reshape, reshape_param: {pixelshuffler: 2}}
    bottoms: [{shape: [1, 4, 1, 2], values: [1, 2, 3, 4, 5, 6, 7, 8]}]
    expect: {tops: [[[[[1, 3, 2, 4], [5, 7, 6, 8]]]]]}

  - name: one-channel
    why: With one channel in the top, only the order within a block matters.
    rules: [synopsys_reshape.forward, synopsys_reshape.backward]
    matrix:
      s: [{id: 2, r: 2, shape: [2, 4, 3, 2]}, {id: 3, r: 3, shape: [1, 9, 2, 3]}, {id: 4, r: 4, shape: [1, 16, 2, 2]}]
    layer: {type: Reshape, reshape_param: {pixelshuffler: $s.r}}
    bottoms: [{shape: $s.shape, normal: {}}]

  - name: adjacent-channels
    why: The order of depth_to_space would give 1 3 5 7 to the first channel.
    rules: [synopsys_reshape.channel-order]
    layer: {type: Reshape, reshape_param: {pixelshuffler: 2}}
    bottoms: [{shape: [1, 8, 1, 1], values: [1, 2, 3, 4, 5, 6, 7, 8]}]
    expect: {tops: [[[[[1, 2], [3, 4]], [[5, 6], [7, 8]]]]]}

  - name: channels
    why: Each channel of the top has its own run of the bottom's.
    rules: [synopsys_reshape.channel-order]
    matrix:
      s:
        - {id: 2-by-3, r: 2, shape: [2, 12, 2, 3]}
        - {id: 2-by-4, r: 2, shape: [1, 16, 2, 2]}
        - {id: 3-by-2, r: 3, shape: [2, 18, 3, 1]}
        - {id: 4-by-3, r: 4, shape: [1, 48, 1, 2]}
    layer: {type: Reshape, reshape_param: {pixelshuffler: $s.r}}
    bottoms: [{shape: $s.shape, normal: {}}]

  - name: super-resolution
    why: The channels of SRResNet, the last layers of colour nets, and sizes that leave remainders.
    rules: [synopsys_reshape.forward]
    matrix:
      s:
        - {id: srresnet, r: 2, shape: [1, 256, 18, 18]}
        - {id: odd, r: 2, shape: [2, 76, 7, 33]}
        - {id: colour-3, r: 3, shape: [1, 27, 17, 19]}
        - {id: colour-4, r: 4, shape: [2, 48, 9, 16]}
        - {id: colour-8, r: 8, shape: [1, 192, 3, 5]}
    layer: {type: Reshape, reshape_param: {pixelshuffler: $s.r}}
    bottoms: [{shape: $s.shape, normal: {}}]

  - name: called-again
    why: The layer was just called with another shape, and must keep nothing of that call.
    rules: [synopsys_reshape.forward]
    matrix: {earlier: [[1, 4, 3, 2], [2, 8, 4, 5]]}
    layer: {type: Reshape, reshape_param: {pixelshuffler: 2}}
    after: [{shape: $earlier, normal: {}}]
    bottoms: [{shape: [1, 4, 2, 3], normal: {}}]

  - name: non-finite
    why: The values are only moved, so NaN stays in its own pixel, as it would not in a Deconvolution.
    rules: [synopsys_reshape.forward]
    layer: {type: Reshape, reshape_param: {pixelshuffler: 2}}
    bottoms: [{shape: [1, 4, 1, 1], values: [1, .nan, .inf, -.inf]}]

  - name: plain-reshape
    why: A pixelshuffler of 1 leaves the other fields in charge.
    rules: [synopsys_reshape.no-shuffle]
    matrix:
      p:
        - {id: dims, dim: [4, 12]}
        - {id: copy-and-infer, dim: [0, -1]}
        - {id: some-axes, dim: [2, 2], axis: 1, num_axes: 1}
        - {id: appended, dim: [1], axis: -1}
    layer:
      type: Reshape
      reshape_param: {pixelshuffler: 1, shape: {dim: $p.dim}, axis: $p.axis, num_axes: $p.num_axes}
    bottoms: [{shape: [2, 4, 2, 3], normal: {}}]

  - name: other-fields
    why: These fields are not read, whether or not they fit the bottom.
    rules: [synopsys_reshape.ignores-shape]
    matrix: {p: [{id: fitting, dim: [0, -1]}, {id: impossible, dim: [-1, -1], axis: 9, num_axes: -5}]}
    layer:
      type: Reshape
      reshape_param: {pixelshuffler: 2, shape: {dim: $p.dim}, axis: $p.axis, num_axes: $p.num_axes}
    bottoms: [{shape: [1, 4, 2, 3], normal: {}}]

  - name: trailing-ones
    why: The top has four axes.
    rules: [synopsys_reshape.later-axes]
    layer: {type: Reshape, reshape_param: {pixelshuffler: 2}}
    bottoms: [{shape: [1, 4, 2, 3, 1], normal: {}}]

  - name: volume
    why: The top would hold fewer values than the bottom.
    rules: [synopsys_reshape.later-axes]
    layer: {type: Reshape, reshape_param: {pixelshuffler: 2}}
    bottoms: [{shape: [1, 4, 4, 2, 2], normal: {}}]
    expect: rejected

  - name: bad-factor
    why: Twelve channels make no whole blocks of 9 or 16, and a size cannot be negative.
    rules: [synopsys_reshape.whole-blocks]
    matrix: {r: [3, 4, -1, -2]}
    layer: {type: Reshape, reshape_param: {pixelshuffler: $r}}
    bottoms: [{shape: [1, 12, 1, 2], normal: {}}]
    expect: rejected

  - name: plain-reshape-without-dims
    why: A pixelshuffler of 1 is no shuffle that changes nothing, so the dims must fit.
    rules: [reshape.same-count]
    layer: {type: Reshape, reshape_param: {pixelshuffler: 1}}
    bottoms: [{shape: [1, 4, 1, 2], normal: {}}]
    expect: rejected
