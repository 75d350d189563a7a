cases:
  - name: tie-goes-to-the-first
    why: Row-major order meets the top right cell before the bottom left.
    rules: [pooling.ties]
    layer: {type: Pooling, pooling_param: {kernel_size: 2, stride: 2}}
    bottoms: [[[[[0, 7], [7, 1]]]]]

  - name: plateaus
    why: After a ReLU whole windows are 0, and the first real cell of each takes the diff.
    rules: [pooling.ties]
    matrix: {values: [[0], [0, 0, 1], [-0.0, 0, -1]], kernel: [2, 3], pad: [0, 1]}
    layer: {type: Pooling, pooling_param: {kernel_size: $kernel, stride: 2, pad: $pad}}
    bottoms: [{shape: [1, 2, 5, 6], choice: $values}]

  - name: global-ties
    why: A global maximum is not shared either.
    rules: [pooling.ties, pooling.global]
    layer: {type: Pooling, pooling_param: {global_pooling: true}}
    bottoms: [{shape: [2, 2, 3, 4], choice: [0, 1, 2]}]

  - name: infinite-diff
    why: The cells that lose get 0, not 0 times the diff.
    rules: [pooling.backward]
    layer: {type: Pooling, pooling_param: {kernel_size: 2, stride: 2}}
    bottoms: [[[[[1, 4], [3, 2]]]]]
    top_diffs: [[[[[.inf]]]]]

  - name: nearly-tied
    why: The last bit decides.
    rules: [pooling.forward, pooling.backward]
    layer: {type: Pooling, pooling_param: {kernel_size: 2, stride: 2}}
    bottoms: [[[[[1, 1.0000001], [0.99999994, 0]]]]]

  - name: mask
    why: The index starts again in each plane.
    rules: [pooling.mask]
    layer: {type: Pooling, pooling_param: {kernel_size: 2, stride: 2}}
    tops: 2
    bottoms: [[[[[1, 4], [3, 2]], [[5, 6], [8, 7]]]]]

  - name: mask-geometries
    why: The index counts the cells of the unpadded plane, row by row.
    rules: [pooling.mask]
    matrix: {kernel: [3, 4], stride: [1, 2, 3], pad: [0, 1, 2]}
    layer: {type: Pooling, pooling_param: {kernel_size: $kernel, stride: $stride, pad: $pad}}
    tops: 2
    bottoms: [{shape: [2, 2, 4, 7], normal: {std: 2}}]

  - name: global-mask
    why: Global pooling has a mask too.
    rules: [pooling.mask, pooling.global]
    layer: {type: Pooling, pooling_param: {global_pooling: true}}
    tops: 2
    bottoms: [{shape: [2, 2, 3, 5], normal: {std: 2}}]

  - name: mask-of-an-empty-window
    why: An empty window has the index -1.
    rules: [pooling.empty-window, pooling.mask]
    layer: {type: Pooling, pooling_param: {kernel_size: 1, stride: 2}}
    tops: 2
    bottoms: [[[[[1, 2, 3, 4]]]]]

  - name: mask-of-a-tie
    why: The mask names the top right cell, not the bottom left.
    rules: [pooling.mask-ties]
    layer: {type: Pooling, pooling_param: {kernel_size: 2, stride: 2}}
    tops: 2
    bottoms: [[[[[0, 7], [7, 1]]]]]

  - name: mask-of-plateaus
    why: The mask never names padding.
    rules: [pooling.mask-ties]
    matrix: {values: [[0], [0, 1, 2]], pad: [0, 1, 2]}
    layer: {type: Pooling, pooling_param: {kernel_size: 3, stride: 2, pad: $pad}}
    tops: 2
    bottoms: [{shape: [1, 2, 5, 6], choice: $values}]

  - name: nan-loses
    why: A NaN is passed over wherever it stands, and infinity wins.
    rules: [pooling.max-non-finite]
    matrix: {cells: [[.nan, 1, 2, 3], [1, 3, .nan, 2], [-3, -2, -1, .nan], [1, .inf, .nan, 2], [-.inf, -5, -.inf, -7]]}
    layer: {type: Pooling, pooling_param: {kernel_size: 2, stride: 2}}
    bottoms: [{shape: [1, 1, 2, 2], values: $cells}]

  - name: nothing-wins
    why: A window with nothing above -FLT_MAX keeps that value and the index -1.
    rules: [pooling.max-non-finite]
    matrix: {value: [.nan, -.inf, -3.4028235e+38], tops: [1, 2]}
    layer: {type: Pooling, pooling_param: {kernel_size: 2, stride: 2}}
    tops: $tops
    bottoms: [{shape: [1, 1, 2, 2], fill: $value}]

  - name: scattered-nan
    why: NaN is passed over beside padding and in overlapping windows.
    rules: [pooling.max-non-finite]
    matrix: {pad: [0, 1, 2]}
    layer: {type: Pooling, pooling_param: {kernel_size: 3, stride: 2, pad: $pad}}
    tops: 2
    bottoms: [{shape: [1, 2, 6, 5], choice: [.nan, -.inf, .inf, -1, -2, 3, 4, 5]}]

  - name: global-nan
    why: A global maximum passes over NaN too.
    rules: [pooling.max-non-finite, pooling.global]
    layer: {type: Pooling, pooling_param: {global_pooling: true}}
    bottoms: [[[[[.nan, 1, 2]], [[-1, .nan, -2]]]]]

  - name: nan-stays-in-its-window
    why: The second window is untouched, and so is the gradient.
    rules: [pooling.average-non-finite]
    matrix: {value: [.nan, .inf, -.inf]}
    layer: {type: Pooling, pooling_param: {pool: AVE, kernel_size: 2, stride: 2}}
    bottoms: [[[[[$value, 1, 2, 3], [4, 5, 6, 7]]]]]

  - name: scales
    why: Averages keep their accuracy at any magnitude.
    rules: [pooling.average]
    matrix: {std: [1.0e-20, 1.0e-4, 1.0e+4, 1.0e+20]}
    layer: {type: Pooling, pooling_param: {pool: AVE, kernel_size: 3, stride: 3}}
    bottoms: [{shape: [1, 2, 6, 3], normal: {std: $std}}]

  - name: large-value-stays-in-its-window
    why: A summed-area table would lose the small windows after a large value.
    rules: [pooling.average]
    layer: {type: Pooling, pooling_param: {pool: AVE, kernel_size: 2, stride: 2}}
    bottoms: [[[[[30000, 1, 0.002, 0.003], [4, 5, 0.006, 0.007]]]]]
