cases:
  - name: plain
    why: Nothing is dropped or scaled when testing.
    rules: [dropout.forward, dropout.backward]
    layer: {type: Dropout}
    bottoms: [[-1.5, 2]]

  - name: ratios
    why: The ratio has no effect when testing.
    rules: [dropout.forward, dropout.backward]
    matrix: {ratio: [0.1, 0.4, 0.5, 0.9]}
    layer: {type: Dropout, dropout_param: {dropout_ratio: $ratio}}
    bottoms: [{shape: [3, 11], normal: {std: 2}}]

  - name: test-layer-in-a-training-net
    why: The layer stays in its own phase.
    rules: [dropout.own-phase]
    layer: {type: Dropout, phase: TEST}
    bottoms: [[1, 2, 3, 4, 5, 6]]
    phase: TRAIN

  - name: training-layer-in-a-test-net
    why: The layer trains, and so drops everything.
    rules: [dropout.own-phase, dropout.drop-all]
    layer: {type: Dropout, phase: TRAIN, dropout_param: {dropout_ratio: 1}}
    bottoms: [[1, 2]]

  - name: ratio-zero
    why: Nothing is dropped.
    rules: [dropout.keep-all]
    matrix: {shape: [[6], [2, 3, 4, 2]]}
    layer: {type: Dropout, dropout_param: {dropout_ratio: 0}}
    bottoms: [{shape: $shape, normal: {std: 2}}]
    phase: TRAIN

  - name: ratio-one
    why: Everything is dropped and then scaled by infinity.
    rules: [dropout.drop-all]
    layer: {type: Dropout, dropout_param: {dropout_ratio: 1}}
    bottoms: [[1, -2, 0]]
    phase: TRAIN

  - name: any-ratio-when-testing
    why: Only a debug build checks the ratio at set-up.
    rules: [dropout.unchecked-ratio]
    matrix: {ratio: [0, 1, -0.5, 1.5]}
    layer: {type: Dropout, dropout_param: {dropout_ratio: $ratio}}
    bottoms: [[1, -2]]

  - name: no-such-chance
    why: The mask cannot be drawn, even if the ratio is only just outside.
    rules: [dropout.ratio-range]
    matrix: {ratio: [-0.5, -1.0e-9, 1.5]}
    layer: {type: Dropout, dropout_param: {dropout_ratio: $ratio}}
    bottoms: [[1, -2]]
    phase: TRAIN
    expect: rejected

  - name: non-finite
    why: The values are copied.
    rules: [dropout.non-finite]
    layer: {type: Dropout}
    bottoms: [[.nan, .inf, -.inf, 1]]

  - name: shapes
    why: The top has the shape of the bottom.
    rules: [dropout.forward, dropout.backward]
    matrix: {shape: [[1], [67], [3, 5], [2, 1, 7], [2, 3, 4, 5]]}
    layer: {type: Dropout}
    bottoms: [{shape: $shape, normal: {std: 2}}]

  - name: any-rank
    why: Scalars and blobs of more than four axes work too.
    rules: [layer.any-rank]
    matrix: {shape: [[], [2, 1, 3, 2, 2], [1, 2, 1, 2, 1, 2, 3]]}
    layer: {type: Dropout}
    bottoms: [{shape: $shape, normal: {std: 2}}]

  - name: non-finite-diffs
    why: The diff is multiplied, so what is not finite stays so.
    rules: [layer.non-finite-diffs]
    layer: {type: Dropout}
    bottoms: [[1, -1, 2, -2]]
    top_diffs: [[.inf, -.inf, .nan, .nan]]

  - name: two-bottoms
    why: The layer takes one bottom.
    rules: [layer.blob-counts]
    layer: {type: Dropout}
    bottoms: [[[1, 2]], [[1, 2]]]
    expect: rejected

  - name: two-tops
    why: The layer makes one top.
    rules: [layer.blob-counts]
    layer: {type: Dropout}
    bottoms: [[[1, 2]]]
    tops: 2
    expect: rejected
