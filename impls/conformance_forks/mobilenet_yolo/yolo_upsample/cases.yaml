cases:
  - name: squares
    why: Each value fills a square.
    rules: [yolo_upsample.forward, yolo_upsample.backward]
    layer: {type: Upsample, upsample_param: {scale: 2}}
    bottoms: [[[[[1, 2], [3, 4]]]]]
    expect: {tops: [[[[[1, 1, 2, 2], [1, 1, 2, 2], [3, 3, 4, 4], [3, 3, 4, 4]]]]]}

  - name: scales
    why: The ways to round a coordinate part as the scale grows.
    rules: [yolo_upsample.forward, yolo_upsample.backward]
    matrix: {scale: [1, 2, 3, 4, 7], shape: [[1, 1, 1, 1], [2, 3, 2, 3], [1, 2, 5, 1]]}
    layer: {type: Upsample, upsample_param: {scale: $scale}}
    bottoms: [{shape: $shape, normal: {}}]

  - name: inexact-reciprocal
    why: In float32, 41 times the reciprocal of 41 is below 1, so a port that multiplies picks the cell before.
    rules: [yolo_upsample.forward]
    layer: {type: Upsample, upsample_param: {scale: 41}}
    bottoms: [[[[[1, 2, 3]]]]]

  - name: detector-necks
    why: YOLO doubles its coarse maps, here at sizes that leave a remainder in every block.
    rules: [yolo_upsample.forward]
    matrix: {shape: [[1, 24, 13, 13], [1, 17, 10, 8], [3, 5, 19, 33], [1, 67, 3, 2]]}
    layer: {type: Upsample, upsample_param: {scale: 2}}
    bottoms: [{shape: $shape, normal: {}}]

  - name: non-finite
    why: Values are only copied, so NaN and infinities stay in their own squares.
    rules: [yolo_upsample.forward]
    layer: {type: Upsample, upsample_param: {scale: 2}}
    bottoms: [[[[[1, nan, 2], [inf, 3, -inf]]]]]

  - name: default-scale
    why: The default scale of 1 changes nothing.
    rules: [yolo_upsample.default-scale]
    layer: {type: Upsample}
    bottoms: [[[[[1, 2], [3, 4]]]]]
    expect: {tops: [[[[[1, 2], [3, 4]]]]]}

  - name: few-axes
    why: The layer asks for the size of the fourth axis.
    rules: [yolo_upsample.four-axes]
    matrix: {shape: [[2, 2], [1, 2, 2]]}
    layer: {type: Upsample, upsample_param: {scale: 2}}
    bottoms: [{shape: $shape, normal: {}}]
    expect: rejected

  - name: negative-scale
    why: The top cannot have a negative size.
    rules: [yolo_upsample.negative-scale]
    layer: {type: Upsample, upsample_param: {scale: -2}}
    bottoms: [[[[[1, 2], [3, 4]]]]]
    expect: rejected
