cases:
  - name: sizes
    why: The batch and the classes each fill vectors and blocks, or leave a remainder.
    rules: [hinge_loss.forward]
    matrix:
      s: [{n: 3, c: 8}, {n: 8, c: 16}, {n: 5, c: 19}, {n: 3, c: 70}, {n: 9, c: 263}, {n: 3, c: 1031}, {n: 37, c: 10},
        {n: 263, c: 3}, {n: 1100, c: 2}, {n: 4111, c: 3}]
      p: [{norm: L1}, {norm: L2}]
    layer: {type: HingeLoss, hinge_loss_param: {norm: $p.norm}}
    bottoms: [{shape: [$s.n, $s.c], uniform: {min: -2, max: 2}}, {shape: [$s.n], labels: {classes: $s.c}}]

  - name: large-labels
    why: Labels run past 8, 11, 15 and 16 bits.
    rules: [hinge_loss.forward]
    matrix:
      s: [{id: 300, n: 4, c: 300, labels: [128, 255, 256, 299]}, {id: 5003, n: 3, c: 5003, labels: [2049, 4097, 5002]},
        {id: 66001, n: 2, c: 66001, labels: [65999, 32769]}]
    layer: {type: HingeLoss}
    bottoms: [{shape: [$s.n, $s.c], uniform: {min: -2, max: 2}}, $s.labels]

  - name: past-16-bits
    why: Offsets and counts no longer fit in 16 bits.
    rules: [hinge_loss.forward]
    layer: {type: HingeLoss, hinge_loss_param: {norm: L2}}
    bottoms: [{shape: [33001, 2], uniform: {min: -2, max: 2}}, {shape: [33001], labels: {classes: 2}}]

  - name: called-again
    why: The layer was just called with other values, in the same shape or another, and must keep nothing of that call.
    rules: [hinge_loss.forward]
    matrix:
      e: [{n: 6, c: 8}, {n: 11, c: 8}, {n: 2, c: 8}, {n: 8, c: 6}]
    layer: {type: HingeLoss}
    after: [{shape: [$e.n, $e.c], uniform: {min: -2, max: 2}}, {shape: [$e.n], labels: {classes: $e.c}}]
    bottoms: [{shape: [6, 8], uniform: {min: -2, max: 2}}, {shape: [6], labels: {classes: 8}}]
