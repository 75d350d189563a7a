cases:
  - name: sizes
    why: The classes fill vectors and blocks or leave a remainder, in rows and across planes.
    rules: [infogain_loss.forward]
    matrix:
      s: [{n: 3, c: 8, h: 1, w: 1}, {n: 5, c: 16, h: 1, w: 1}, {n: 5, c: 19, h: 1, w: 1}, {n: 3, c: 70, h: 1, w: 1},
        {n: 19, c: 263, h: 1, w: 1}, {n: 37, c: 5, h: 1, w: 1}, {n: 1100, c: 3, h: 1, w: 1}, {n: 2, c: 4, h: 5, w: 7},
        {n: 2, c: 21, h: 9, w: 15}, {n: 2, c: 2, h: 17, w: 31}]
    layer: {type: InfogainLoss}
    bottoms:
      - {shape: [$s.n, $s.c, $s.h, $s.w], uniform: {min: -1.5, max: 1.5}}
      - {shape: [$s.n, $s.h, $s.w], labels: {classes: $s.c}}
      - {shape: [$s.c, $s.c], uniform: {min: 0, max: 1}}

  - name: ignored-labels
    why: Ignored labels fall in every block of positions, and the divisor counts all blocks.
    rules: [infogain_loss.forward]
    matrix:
      p: [{normalization: VALID}, {normalization: FULL}]
      s: [{n: 2, c: 19, h: 5, w: 7}, {n: 3, c: 3, h: 37, w: 41}]
    layer: {type: InfogainLoss, loss_param: {normalization: $p.normalization, ignore_label: 255}}
    bottoms:
      - {shape: [$s.n, $s.c, $s.h, $s.w], uniform: {min: -2, max: 2}}
      - {shape: [$s.n, $s.h, $s.w], labels: {classes: $s.c, ignore: 255}}
      - {shape: [$s.c, $s.c], uniform: {min: 0, max: 1}}

  - name: past-16-bits
    why: Offsets and counts no longer fit in 16 bits.
    rules: [infogain_loss.forward]
    layer: {type: InfogainLoss}
    bottoms:
      - {shape: [1, 2, 257, 259], uniform: {min: -2, max: 2}}
      - {shape: [1, 257, 259], labels: {classes: 2}}
      - {shape: [2, 2], uniform: {min: 0, max: 1}}

  - name: called-again
    why: The layer was just called with other values, in the same shape or another, and must keep nothing of that call.
    rules: [infogain_loss.forward]
    matrix:
      e: [{n: 2, c: 5, h: 4, w: 6}, {n: 3, c: 5, h: 7, w: 9}, {n: 1, c: 5, h: 2, w: 3}, {n: 4, c: 5, h: 3, w: 4},
        {n: 2, c: 4, h: 5, w: 6}]
    layer: {type: InfogainLoss, loss_param: {ignore_label: 255}}
    after:
      - {shape: [$e.n, $e.c, $e.h, $e.w], uniform: {min: -3, max: 3}}
      - {shape: [$e.n, $e.h, $e.w], labels: {classes: $e.c, ignore: 255}}
      - {shape: [$e.c, $e.c], uniform: {min: 0, max: 1}}
    bottoms:
      - {shape: [2, 5, 4, 6], uniform: {min: -3, max: 3}}
      - {shape: [2, 4, 6], labels: {classes: 5, ignore: 255}}
      - {shape: [5, 5], uniform: {min: 0, max: 1}}
