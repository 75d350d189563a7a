cases:
  - name: whole-item
    why: By default one norm spans the item, and one scale serves all channels.
    rules: [normalize.forward, normalize.backward]
    layer: {type: Normalize}
    bottoms: [[[[1, 2], [2, 4]]]]
    blobs: [10]
    expect: {tops: [[[[2, 4], [4, 8]]]]}

  - name: shapes
    why: Each item has its own norm, with two to four axes.
    rules: [normalize.forward, normalize.backward]
    matrix: {shape: [[3, 5], [2, 3, 4], [2, 3, 4, 5], [1, 17, 9, 7]]}
    layer: {type: Normalize, norm_param: {across_spatial: true, channel_shared: true}}
    bottoms: [{shape: $shape, normal: {}}]

  - name: each-position
    why: Each position has its own norm over the channels.
    rules: [normalize.each-position]
    matrix: {shape: [[3, 5], [2, 3, 4], [2, 3, 4, 5]]}
    layer: {type: Normalize, norm_param: {across_spatial: false}}
    bottoms: [{shape: $shape, normal: {}}]

  - name: channel-scales
    why: The scales follow axis 1, even where another axis is as long.
    rules: [normalize.channel-scales]
    matrix: {across: [true, false], shape: [[2, 3], [3, 3, 3, 3]]}
    layer: {type: Normalize, norm_param: {across_spatial: $across, channel_shared: false}}
    bottoms: [{shape: $shape, normal: {}}]
    blobs: [[2, -0.5, 20]]

  - name: scale-last
    why: The derivative would be (0.192, -0.144), since it scales the diff first.
    rules: [normalize.scale-last]
    layer: {type: Normalize, norm_param: {channel_shared: false}}
    bottoms: [[[3, 4]]]
    blobs: [[1.5, 10]]
    top_diffs: [[[1, 0]]]
    expect: {bottom_diffs: [[[0.192, -0.96]]]}

  - name: detectors
    why: Detectors normalise an early map in this way, whose values are large.
    rules: [normalize.each-position, normalize.channel-scales]
    matrix: {shape: [[1, 512, 5, 5], [2, 128, 7, 3], [1, 33, 19, 19], [2, 32, 1, 1]]}
    layer:
      type: Normalize
      norm_param: {across_spatial: false, channel_shared: false, scale_filler: {type: constant, value: 20}}
    bottoms: [{shape: $shape, uniform: {min: 0, max: 400}}]

  - name: eps
    why: It is added under the root.
    rules: [normalize.eps]
    matrix:
      across: [true, false]
      s: [{id: default, std: 1e-5}, {id: given, eps: 0.25, std: 1}, {id: large, eps: 4, std: 0.3}]
    layer: {type: Normalize, norm_param: {across_spatial: $across, eps: $s.eps}}
    bottoms: [{shape: [2, 3, 2, 2], normal: {std: $s.std}}]

  - name: dead-position
    why: After a ReLU all channels of a position can be 0, and they stay so.
    rules: [normalize.eps]
    layer: {type: Normalize, norm_param: {across_spatial: false}}
    bottoms: [[[[0, 3], [0, 4]]]]
    blobs: [5]
    expect: {tops: [[[[0, 3], [0, 4]]]]}

  - name: zero-scale
    why: The gradient of that scale is 0 / 0.
    rules: [normalize.zero-scale]
    layer: {type: Normalize, norm_param: {channel_shared: false}}
    bottoms: [{shape: [2, 3, 2], normal: {}}]
    blobs: [[1, 0, 2]]

  - name: one-axis
    why: There is no axis of channels.
    rules: [normalize.two-axes]
    layer: {type: Normalize}
    bottoms: [[3, 4]]
    expect: rejected

  - name: five-axes
    why: The layer reads its bottom as an image.
    rules: [layer.four-axes]
    layer: {type: Normalize}
    bottoms: [{shape: [1, 2, 1, 2, 2], normal: {}}]
    expect: rejected
