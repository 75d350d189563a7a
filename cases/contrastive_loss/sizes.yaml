cases:
  - name: sizes
    why: Pairs and features each fill vectors and blocks, or leave a remainder. Most pairs lie inside the margin.
    rules: [contrastive_loss.forward]
    matrix:
      s: [{n: 8, c: 8, margin: 2.7}, {n: 7, c: 16, margin: 3.8}, {n: 9, c: 19, margin: 4.1}, {n: 6, c: 70, margin: 7.9},
        {n: 6, c: 263, margin: 15.2}, {n: 5, c: 1031, margin: 30.1}, {n: 37, c: 5, margin: 2.1},
        {n: 263, c: 2, margin: 1.3}, {n: 1100, c: 3, margin: 1.6}, {n: 67, c: 1031, margin: 30.1}]
    layer: {type: ContrastiveLoss, contrastive_loss_param: {margin: $s.margin}}
    bottoms:
      - {shape: [$s.n, $s.c], uniform: {min: -1, max: 1}}
      - {shape: [$s.n, $s.c], uniform: {min: -1, max: 1}}
      - {shape: [$s.n], choice: [0, 1]}

  - name: legacy-sizes
    why: The older formula has a loop of its own.
    rules: [contrastive_loss.forward]
    matrix:
      s: [{n: 8, c: 16, margin: 12}, {n: 37, c: 19, margin: 14}, {n: 6, c: 263, margin: 190},
        {n: 263, c: 2, margin: 1.5}]
    layer: {type: ContrastiveLoss, contrastive_loss_param: {margin: $s.margin, legacy_version: true}}
    bottoms:
      - {shape: [$s.n, $s.c], uniform: {min: -1, max: 1}}
      - {shape: [$s.n, $s.c], uniform: {min: -1, max: 1}}
      - {shape: [$s.n], choice: [0, 1]}

  - name: called-again
    why: The layer was just called with other values, in the same shape or another, and must keep nothing of that call.
    rules: [contrastive_loss.forward]
    matrix:
      e: [{n: 6, c: 8}, {n: 11, c: 9}, {n: 2, c: 3}, {n: 8, c: 6}]
    layer: {type: ContrastiveLoss, contrastive_loss_param: {margin: 3}}
    after:
      - {shape: [$e.n, $e.c], uniform: {min: -1, max: 1}}
      - {shape: [$e.n, $e.c], uniform: {min: -1, max: 1}}
      - {shape: [$e.n], choice: [0, 1]}
    bottoms:
      - {shape: [6, 8], uniform: {min: -1, max: 1}}
      - {shape: [6, 8], uniform: {min: -1, max: 1}}
      - [0, 1, 0, 0, 1, 0]
