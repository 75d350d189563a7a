cases:
  - name: darknet-order
    why: The 16 values are read as one plane of 4x4, and not as four planes of 2x2.
    rules: [reorg.forward, reorg.backward]
    layer: {type: Reorg, reorg_param: {stride: 2}}
    bottoms: [{shape: [1, 4, 2, 2], values: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15]}]
    expect: {tops: [{shape: [1, 16, 1, 1], values: [0, 2, 8, 10, 1, 3, 9, 11, 4, 6, 12, 14, 5, 7, 13, 15]}]}

  - name: sizes
    why: The order depends on every size of the bottom.
    rules: [reorg.forward]
    matrix:
      s:
        - {id: copy, stride: 1, shape: [2, 3, 2, 3]}
        - {id: wide, stride: 2, shape: [1, 4, 2, 6]}
        - {id: tall, stride: 2, shape: [1, 8, 6, 2]}
        - {id: batch, stride: 2, shape: [3, 12, 4, 6]}
        - {id: three, stride: 3, shape: [2, 18, 3, 6]}
        - {id: four, stride: 4, shape: [1, 16, 8, 4]}
        - {id: yolov2, stride: 2, shape: [1, 64, 26, 26]}
        - {id: odd, stride: 2, shape: [2, 20, 14, 38]}
    layer: {type: Reorg, reorg_param: {stride: $s.stride}}
    bottoms: [{shape: $s.shape, normal: {}}]

  - name: reverse
    why: The place within a square varies slowest over the channels.
    rules: [reorg.reverse]
    matrix:
      s:
        - {id: one-cell, stride: 2, shape: [1, 8, 1, 1]}
        - {id: odd, stride: 2, shape: [2, 12, 3, 5]}
        - {id: three, stride: 3, shape: [1, 18, 2, 1]}
        - {id: large, stride: 2, shape: [1, 68, 13, 11]}
    layer: {type: Reorg, reorg_param: {stride: $s.stride, reverse: true}}
    bottoms: [{shape: $s.shape, normal: {}}]

  - name: missing-axes
    why: The missing axes have size 1.
    rules: [reorg.missing-axes]
    matrix: {shape: [[2, 8], [1, 4, 3]]}
    layer: {type: Reorg, reorg_param: {stride: 2, reverse: true}}
    bottoms: [{shape: $shape, normal: {}}]

  - name: no-stride
    why: The stride has no default.
    rules: [reorg.needs-stride]
    layer: {type: Reorg}
    bottoms: [{shape: [1, 4, 2, 2], normal: {}}]
    expect: rejected

  - name: five-axes
    why: The layer reads its sizes as those of an image.
    rules: [layer.four-axes]
    layer: {type: Reorg, reorg_param: {stride: 2}}
    bottoms: [{shape: [1, 4, 2, 2, 1], normal: {}}]
    expect: rejected
