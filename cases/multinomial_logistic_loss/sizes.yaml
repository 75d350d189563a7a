cases:
  - name: sizes
    why: The batch and the classes each fill vectors and blocks, or leave a remainder.
    rules: [multinomial_logistic_loss.forward]
    matrix:
      s: [{n: 3, c: 8}, {n: 8, c: 16}, {n: 5, c: 19}, {n: 3, c: 70}, {n: 9, c: 263}, {n: 3, c: 1031}, {n: 37, c: 10},
        {n: 263, c: 3}, {n: 1100, c: 2}, {n: 4111, c: 3}]
    layer: {type: MultinomialLogisticLoss}
    bottoms: [{shape: [$s.n, $s.c], uniform: {min: 0.01, max: 1}}, {shape: [$s.n], labels: {classes: $s.c}}]

  - name: large-labels
    why: Labels run past 8, 11, 15 and 16 bits.
    rules: [multinomial_logistic_loss.forward]
    matrix:
      s: [{id: 300, n: 4, c: 300, labels: [128, 255, 256, 299]}, {id: 5003, n: 3, c: 5003, labels: [2049, 4097, 5002]},
        {id: 66001, n: 2, c: 66001, labels: [65999, 32769]}]
    layer: {type: MultinomialLogisticLoss}
    bottoms: [{shape: [$s.n, $s.c], uniform: {min: 0.01, max: 1}}, $s.labels]

  - name: past-16-bits
    why: Offsets and counts no longer fit in 16 bits.
    rules: [multinomial_logistic_loss.forward]
    layer: {type: MultinomialLogisticLoss}
    bottoms: [{shape: [33001, 2], uniform: {min: 0.01, max: 1}}, {shape: [33001], labels: {classes: 2}}]

  - name: called-again
    why: The layer was just called with other values, in the same shape or another, and must keep nothing of that call.
    rules: [multinomial_logistic_loss.forward]
    matrix:
      e: [{n: 6, c: 8}, {n: 11, c: 8}, {n: 2, c: 8}, {n: 8, c: 6}]
    layer: {type: MultinomialLogisticLoss}
    after: [{shape: [$e.n, $e.c], uniform: {min: 0.01, max: 1}}, {shape: [$e.n], labels: {classes: $e.c}}]
    bottoms: [{shape: [6, 8], uniform: {min: 0.01, max: 1}}, {shape: [6], labels: {classes: 8}}]
