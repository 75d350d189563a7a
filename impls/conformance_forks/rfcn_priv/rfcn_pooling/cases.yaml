cases:
  - name: exact-fit
    why: Where the windows fit exactly, ceil_mode changes nothing.
    rules: [rfcn_pooling.forward, rfcn_pooling.backward]
    matrix: {ceil: [false, true]}
    layer: {type: Pooling, pooling_param: {kernel_size: 2, stride: 2, ceil_mode: $ceil}}
    bottoms: [[[[[1, 2, -3, -4], [5, 0, -7, -8]]]]]
    expect: {tops: [[[[[5, -3]]]]]}

  - name: floor
    why: The last row and column fill no window, and are left out.
    rules: [rfcn_pooling.floor]
    layer: {type: Pooling, pooling_param: {kernel_size: 2, stride: 2, ceil_mode: false}}
    bottoms: [[[[[1, 2, 3], [4, 5, 6], [7, 8, 9]]]]]
    expect: {tops: [[[[[5]]]]]}

  - name: ceil
    why: With ceil_mode true, and without the field, the last window overhangs.
    rules: [pooling.ceil]
    matrix: {ceil: [true, null], pool: [MAX, AVE]}
    layer: {type: Pooling, pooling_param: {pool: $pool, kernel_size: 2, stride: 2, ceil_mode: $ceil}}
    bottoms: [[[[[1, 2, 3], [4, 5, 6], [7, 8, 9]]]]]

  - name: stem
    why: DenseNet, ResNeXt and DPN halve an even size with this window, as they did in Torch and MXNet.
    rules: [rfcn_pooling.floor]
    matrix: {pool: [MAX, AVE], shape: [[1, 2, 4, 4], [2, 3, 8, 7], [1, 17, 14, 18], [1, 3, 112, 112]]}
    layer: {type: Pooling, pooling_param: {pool: $pool, kernel_size: 3, stride: 2, pad: 1, ceil_mode: false}}
    bottoms: [{shape: $shape, normal: {}}]

  - name: per-axis
    why: Each axis is rounded down on its own.
    rules: [rfcn_pooling.floor]
    matrix: {pool: [MAX, AVE], shape: [[1, 2, 8, 8], [1, 2, 7, 10], [2, 1, 10, 6]]}
    layer:
      type: Pooling
      pooling_param:
        {pool: $pool, kernel_h: 3, kernel_w: 2, stride_h: 2, stride_w: 3, pad_h: 0, pad_w: 1, ceil_mode: false}
    bottoms: [{shape: $shape, normal: {}}]

  - name: mask
    why: The mask is rounded down with the top, and still counts the cells of the whole plane.
    rules: [rfcn_pooling.floor, pooling.mask]
    layer: {type: Pooling, pooling_param: {kernel_size: 2, stride: 2, ceil_mode: false}}
    bottoms: [{shape: [2, 2, 5, 7], normal: {}}]
    tops: 2

  - name: global
    why: Global pooling has one window either way.
    rules: [pooling.global]
    layer: {type: Pooling, pooling_param: {pool: AVE, global_pooling: true, ceil_mode: false}}
    bottoms: [{shape: [2, 3, 4, 5], normal: {}}]

  - name: no-window
    why: Rounding down leaves no window where the kernel is larger than the bottom.
    rules: [pooling.no-window]
    layer: {type: Pooling, pooling_param: {kernel_size: 5, stride: 2, ceil_mode: false}}
    bottoms: [{shape: [1, 1, 2, 2], normal: {}}]
    expect: rejected
