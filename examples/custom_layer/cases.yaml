cases:
  - name: by-hand
    layer: {type: HardSwish}
    bottoms: [[-4, -1.5, 0, 1.5, 4]]
    expect: {tops: [[0, -0.375, 0, 1.125, 4]]}

  - name: widths
    matrix: {width: [2, 6]}
    layer: {type: HardSwish, hard_swish_param: {width: $width}}
    bottoms: [{shape: [2, 3, 5], normal: {std: 3}}]
