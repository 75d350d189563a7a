cases:
  - name: decay-alone
    why: Without a diff, the blob shrinks by the rate times weight_decay.
    rules: [solver.weight-decay]
    solver: {base_lr: 0.5, lr_policy: fixed, weight_decay: 0.5}
    blobs: [[4, -8]]
    diffs: [{shape: [2, 2], fill: 0}]
    expect: {tops: [[[3, -6], [2.25, -4.5]]]}

  - name: decay-enters-the-history
    why: The decay is part of the diff, for the bias too.
    rules: [solver.weight-decay]
    matrix:
      m: &methods
        - {id: SGD, momentum: 0.9}
        - {id: Nesterov, momentum: 0.9}
        - {id: AdaGrad}
        - {id: RMSProp, rms_decay: 0.9}
        - {id: AdaDelta, momentum: 0.95, delta: 0.01}
        - {id: Adam, momentum: 0.9, momentum2: 0.9}
    solver: {type: $m.id, momentum: $m.momentum, momentum2: $m.momentum2, rms_decay: $m.rms_decay, delta: $m.delta,
             base_lr: 0.1, lr_policy: fixed, weight_decay: 0.2}
    diffs: &weights-and-bias [{shape: [4, 2, 3], normal: {}}, {shape: [4, 2], normal: {}}]

  - name: l1
    why: Each value moves towards 0 by the same amount, and 0 stays.
    rules: [solver.l1]
    matrix: {momentum: [null, 0.9], decay: [0.3, 0.05]}
    solver: {base_lr: 0.2, lr_policy: fixed, momentum: $momentum, weight_decay: $decay, regularization_type: L1}
    blobs: [[1.5, -0.7, 0, 0.025, 0]]
    diffs: [[[0.3, 0.2, 0, 0, 0.7], [-0.4, 0.9, 0, 0, 0.1], [0.1, 0.6, 0, 0, -0.2]]]

  - name: l1-in-each-solver
    why: The signs go through the history, times decay_mult.
    rules: [solver.l1]
    matrix: {m: *methods}
    solver: {type: $m.id, momentum: $m.momentum, momentum2: $m.momentum2, rms_decay: $m.rms_decay, delta: $m.delta,
             base_lr: 0.1, lr_policy: fixed, weight_decay: 0.2, regularization_type: L1}
    param: [{}, {decay_mult: 2}]
    diffs: *weights-and-bias

  - name: regularization-is-not-read
    why: No blob decays, so the unknown name does no harm.
    rules: [solver.unread-regularization]
    matrix: {s: [{id: no-decay}, {id: no-multiplier, decay: 0.1, mult: 0}]}
    solver: {base_lr: 0.5, lr_policy: fixed, regularization_type: none, weight_decay: $s.decay}
    param: [{decay_mult: $s.mult}]
    diffs: [{shape: [2, 3], normal: {}}]

  - name: lr-mult
    why: The second blob learns twice as fast, or more slowly, or not at all.
    rules: [solver.lr-mult]
    matrix: {mult: [2, 0.1, 0]}
    solver: {base_lr: 0.2, lr_policy: fixed}
    param: [{}, {lr_mult: $mult}]
    diffs: *weights-and-bias

  - name: lr-mult-scales-the-step
    why: The multiplier reaches the decay, and is not lost where a solver divides by the size of the diffs.
    rules: [solver.lr-mult]
    matrix: {m: *methods}
    solver: {type: $m.id, momentum: $m.momentum, momentum2: $m.momentum2, rms_decay: $m.rms_decay, delta: $m.delta,
             base_lr: 0.1, lr_policy: fixed, weight_decay: 0.2}
    param: [{lr_mult: 0}, {lr_mult: 2}]
    diffs: [{shape: [4, 2, 3], normal: {}}, {shape: [4, 5], normal: {}}]

  - name: decay-mult
    why: The bias decays less, more or not at all. A blob without a param entry has the multiplier 1.
    rules: [solver.decay-mult]
    matrix: {mult: [0, 0.5, 3]}
    solver: {base_lr: 0.2, lr_policy: fixed, weight_decay: 0.3}
    param: [{decay_mult: $mult}]
    diffs: [{shape: [3, 4], normal: {}}, {shape: [3, 2, 3], normal: {}}]

  - name: iter-size
    why: The summed diff is averaged, and the decay is not.
    rules: [solver.iter-size]
    matrix: {size: [2, 3], decay: [null, 0.3]}
    solver: {base_lr: 0.2, lr_policy: fixed, iter_size: $size, weight_decay: $decay}
    diffs: [{shape: [3, 5], normal: {}}]

  - name: iter-size-under-a-schedule
    why: An iteration is one update, however many batches it has.
    rules: [solver.iter-size]
    matrix: {size: [2, 4]}
    solver: {base_lr: 0.5, lr_policy: exp, gamma: 0.8, iter_size: $size}
    diffs: [{shape: [4, 3], normal: {}}]

  - name: one-norm-for-all-blobs
    why: The norm 5 is halved, and the norm 1 is left alone.
    rules: [solver.clip]
    solver: {base_lr: 1, lr_policy: fixed, clip_gradients: 2.5}
    blobs: [0, 0]
    diffs: [[3, 0], [-4, 1]]
    expect: {tops: [[-1.5, -1.5], [2, 1]]}

  - name: clip
    why: All, some or none of the updates are clipped.
    rules: [solver.clip]
    matrix: {limit: [0.8, 2.7, 35]}
    solver: {base_lr: 0.3, lr_policy: fixed, clip_gradients: $limit}
    diffs: *weights-and-bias

  - name: clip-comes-first
    why: The norm is that of the sum over the batches, without the decay.
    rules: [solver.clip-order]
    matrix: {s: [{id: batches, size: 3}, {id: decay, decay: 0.5}, {id: both, size: 2, decay: 0.3}], limit: [0.8, 1.5]}
    solver: {base_lr: 0.3, lr_policy: fixed, clip_gradients: $limit, iter_size: $s.size, weight_decay: $s.decay}
    diffs: *weights-and-bias

  - name: clip-to-zero
    why: Nothing is learned.
    rules: [solver.clip-zero]
    solver: {base_lr: 0.3, lr_policy: fixed, clip_gradients: 0}
    diffs: [[[1, -2, 0.3, 0.7], [0, 0, 0, 0], [0.1, 0.9, -0.6, 0.2]]]

  - name: clip-a-small-norm
    why: An epsilon in the norm would be a thousandth of it.
    rules: [solver.clip-small-norm]
    solver: {base_lr: 100, lr_policy: fixed, clip_gradients: 0.0005}
    blobs: [{shape: [4], fill: 0}]
    diffs: [{shape: [3, 4], normal: {std: 0.001}}]

  - name: frozen-diffs-count
    why: The frozen blob's diff makes the other's step smaller.
    rules: [solver.clip-frozen]
    solver: {base_lr: 0.3, lr_policy: fixed, clip_gradients: 1}
    param: [{lr_mult: 0}]
    diffs: *weights-and-bias

  - name: back-at-zero
    why: >-
      Two steps cancel up to rounding, and RMSProp makes a whole step of the decay of what is left. Those values have no
      answer from then on, and the others keep theirs.
    rules: [solver.weight-decay]
    solver: {type: RMSProp, rms_decay: 0, base_lr: 0.03, lr_policy: fixed, weight_decay: 0.02}
    blobs: [[0, 0, 0, 0, 0.5]]
    diffs: [[[1, 2, 3, -1, 1], [-2, -1, -2, 3, 2], [0, 0, 0, 0, -1], [0, 0, 0, 0, 0], [0, 0, 0, 0, 0], [0, 0, 0, 0, 0]]]
