cases:
  - name: plain
    why: The plain formula and its gradient.
    rules: [prelu.forward, prelu.backward]
    layer: {type: PReLU}
    bottoms: [[[-2, 3, -1]]]
    blobs: [[0.1, 0.2, 0.7]]

  - name: channels
    why: Each channel has its slope, although the last axis has the same size.
    rules: [prelu.channel-axis]
    layer: {type: PReLU}
    bottoms: [[[[-1, -2], [-3, -4]]]]
    blobs: [[0.1, 0.5]]

  - name: shapes
    why: The channels are axis 1 at every rank.
    rules: [prelu.channel-axis, prelu.slope-gradient]
    matrix: {shared: [null, false], shape: [[2, 3, 3], [2, 1, 5], [3, 3, 3, 3], [2, 4, 3, 5], [3, 2, 1, 1]]}
    layer: {type: PReLU, prelu_param: {channel_shared: $shared}}
    bottoms: [{shape: $shape, normal: {std: 2}}]

  - name: shared
    why: One slope serves every channel.
    rules: [prelu.channel-shared]
    layer: {type: PReLU, prelu_param: {channel_shared: true}}
    bottoms: [[[-1, -2, 3]]]
    blobs: [0.3]

  - name: shared-single-value
    why: The shared slope has no axes even for one channel.
    rules: [prelu.channel-shared]
    layer: {type: PReLU, prelu_param: {channel_shared: true}}
    bottoms: [[[-2]]]
    blobs: [0.3]

  - name: shared-shapes
    why: The shared slope sums the gradients of all values.
    rules: [prelu.channel-shared, prelu.slope-gradient]
    matrix: {shape: [[4, 3], [2, 1, 5], [2, 3, 4], [2, 3, 4, 5]]}
    layer: {type: PReLU, prelu_param: {channel_shared: true}}
    bottoms: [{shape: $shape, normal: {std: 2}}]

  - name: batch
    why: The gradients of the items add up.
    rules: [prelu.slope-gradient]
    layer: {type: PReLU}
    bottoms: [[[-1, 2], [-3, -4]]]
    blobs: [[0.1, 0.5]]
    top_diffs: [[[1, 2], [3, 4]]]

  - name: long-sum
    why: A thousand terms meet in each slope.
    rules: [prelu.slope-gradient]
    layer: {type: PReLU}
    bottoms: [{shape: [2, 2, 21, 25], normal: {std: 2}}]

  - name: all-positive
    why: An unused slope has the gradient 0.
    rules: [prelu.backward]
    layer: {type: PReLU}
    bottoms: [[[1, 2, 700]]]

  - name: unusual-slopes
    why: Training can take a slope anywhere.
    rules: [prelu.any-slope]
    matrix: {slope: [-1, -0.3, 2.5]}
    layer: {type: PReLU}
    bottoms: [[[-2, 3]]]
    blobs: [[$slope, $slope]]

  - name: unusual-shared-slope
    why: The shared slope is not clamped either.
    rules: [prelu.any-slope, prelu.channel-shared]
    matrix: {slope: [-0.3, 2.5]}
    layer: {type: PReLU, prelu_param: {channel_shared: true}}
    bottoms: [{shape: [2, 3, 4], normal: {std: 2}}]
    blobs: [$slope]

  - name: zero-and-one
    why: Slopes of 0 and 1 still get their gradients.
    rules: [prelu.forward, prelu.backward]
    layer: {type: PReLU}
    bottoms: [[[-2, -3]]]
    blobs: [[0, 1]]

  - name: filler
    why: The filler only starts the slopes; the blob replaces them.
    rules: [prelu.forward]
    matrix: {filler: [constant, gaussian]}
    layer: {type: PReLU, prelu_param: {filler: {type: $filler, value: 0.9}}}
    bottoms: [[[-2, -3]]]
    blobs: [[0.1, 0.5]]

  - name: unusable-filler
    why: The filler runs at set-up, before the slopes are loaded.
    rules: [layer.filler]
    matrix: {filler: [bilinear, kaiming]}
    layer: {type: PReLU, prelu_param: {filler: {type: $filler}}}
    bottoms: [[[-2, -3]]]
    blobs: [[0.1, 0.5]]
    expect: rejected

  - name: zero
    why: Both zeros are on the negative side.
    rules: [prelu.gradient-at-zero]
    layer: {type: PReLU}
    bottoms: [[[0, -0.0, 1]]]
    blobs: [[0.1, 0.5, 0.2]]

  - name: non-finite
    why: Each value has its own slope, whose gradient shows what the value does to it.
    rules: [prelu.non-finite]
    matrix: {slope: [0.25, 0]}
    layer: {type: PReLU}
    bottoms: [[[.nan, .inf, -.inf, 1]]]
    blobs: [{shape: [4], fill: $slope}]

  - name: non-finite-slope
    why: The slope is multiplied by 0 on the positive side.
    rules: [prelu.non-finite]
    matrix: {slope: [.inf, .nan]}
    layer: {type: PReLU}
    bottoms: [[[2, -2]]]
    blobs: [[$slope, $slope]]

  - name: too-few-axes
    why: There must be a channel axis.
    rules: [prelu.two-axes]
    matrix: {shape: [[], [3]], shared: [false, true]}
    layer: {type: PReLU, prelu_param: {channel_shared: $shared}}
    bottoms: [{shape: $shape, normal: {std: 2}}]
    expect: rejected

  - name: five-axes
    why: Unlike the other element-wise layers, PReLU stops at four axes.
    rules: [layer.four-axes]
    matrix: {shared: [false, true]}
    layer: {type: PReLU, prelu_param: {channel_shared: $shared}}
    bottoms: [{shape: [1, 2, 2, 2, 2], normal: {std: 2}}]
    expect: rejected

  - name: one-slope-not-shared
    why: A single slope is not broadcast without channel_shared.
    rules: [layer.blob-shapes]
    layer: {type: PReLU}
    bottoms: [[[-1, -2]]]
    blobs: [[0.25]]
    expect: rejected

  - name: shared-slope-as-vector
    why: The shared slope has no axes.
    rules: [layer.blob-shapes]
    matrix: {size: [1, 2]}
    layer: {type: PReLU, prelu_param: {channel_shared: true}}
    bottoms: [[[-1, -2]]]
    blobs: [{shape: [$size], fill: 0.25}]
    expect: rejected

  - name: non-finite-diffs
    why: The diff is multiplied, so what is not finite stays so.
    rules: [layer.non-finite-diffs]
    layer: {type: PReLU}
    bottoms: [[[1, -1, 2, -2]]]
    top_diffs: [[[.inf, -.inf, .nan, .nan]]]

  - name: two-bottoms
    why: The layer takes one bottom.
    rules: [layer.blob-counts]
    layer: {type: PReLU}
    bottoms: [[[1, 2]], [[1, 2]]]
    expect: rejected

  - name: two-tops
    why: The layer makes one top.
    rules: [layer.blob-counts]
    layer: {type: PReLU}
    bottoms: [[[1, 2]]]
    tops: 2
    expect: rejected
