cases:
  - name: unknown-names
    why: Caffe knows none of these, and has no default policy.
    rules: [solver.known-names]
    matrix:
      s:
        - {id: type, type: AdamW, policy: fixed}
        - {id: lower-case, type: adam, policy: fixed}
        - {id: policy, policy: cosine}
        - {id: no-policy}
        - {id: regularization, policy: fixed, norm: l2}
    solver: {type: $s.type, base_lr: 0.1, lr_policy: $s.policy, weight_decay: 0.1, regularization_type: $s.norm}
    blobs: [[1, 2]]
    diffs: [[[1, 1]]]
    expect: rejected

  - name: both-types
    why: The old field cannot be upgraded beside the new one.
    rules: [solver.one-type]
    solver: {type: SGD, solver_type: SGD, base_lr: 0.1, lr_policy: fixed}
    blobs: [[1, 2]]
    diffs: [[[1, 1]]]
    expect: rejected

  - name: momentum-without-a-use
    why: These two solvers have none.
    rules: [solver.no-momentum]
    matrix: {type: [AdaGrad, RMSProp]}
    solver: {type: $type, base_lr: 0.1, lr_policy: fixed, momentum: 0.9}
    blobs: [[1, 2]]
    diffs: [[[1, 1]]]
    expect: rejected

  - name: out-of-range
    why: The solver checks these when it is made.
    rules: [solver.ranges]
    matrix: {s: [{id: one, decay: 1}, {id: negative, decay: -0.1}, {id: average-loss, losses: 0}]}
    solver: {type: RMSProp, base_lr: 0.1, lr_policy: fixed, rms_decay: $s.decay, average_loss: $s.losses}
    blobs: [[1, 2]]
    diffs: [[[1, 1]]]
    expect: rejected
