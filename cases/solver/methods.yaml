cases:
  - name: plain
    why: Each update subtracts half of the diff.
    rules: [solver.forward]
    solver: {base_lr: 0.5, lr_policy: fixed}
    blobs: [[1, -2]]
    diffs: [[[1, 2], [-4, 1]]]
    expect: {tops: [[[0.5, -3], [2.5, -3.5]]]}

  - name: shapes
    why: Blobs of any shape are updated value by value.
    rules: [solver.forward]
    matrix: {rate: [0.1, 0.37]}
    solver: {type: SGD, base_lr: $rate, lr_policy: fixed}
    diffs: [{shape: [3, 4, 2, 3, 3], normal: {}}, {shape: [3, 4], normal: {}}, {shape: [3], normal: {}}]

  - name: pasted-prototxt
    why: The fields about nets, tests and snapshots change no update.
    rules: [solver.forward]
    solver: |
      net: "train_test.prototxt"
      test_iter: 100
      test_interval: 500
      base_lr: 0.25
      lr_policy: "fixed"
      display: 100
      max_iter: 10000
      snapshot: 5000
      snapshot_prefix: "lenet"
      solver_mode: GPU
    diffs: [{shape: [2, 3], normal: {}}]

  - name: momentum-sums
    why: A steady diff of 1 gives the steps 1, 1.5 and 1.75.
    rules: [solver.momentum]
    solver: {base_lr: 1, lr_policy: fixed, momentum: 0.5}
    blobs: [0]
    diffs: [[1, 1, 1]]
    expect: {tops: [[-1, -2.5, -4.25]]}

  - name: momentum
    why: Earlier diffs keep moving the blob.
    rules: [solver.momentum]
    matrix: {momentum: [0.9, 0.6, 0.99]}
    solver: {base_lr: 0.1, lr_policy: fixed, momentum: $momentum}
    diffs: [{shape: [6, 5], normal: {}}]

  - name: old-diffs-keep-their-rate
    why: After the rate drops, the history still moves the blob as fast as before.
    rules: [solver.rate-inside-momentum]
    solver: {base_lr: 1, lr_policy: step, stepsize: 1, gamma: 0.25, momentum: 0.5}
    blobs: [0]
    diffs: [[1, 0, 0]]
    expect: {tops: [[-1, -1.5, -1.75]]}

  - name: momentum-under-a-schedule
    why: Each diff enters the history with the rate of its own update.
    rules: [solver.rate-inside-momentum]
    matrix: {type: [SGD, Nesterov], policy: [step, exp, inv, multistep, poly, sigmoid]}
    solver: {type: $type, base_lr: 0.2, momentum: 0.9, lr_policy: $policy, gamma: 0.5, power: 0.75, stepsize: 2,
             stepvalue: [1, 4], max_iter: 8}
    diffs: [{shape: [6, 4], normal: {}}]

  - name: nesterov
    why: The step looks one update ahead. Without momentum it is plain SGD.
    rules: [solver.nesterov]
    matrix: {momentum: [0.9, 0.5, null]}
    solver: {type: Nesterov, base_lr: 0.1, lr_policy: fixed, momentum: $momentum}
    diffs: [{shape: [5, 6], normal: {}}]

  - name: ada-grad
    why: Where the diffs are as small as delta, its size and its place show.
    rules: [solver.ada-grad]
    matrix: {d: &deltas [{id: default, std: 1}, {id: tiny-diffs, std: 3.0e-8}, {id: large-delta, std: 0.3, delta: 0.1}]}
    solver: {type: AdaGrad, base_lr: 0.2, lr_policy: fixed, delta: $d.delta}
    diffs: [{shape: [5, 6], normal: {std: $d.std}}]

  - name: rms-prop
    why: The mean square starts at 0, so the first steps are far larger than the rate.
    rules: [solver.rms-prop]
    matrix: {d: *deltas, decay: [null, 0.8, 0]}
    solver: {type: RMSProp, base_lr: 0.05, lr_policy: fixed, delta: $d.delta, rms_decay: $decay}
    diffs: [{shape: [5, 6], normal: {std: $d.std}}]

  - name: ada-delta
    why: The first step is about sqrt(delta / (1 - momentum)) times the rate, so the blob starts at 0 to show it.
    rules: [solver.ada-delta]
    matrix: {delta: [null, 1.0e-6, 0.01], momentum: [0.95, 0.7, null], rate: [1, 0.3]}
    solver: {type: AdaDelta, base_lr: $rate, lr_policy: fixed, delta: $delta, momentum: $momentum}
    blobs: [{shape: [6], fill: 0}]
    diffs: [{shape: [5, 6], normal: {std: 0.3}}]

  - name: adam
    why: The diffs dwarf delta, so only the moments and their correction show.
    rules: [solver.adam]
    matrix: {momentum: [0.9, 0.6, null], momentum2: [null, 0.9]}
    solver: {type: Adam, base_lr: 0.1, lr_policy: fixed, momentum: $momentum, momentum2: $momentum2}
    diffs: [{shape: [6, 5], normal: {std: 100}}]

  - name: adam-with-small-diffs
    why: The uncorrected root starts 32 times smaller than the diff, so delta weighs that much more.
    rules: [solver.adam-delta]
    matrix: {d: [{id: default, std: 1.0e-6}, {id: tiny-diffs, std: 1.0e-7}, {id: large-delta, std: 0.3, delta: 0.01}]}
    solver: {type: Adam, base_lr: 0.2, lr_policy: fixed, momentum: 0.9, delta: $d.delta}
    diffs: [{shape: [5, 6], normal: {std: $d.std}}]

  - name: diffs-of-zero
    why: A value without a diff stays or coasts, and never becomes NaN.
    rules: [solver.forward]
    matrix:
      m: &methods
        - {id: SGD, momentum: 0.9}
        - {id: Nesterov, momentum: 0.9}
        - {id: AdaGrad}
        - {id: RMSProp}
        - {id: AdaDelta, momentum: 0.95, delta: 0.001}
        - {id: Adam, momentum: 0.9}
    solver: {type: $m.id, base_lr: 0.1, lr_policy: fixed, momentum: $m.momentum, delta: $m.delta}
    blobs: [[0.1, -0.2, 0]]
    diffs: [[[0, 1, 0], [0, 0, -2], [0, 0, 0]]]

  - name: old-type
    why: Solvers from before 2016 name their type in this field.
    rules: [solver.old-type]
    matrix:
      m:
        - {id: SGD, momentum: 0.9}
        - {id: NESTEROV, momentum: 0.9}
        - {id: ADAGRAD}
        - {id: RMSPROP}
        - {id: ADADELTA, momentum: 0.95, delta: 0.01}
        - {id: ADAM, momentum: 0.9}
    solver: {solver_type: $m.id, base_lr: 0.1, lr_policy: fixed, momentum: $m.momentum, delta: $m.delta}
    diffs: [{shape: [3, 4], normal: {std: 3}}]

  - name: everything
    why: Each solver with a schedule, decay, multipliers, iter_size and clipping, over many updates.
    rules: [solver.forward]
    matrix: {m: *methods}
    solver: {type: $m.id, momentum: $m.momentum, delta: $m.delta, base_lr: 0.02, lr_policy: inv, gamma: 0.05, power: 0.75,
             weight_decay: 0.01, iter_size: 2, clip_gradients: 3.5}
    param: [{}, {lr_mult: 2, decay_mult: 0}]
    diffs: [{shape: [40, 3, 3], normal: {}}, {shape: [40, 3], normal: {}}]

  - name: large-blobs
    why: The blobs outgrow vectors and blocks, and the norm sums many values.
    rules: [solver.forward]
    matrix: {m: *methods}
    solver: {type: $m.id, momentum: $m.momentum, delta: $m.delta, base_lr: 0.1, lr_policy: fixed, clip_gradients: 100}
    diffs: [{shape: [2, 67, 301], normal: {}}, {shape: [2, 67], normal: {}}]

  - name: adam-forgets-its-divisor
    why: The diffs nearly cancel in the first moment, which a diff of 0 then divides by delta alone.
    rules: [solver.adam-delta]
    solver: {type: Adam, base_lr: 0.5, lr_policy: fixed, momentum: 0.9, momentum2: 0}
    blobs: [[-2]]
    diffs: [[[1], [-2], [1], [0]]]
