cases:
  - name: formula
    why: The layer only scales and shifts, in either phase.
    rules: [segnet_bn.forward, segnet_bn.backward]
    phase: $phase
    matrix: {phase: [TEST, TRAIN]}
    layer: {type: BN, bn_param: {bn_mode: INFERENCE}}
    bottoms: [[[[[1, 3]], [[-3, 6]]]]]
    blobs: [{shape: [1, 2, 1, 1], values: [2, -1]}, {shape: [1, 2, 1, 1], values: [1, 0.5]}]
    expect: {tops: [[[[[3, 7]], [[3.5, -5.5]]]]]}

  - name: deployed
    why: SegNet and ENet deploy the layer so, here at sizes that leave remainders.
    rules: [segnet_bn.forward, segnet_bn.backward]
    matrix: {shape: [[2, 3, 4, 5], [1, 16, 23, 30], [3, 37, 1, 1], [1, 1, 45, 61]]}
    layer: {type: BN, bn_param: {bn_mode: INFERENCE, scale_filler: {value: 1}, shift_filler: {value: 0.001}}}
    bottoms: [{shape: $shape, normal: {}}]

  - name: learn-by-default
    why: Without bn_mode the batch's statistics are used, whatever the phase.
    rules: [segnet_bn.learn]
    phase: $phase
    matrix: {phase: [TEST, TRAIN]}
    layer: {type: BN, bn_param: {scale_filler: {value: 1}}}
    bottoms: [{shape: [2, 2, 2, 3], normal: {mean: 10, std: 30}}]

  - name: learn
    why: The statistics are taken over the items, the rows and the columns.
    rules: [segnet_bn.learn]
    phase: TRAIN
    matrix: {shape: [[1, 3, 5, 4], [7, 5, 1, 1], [4, 3, 23, 30]]}
    layer: {type: BN, bn_param: {bn_mode: LEARN}}
    bottoms: [{shape: $shape, normal: {mean: 1, std: 2}}]

  - name: eps
    why: Only a tiny variance shows an eps of 1e-9.
    rules: [segnet_bn.eps]
    matrix: {std: [0.03, 0.00003]}
    layer: {type: BN, bn_param: {bn_mode: LEARN}}
    bottoms: [{shape: [2, 2, 2, 2], normal: {std: $std}}]

  - name: batch-gradient
    why: Each value's diff reaches all the others of its channel.
    rules: [segnet_bn.batch-gradient]
    phase: TRAIN
    layer: {type: BN, bn_param: {bn_mode: LEARN}}
    bottoms: [[[[[1, 2, 4, -3]]]]]
    top_diffs: [[[[[1, 0, 0, 0]]]]]

  - name: dead-channel
    why: A channel of zeros gives the shift.
    rules: [segnet_bn.eps]
    layer: {type: BN, bn_param: {bn_mode: LEARN}}
    bottoms: [[[[[0, 0, 0]], [[1, -2, 4]]]]]

  - name: statistics
    why: SegNet reads these tops after training, to fold them into the blobs.
    rules: [segnet_bn.statistics]
    matrix: {tops: [2, 3]}
    layer: {type: BN, bn_param: {bn_mode: LEARN}}
    bottoms: [{shape: [2, 3, 2, 2], normal: {mean: 1, std: 2}}]
    tops: $tops

  - name: fewer-axes
    why: After an InnerProduct the top gains a height and a width.
    rules: [segnet_bn.fewer-axes]
    matrix: {shape: [[5], [4, 3], [2, 3, 4]], mode: [INFERENCE, LEARN]}
    layer: {type: BN, bn_param: {bn_mode: $mode}}
    bottoms: [{shape: $shape, normal: {}}]

  - name: non-finite
    why: An infinity reaches no other channel.
    rules: [segnet_bn.non-finite]
    matrix: {mode: [INFERENCE, LEARN]}
    layer: {type: BN, bn_param: {bn_mode: $mode}}
    bottoms: [[[[[inf, 1, 2]], [[1, -2, 4]]]]]

  - name: statistics-need-learn
    why: INFERENCE has no mean to give.
    rules: [segnet_bn.statistics-need-learn]
    layer: {type: BN, bn_param: {bn_mode: INFERENCE}}
    bottoms: [{shape: [1, 2, 2, 2], normal: {}}]
    tops: 2
    expect: rejected

  - name: shift-gradient-beside-nan
    why: The shift's gradient does not read the bottom, so it is still a number, and its terms cancel.
    rules: [segnet_bn.non-finite]
    phase: TRAIN
    layer: {type: BN, bn_param: {bn_mode: LEARN}}
    bottoms: [[[[[nan, 1, 2, 3]], [[1, -2, 4, 0]]]]]
    top_diffs: [[[[[1.1, 0.7, -0.9, -0.899]], [[1, 0, 0, 2]]]]]

  - name: five-axes
    why: The layer reads its sizes as num, channels, height and width.
    rules: [layer.four-axes]
    layer: {type: BN, bn_param: {bn_mode: INFERENCE}}
    bottoms: [{shape: [1, 2, 2, 2, 2], normal: {}}]
    expect: rejected
