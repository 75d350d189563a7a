# With a diff of -1 and no momentum, the blob is the running sum of the rates.
cases:
  - name: first-rate-is-base-lr
    why: The rates are 1, 0.5 and 0.25.
    rules: [solver.schedule]
    solver: {base_lr: 1, lr_policy: exp, gamma: 0.5}
    blobs: [0]
    diffs: [[-1, -1, -1]]
    expect: {tops: [[1, 1.5, 1.75]]}

  - name: schedule-of-each-solver
    why: The adaptive solvers follow the schedule too.
    rules: [solver.schedule]
    matrix: {type: [AdaGrad, RMSProp, AdaDelta, Adam]}
    solver: {type: $type, base_lr: 0.3, lr_policy: step, stepsize: 2, gamma: 0.3}
    blobs: [{shape: [3], fill: 0}]
    diffs: [{shape: [5, 3], normal: {std: 10}}]

  - name: step
    why: The rate drops after every stepsize updates.
    rules: [solver.step]
    matrix: {stepsize: [3, 1, 5], gamma: [0.5, 0.1]}
    solver: {base_lr: 0.3, lr_policy: step, stepsize: $stepsize, gamma: $gamma}
    blobs: [0]
    diffs: &steady [{shape: [11], fill: -1}]

  - name: exp
    why: The rate is multiplied by gamma after every update.
    rules: [solver.exp]
    matrix: {gamma: [0.7, 0.99, 1.1, null]}
    solver: {base_lr: 0.3, lr_policy: exp, gamma: $gamma}
    blobs: [0]
    diffs: *steady

  - name: inv
    why: The rate falls as a power of the iteration.
    rules: [solver.inv]
    matrix: {gamma: [0.3, 0.01], power: [0.75, 2, null]}
    solver: {base_lr: 0.3, lr_policy: inv, gamma: $gamma, power: $power}
    blobs: [0]
    diffs: *steady

  - name: multistep
    why: The update whose iteration is a stepvalue already has the lower rate.
    rules: [solver.multistep]
    matrix: {values: [[2], [1, 2, 7], [0, 4], [3, 100], null]}
    solver: {base_lr: 0.3, lr_policy: multistep, gamma: 0.4, stepvalue: $values}
    blobs: [0]
    diffs: *steady

  - name: stepvalues-out-of-order
    why: A stepvalue waits for the one before it.
    rules: [solver.multistep-order]
    matrix: {values: [[2, 2], [5, 1], [-3, -2, 4], [100, 1]]}
    solver: {base_lr: 0.3, lr_policy: multistep, gamma: 0.4, stepvalue: $values}
    blobs: [0]
    diffs: *steady

  - name: poly
    why: The rate would be 0 at max_iter, which no update reaches.
    rules: [solver.poly]
    matrix: {last: [11, 30], power: [1, 0.5, 2, null]}
    solver: {base_lr: 0.3, lr_policy: poly, max_iter: $last, power: $power}
    blobs: [0]
    diffs: *steady

  - name: sigmoid
    why: The rate rises, and is half of base_lr at stepsize.
    rules: [solver.sigmoid]
    matrix: {gamma: [0.8, 0.1, 3], stepsize: [4, 1]}
    solver: {base_lr: 0.3, lr_policy: sigmoid, gamma: $gamma, stepsize: $stepsize}
    blobs: [0]
    diffs: *steady

  - name: refused-by-master
    why: A falling sigmoid needs a negative gamma, which only 1.0 accepts.
    rules: [solver.master-ranges]
    matrix:
      s:
        - {id: falling-sigmoid, policy: sigmoid, gamma: -0.8, stepsize: 4}
        - {id: no-stepsize, policy: sigmoid, gamma: 0.5}
        - {id: negative-stepsize, policy: step, gamma: 0.8, stepsize: -3}
        - {id: alternating, policy: exp, gamma: -0.5}
    solver: {base_lr: 0.3, lr_policy: $s.policy, gamma: $s.gamma, stepsize: $s.stepsize}
    blobs: [0]
    diffs: *steady
