cases:
  - name: formula
    why: The blobs are the slope, the bias, the mean and the variance.
    rules: [pspnet_bn.forward, pspnet_bn.backward]
    layer: {type: BN, bn_param: {frozen: true}}
    bottoms: [[[[[10, 30]], [[-30, 60]]]]]
    blobs:
      - {shape: [1, 2, 1, 1], values: [2, 3]}
      - {shape: [1, 2, 1, 1], values: [1, -1]}
      - {shape: [1, 2, 1, 1], values: [10, 0]}
      - {shape: [1, 2, 1, 1], values: [400, 900]}
    expect: {tops: [[[[[1, 3]], [[-4, 5]]]]]}

  - name: deployed
    why: PSPNet and TSN deploy frozen layers, here at sizes that leave remainders.
    rules: [pspnet_bn.forward, pspnet_bn.backward]
    matrix: {shape: [[2, 3, 4, 5], [1, 17, 15, 15], [3, 37, 1, 1], [1, 1, 33, 65]]}
    layer:
      type: BN
      param: [{lr_mult: 0}, {lr_mult: 0}, {lr_mult: 0}, {lr_mult: 0}]
      bn_param: {frozen: true, momentum: 0.95, slope_filler: {value: 1}, bias_filler: {value: 0}, engine: CAFFE}
    bottoms: [{shape: $shape, normal: {}}]

  - name: eps
    why: A variance as small as eps shows its value and its place.
    rules: [pspnet_bn.eps]
    matrix: {eps: [null, 0.01, 0]}
    layer: {type: BN, bn_param: {frozen: true, eps: $eps}}
    bottoms: [{shape: [1, 3, 2, 2], normal: {std: 0.01}}]
    blobs:
      - {shape: [1, 3, 1, 1], values: [1, -2, 0.5]}
      - {shape: [1, 3, 1, 1], values: [0, 0.5, 1]}
      - {shape: [1, 3, 1, 1], values: [0, 0.01, -0.02]}
      - {shape: [1, 3, 1, 1], values: [1e-6, 1e-4, 0.01]}

  - name: frozen-in-training
    why: The phase makes no difference to a frozen layer.
    rules: [pspnet_bn.frozen]
    phase: TRAIN
    layer: {type: BN, bn_param: {frozen: true}}
    bottoms: [{shape: [2, 2, 2, 3], normal: {mean: 1, std: 2}}]

  - name: training
    why: The batch's statistics are taken over its items, rows and columns.
    rules: [pspnet_bn.batch-statistics]
    phase: TRAIN
    matrix: {shape: [[2, 2, 2, 3], [1, 3, 5, 4], [7, 5, 1, 1], [4, 3, 19, 19]]}
    layer: {type: BN, bn_param: {frozen: false}}
    bottoms: [{shape: $shape, normal: {mean: 1, std: 2}}]

  - name: momentum
    why: With few values, the biased variance is far from the unbiased one.
    rules: [pspnet_bn.moving-averages]
    phase: TRAIN
    matrix: {momentum: [null, 0.95, 0, 1]}
    layer: {type: BN, bn_param: {frozen: false, momentum: $momentum}}
    bottoms: [{shape: [2, 2, 1, 2], normal: {mean: 1, std: 2}}]

  - name: batch-gradient
    why: Each value's diff reaches all the others of its channel.
    rules: [pspnet_bn.batch-gradient]
    phase: TRAIN
    layer: {type: BN, bn_param: {eps: 0.25}}
    bottoms: [[[[[1, 2, 4, -3]]]]]
    top_diffs: [[[[[1, 0, 0, 0]]]]]

  - name: one-value
    why: A single value is its own mean, so the top is the bias.
    rules: [pspnet_bn.batch-statistics]
    phase: TRAIN
    layer: {type: BN, bn_param: {eps: 0.25}}
    bottoms: [{shape: [1, 3, 1, 1], normal: {}}]

  - name: not-frozen-in-test
    why: The forward pass uses the stored statistics, and the backward pass acts as if they were the batch's.
    rules: [pspnet_bn.gradient-in-test]
    matrix: {shape: [[2, 2, 2, 3], [1, 9, 7, 5]]}
    layer: {type: BN, bn_param: {momentum: 0.95}}
    bottoms: [{shape: $shape, normal: {}}]

  - name: fewer-axes
    why: The layer can follow an InnerProduct.
    rules: [pspnet_bn.fewer-axes]
    phase: $phase
    matrix: {shape: [[5], [4, 3], [2, 3, 4]], phase: [TEST, TRAIN]}
    layer: {type: BN, bn_param: {frozen: false}}
    bottoms: [{shape: $shape, normal: {}}]

  - name: non-finite
    why: NaN and an infinity stay in their cells, and a negative variance spoils its channel.
    rules: [pspnet_bn.non-finite]
    layer: {type: BN, bn_param: {frozen: true}}
    bottoms: [[[[[nan, inf, 1]], [[1, 2, 3]]]]]
    blobs:
      - {shape: [1, 2, 1, 1], fill: 2}
      - {shape: [1, 2, 1, 1], fill: 1}
      - {shape: [1, 2, 1, 1], fill: 0.5}
      - {shape: [1, 2, 1, 1], values: [4, -1]}

  - name: bias-gradient-beside-nan
    why: The bias's gradient does not read the bottom, so it is still a number, and its terms cancel.
    rules: [pspnet_bn.non-finite]
    phase: TRAIN
    layer: {type: BN, bn_param: {frozen: false}}
    bottoms: [[[[[nan, 1, 2, 3]], [[1, -2, 4, 0]]]]]
    top_diffs: [[[[[1.1, 0.7, -0.9, -0.899]], [[1, 0, 0, 2]]]]]

  - name: five-axes
    why: The layer reads its sizes as num, channels, height and width.
    rules: [layer.four-axes]
    layer: {type: BN, bn_param: {frozen: true}}
    bottoms: [{shape: [1, 2, 2, 2, 2], normal: {}}]
    expect: rejected
