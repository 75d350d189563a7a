cases:
  - name: class-blocks
    why: The classes fill vectors and blocks or leave a remainder, in rows and across planes.
    rules: [softmax_with_loss.forward]
    matrix:
      s: [{n: 3, c: 8}, {n: 8, c: 16}, {n: 5, c: 19}, {n: 4, c: 64}, {n: 3, c: 70}, {n: 9, c: 263}, {n: 4, c: 1000},
        {n: 3, c: 1031}, {n: 37, c: 10}, {n: 263, c: 3}, {n: 1100, c: 2}, {n: 128, c: 21}]
    layer: {type: SoftmaxWithLoss}
    bottoms: [{shape: [$s.n, $s.c], uniform: {min: -4, max: 4}}, {shape: [$s.n], labels: {classes: $s.c}}]

  - name: planes
    why: Channels that fill vectors of 4, 8 or 16 or leave a remainder, on planes that do and do not.
    rules: [softmax_with_loss.forward]
    matrix:
      s: [{n: 2, c: 4, h: 5, w: 7}, {n: 2, c: 8, h: 4, w: 8}, {n: 2, c: 16, h: 7, w: 11}, {n: 2, c: 21, h: 9, w: 15},
        {n: 2, c: 150, h: 3, w: 5}, {n: 2, c: 2, h: 17, w: 31}]
    layer: {type: SoftmaxWithLoss}
    bottoms:
      - {shape: [$s.n, $s.c, $s.h, $s.w], uniform: {min: -4, max: 4}}
      - {shape: [$s.n, $s.h, $s.w], labels: {classes: $s.c}}

  - name: ignored-labels
    why: Ignored labels fall in every block of positions, and the divisor counts all blocks.
    rules: [softmax_with_loss.forward]
    matrix:
      p: [{normalization: VALID}, {normalization: FULL}, {normalization: BATCH_SIZE}, {normalization: NONE}]
      s: [{n: 2, c: 19, h: 5, w: 7}, {n: 3, c: 3, h: 37, w: 41}, {n: 70, c: 8, h: 1, w: 1}]
    layer: {type: SoftmaxWithLoss, loss_param: {normalization: $p.normalization, ignore_label: 255}}
    bottoms:
      - {shape: [$s.n, $s.c, $s.h, $s.w], uniform: {min: -4, max: 4}}
      - {shape: [$s.n, $s.h, $s.w], labels: {classes: $s.c, ignore: 255}}

  - name: boxes
    why: Detectors score the classes along the last axis.
    rules: [softmax_with_loss.forward]
    matrix:
      s: [{boxes: 67, c: 21}, {boxes: 263, c: 2}]
    layer: {type: SoftmaxWithLoss, loss_param: {ignore_label: -1}, softmax_param: {axis: 2}, loss_weight: 0.3}
    bottoms:
      - {shape: [2, $s.boxes, $s.c], uniform: {min: -4, max: 4}}
      - {shape: [2, $s.boxes], labels: {classes: $s.c, ignore: -1}}

  - name: large-labels
    why: Labels run past 8, 11, 15 and 16 bits.
    rules: [softmax_with_loss.forward]
    matrix:
      s: [{id: 300, n: 4, c: 300, labels: [128, 255, 256, 299]}, {id: 5003, n: 3, c: 5003, labels: [2049, 4097, 5002]},
        {id: 66001, n: 2, c: 66001, labels: [65999, 32769]}]
    layer: {type: SoftmaxWithLoss}
    bottoms: [{shape: [$s.n, $s.c], uniform: {min: -4, max: 4}}, $s.labels]

  - name: past-16-bits
    why: Offsets and counts no longer fit in 16 bits.
    rules: [softmax_with_loss.forward]
    matrix:
      s: [{n: 1, c: 2, h: 257, w: 259}, {n: 2, c: 21, h: 41, w: 43}]
    layer: {type: SoftmaxWithLoss, loss_param: {ignore_label: 255}}
    bottoms:
      - {shape: [$s.n, $s.c, $s.h, $s.w], uniform: {min: -4, max: 4}}
      - {shape: [$s.n, $s.h, $s.w], labels: {classes: $s.c, ignore: 255, share: 0.005}}

  - name: one-score-dominates
    why: The best score dwarfs the others, so the maximum must be taken over every block and the remainder.
    rules: [softmax_with_loss.forward]
    matrix:
      s: [{n: 37, c: 19}, {n: 19, c: 263}, {n: 9, c: 1500}]
    layer: {type: SoftmaxWithLoss}
    bottoms: [{shape: [$s.n, $s.c], normal: {std: 400}}, {shape: [$s.n], labels: {classes: $s.c}}]

  - name: called-again
    why: The layer was just called with other values, in the same shape or another, and must keep nothing of that call.
    rules: [softmax_with_loss.forward]
    matrix:
      e: [{n: 2, c: 5, h: 4, w: 6}, {n: 3, c: 5, h: 7, w: 9}, {n: 1, c: 5, h: 2, w: 3}, {n: 4, c: 5, h: 3, w: 4},
        {n: 2, c: 4, h: 5, w: 6}]
    layer: {type: SoftmaxWithLoss, loss_param: {ignore_label: 255}}
    after:
      - {shape: [$e.n, $e.c, $e.h, $e.w], uniform: {min: -3, max: 3}}
      - {shape: [$e.n, $e.h, $e.w], labels: {classes: $e.c, ignore: 255}}
    bottoms: [{shape: [2, 5, 4, 6], uniform: {min: -3, max: 3}}, {shape: [2, 4, 6], labels: {classes: 5, ignore: 255}}]

  - name: weighted
    why: The kernels for many positions or many classes must apply the loss weight too.
    rules: [softmax_with_loss.forward]
    matrix:
      s: [{n: 2, c: 19, h: 23, w: 29}, {n: 17, c: 1000, h: 1, w: 1}]
    layer: {type: SoftmaxWithLoss, loss_weight: 0.4}
    bottoms:
      - {shape: [$s.n, $s.c, $s.h, $s.w], uniform: {min: -4, max: 4}}
      - {shape: [$s.n, $s.h, $s.w], labels: {classes: $s.c}}
