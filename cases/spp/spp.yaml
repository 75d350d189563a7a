cases:
  - name: two-levels
    why: The plane's maximum comes first, then its four quarters.
    rules: [spp.forward, spp.backward]
    layer: {type: SPP, spp_param: {pyramid_height: 2}}
    bottoms: [[[[[1, 4], [3, 2]]]]]

  - name: even-bins
    why: The bins double on each level.
    rules: [spp.forward, spp.backward]
    matrix: {height: [2, 3, 4], shape: [[1, 1, 8, 8], [2, 1, 8, 16]]}
    layer: {type: SPP, spp_param: {pyramid_height: $height, pool: MAX, engine: CAFFE}}
    bottoms: [{shape: $shape, normal: {std: 2}}]

  - name: two-channels
    why: Both channels' maxima come before any quarter.
    rules: [spp.order]
    layer: {type: SPP, spp_param: {pyramid_height: 2}}
    bottoms: [[[[[1, 4], [3, 2]], [[5, 6], [8, 7]]]]]

  - name: channels-and-levels
    why: Each level holds all channels.
    rules: [spp.order]
    matrix: {height: [2, 3], pool: [MAX, AVE]}
    layer: {type: SPP, spp_param: {pyramid_height: $height, pool: $pool}}
    bottoms: [{shape: [2, 3, 4, 8], normal: {std: 2}}]

  - name: odd-side
    why: A side of 3 splits into 1 and 2, and the bins share no cell.
    rules: [spp.bins]
    layer: {type: SPP, spp_param: {pyramid_height: 2}}
    bottoms: [[[[[1, 9, 2], [3, 8, 4]]]]]

  - name: uneven-bins
    why: The padding is shared between both ends, with the larger half first.
    rules: [spp.bins]
    matrix: {pool: [MAX, AVE], rows: [4, 6, 7, 9, 13], columns: [7, 10]}
    layer: {type: SPP, spp_param: {pyramid_height: 3, pool: $pool}}
    bottoms: [{shape: [1, 1, $rows, $columns], normal: {std: 2}}]

  - name: four-uneven-levels
    why: Eight bins a side fit only some sizes.
    rules: [spp.bins]
    matrix: {pool: [MAX, AVE], rows: [14, 15, 20]}
    layer: {type: SPP, spp_param: {pyramid_height: 4, pool: $pool}}
    bottoms: [{shape: [1, 1, $rows, 8], normal: {std: 2}}]

  - name: negative-values
    why: The padding never wins.
    rules: [spp.bins]
    layer: {type: SPP, spp_param: {pyramid_height: 2}}
    bottoms: [{shape: [1, 1, 3, 5], uniform: {min: -3, max: -1}}]

  - name: average
    why: Every level averages.
    rules: [spp.average]
    layer: {type: SPP, spp_param: {pyramid_height: 2, pool: AVE}}
    bottoms: [[[[[1, 4], [3, 2]]]]]

  - name: padded-average
    why: A plane of ones gives quarters and halves.
    rules: [spp.average-padding]
    layer: {type: SPP, spp_param: {pyramid_height: 2, pool: AVE}}
    bottoms: [{shape: [1, 1, 3, 3], fill: 1}]

  - name: one-level
    why: A single level is a global pooling, and keeps four axes.
    rules: [spp.one-level]
    matrix: {pool: [MAX, AVE], shape: [[1, 1, 1, 1], [2, 3, 3, 5]]}
    layer: {type: SPP, spp_param: {pyramid_height: 1, pool: $pool}}
    bottoms: [{shape: $shape, normal: {std: 2}}]

  - name: tie
    why: The first of two maxima takes the diff of the coarse level.
    rules: [spp.ties]
    layer: {type: SPP, spp_param: {pyramid_height: 2}}
    bottoms: [[[[[0, 7], [7, 1]]]]]

  - name: plateaus
    why: Each bin's first maximum takes its diff.
    rules: [spp.ties]
    matrix: {height: [2, 3]}
    layer: {type: SPP, spp_param: {pyramid_height: $height}}
    bottoms: [{shape: [1, 2, 7, 6], choice: [0, 0, 1]}]

  - name: non-finite
    why: The maximum of a lone NaN is -FLT_MAX, and its average NaN.
    rules: [spp.non-finite]
    matrix: {pool: [MAX, AVE], value: [.nan, .inf, -.inf]}
    layer: {type: SPP, spp_param: {pyramid_height: 2, pool: $pool}}
    bottoms: [[[[[1, $value], [3, 2]]]]]

  - name: cudnn-is-ignored
    why: SPP builds Caffe's own poolings whatever the engine.
    rules: [spp.engine]
    layer: {type: SPP, spp_param: {pyramid_height: 2, engine: CUDNN}}
    bottoms: [[[[[1, 4], [3, 2]]]]]

  - name: no-height
    why: A pyramid needs a level.
    rules: [spp.no-height]
    matrix: {height: [null, 0]}
    layer: {type: SPP, spp_param: {pyramid_height: $height}}
    bottoms: [{shape: [1, 1, 2, 2], normal: {std: 2}}]
    expect: rejected

  - name: sides-that-do-not-fit
    why: With four bins these sides need a pad as large as the kernel.
    rules: [spp.pad-limit]
    matrix: {side: [1, 2, 3, 5]}
    layer: {type: SPP, spp_param: {pyramid_height: 3}}
    bottoms: [{shape: [1, 1, 4, $side], normal: {std: 2}}]
    expect: rejected

  - name: thirteen-with-four-levels
    why: AlexNet's last plane does not fit eight bins.
    rules: [spp.pad-limit]
    layer: {type: SPP, spp_param: {pyramid_height: 4}}
    bottoms: [{shape: [1, 1, 13, 13], normal: {std: 2}}]
    expect: rejected

  - name: other-ranks
    why: Only planes are pooled.
    rules: [spp.four-axes]
    matrix: {shape: [[2, 4, 4], [1, 1, 2, 2, 2]], height: [1, 2]}
    layer: {type: SPP, spp_param: {pyramid_height: $height}}
    bottoms: [{shape: $shape, normal: {std: 2}}]
    expect: rejected
