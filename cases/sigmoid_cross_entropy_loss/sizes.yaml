cases:
  - name: sizes
    why: The values and the batch each fill vectors and blocks of the sum, or leave a remainder.
    rules: [sigmoid_cross_entropy_loss.forward]
    matrix:
      shape: [[3, 8], [2, 16, 2, 2], [5, 19], [3, 70], [2, 263], [3, 1031], [37, 5], [263, 3], [1100, 1],
        [2, 3, 17, 31], [2, 3, 37, 47]]
    layer: {type: SigmoidCrossEntropyLoss}
    bottoms: [{shape: $shape, uniform: {min: -6, max: 6}}, {shape: $shape, uniform: {min: 0, max: 1}}]

  - name: ignored-labels
    why: Ignored labels fall in every block of positions, and the divisor counts all blocks.
    rules: [sigmoid_cross_entropy_loss.forward]
    matrix:
      p: [{normalization: VALID}, {normalization: FULL}, {normalization: BATCH_SIZE}]
      shape: [[2, 19, 5, 7], [3, 1, 37, 41]]
    layer: {type: SigmoidCrossEntropyLoss, loss_param: {normalization: $p.normalization, ignore_label: 255}}
    bottoms: [{shape: $shape, uniform: {min: -6, max: 6}}, {shape: $shape, labels: {classes: 2, ignore: 255}}]

  - name: past-16-bits
    why: Offsets and counts no longer fit in 16 bits.
    rules: [sigmoid_cross_entropy_loss.forward]
    layer: {type: SigmoidCrossEntropyLoss, loss_param: {ignore_label: 255, normalization: VALID}}
    bottoms:
      - {shape: [2, 1, 191, 193], uniform: {min: -6, max: 6}}
      - {shape: [2, 1, 191, 193], labels: {classes: 2, ignore: 255, share: 0.05}}

  - name: wide-range
    why: A vectorised exponential must not overflow where the scalar one does not.
    rules: [sigmoid_cross_entropy_loss.forward]
    layer: {type: SigmoidCrossEntropyLoss}
    bottoms: [{shape: [3, 263], uniform: {min: -100, max: 100}}, {shape: [3, 263], labels: {classes: 2}}]

  - name: called-again
    why: The layer was just called with other values, in the same shape or another, and must keep nothing of that call.
    rules: [sigmoid_cross_entropy_loss.forward]
    matrix:
      earlier: [[6, 8], [11, 9], [2, 3], [8, 6]]
    layer: {type: SigmoidCrossEntropyLoss, loss_param: {ignore_label: 255, normalization: VALID}}
    after: [{shape: $earlier, uniform: {min: -6, max: 6}}, {shape: $earlier, labels: {classes: 2, ignore: 255}}]
    bottoms: [{shape: [6, 8], uniform: {min: -6, max: 6}}, {shape: [6, 8], labels: {classes: 2, ignore: 255}}]
