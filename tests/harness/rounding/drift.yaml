cases:
  - name: few-distinct-terms
    why: >-
      Equal terms round the same way each time, so Caffe's own float32 sum drifts by more than a port may.
      The answer is the exact sum.
    rules: [sigmoid_cross_entropy_loss.forward]
    layer: {type: SigmoidCrossEntropyLoss}
    bottoms:
      - {shape: [48, 4, 120, 3], choice: [-2, -1, 0, 1, 2, 3]}
      - {shape: [48, 4, 120, 3], choice: [0, 1]}
