cases:
  - name: kept-values-are-scaled
    why: Each value is 0 or four thirds of the bottom.
    rules: [dropout.scale]
    layer: {type: Dropout, dropout_param: {dropout_ratio: 0.25}}
    bottoms: [{shape: [100], uniform: {min: 1, max: 2}}]
    phase: TRAIN

  - name: gradient-has-the-same-mask
    why: The diff is 0 where the top is, and scaled elsewhere.
    rules: [dropout.same-mask]
    matrix: {size: [200, 5000]}
    layer: {type: Dropout, dropout_param: {dropout_ratio: 0.4}}
    bottoms: [{shape: [$size], normal: {}}]
    phase: TRAIN

  - name: rates
    why: Over so many values the share that is dropped is within 0.01 of the ratio.
    rules: [dropout.rate]
    matrix: {ratio: [null, 0.02, 0.3, 0.7, 0.95]}
    layer: {type: Dropout, dropout_param: {dropout_ratio: $ratio}}
    bottoms: [{shape: [200000], normal: {}}]
    phase: TRAIN

  - name: no-shared-mask
    why: Neighbours along every axis are dropped independently.
    rules: [dropout.independent]
    matrix: {shape: [[32, 257], [8, 16, 33], [8, 12, 10, 10], [16, 64, 2, 3]], ratio: [0.5, 0.2]}
    layer: {type: Dropout, dropout_param: {dropout_ratio: $ratio}}
    bottoms: [{shape: $shape, normal: {}}]
    phase: TRAIN

  - name: zeros-in-the-bottom
    why: The top does not show the mask there, and the gradient still has it.
    rules: [dropout.mask-at-zero]
    matrix: {ratio: [0.5, 0.2]}
    layer: {type: Dropout, dropout_param: {dropout_ratio: $ratio}}
    bottoms: [{shape: [2000], choice: [0, 0, 0.7, -1.3]}]
    phase: TRAIN

  - name: random-layer-in-a-test-net
    why: The layer drops values in its own phase.
    rules: [dropout.own-phase]
    layer: {type: Dropout, phase: TRAIN}
    bottoms: [{shape: [500], normal: {}}]

  - name: dropped-infinities
    why: A dropped infinity is NaN, and no NaN becomes 0.
    rules: [dropout.dropped-non-finite]
    matrix: {ratio: [0.5, 0.7]}
    layer: {type: Dropout, dropout_param: {dropout_ratio: $ratio}}
    bottoms: [{shape: [200], choice: [.inf, -.inf, .nan, 1.5]}]
    phase: TRAIN
