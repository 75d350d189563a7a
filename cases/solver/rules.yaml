rules:
  - id: solver.forward
    level: core
    says: Plain SGD subtracts base_lr times the diff from each blob.
    fix: Subtract the step once for each update, and give the blobs as they are after it.
    source: src/caffe/solvers/sgd_solver.cpp
  - id: solver.momentum
    level: core
    says: The step is momentum times the last step plus the rate times the diff, from a history of zeros.
    fix: Do not dampen the diff or multiply it by 1 - momentum.
    source: src/caffe/solvers/sgd_solver.cpp
  - id: solver.rate-inside-momentum
    level: core
    says: The history of SGD and Nesterov holds rate times diff, so a new rate applies only to the diffs from then on.
    fix: Keep h = momentum * h + rate * diff. With torch.optim.SGD, multiply the momentum buffer by old rate / new rate when the rate changes.
    source: src/caffe/solvers/sgd_solver.cpp
  - id: solver.nesterov
    level: core
    says: Nesterov updates the history as SGD does, and steps by (1 + momentum) times the new history less momentum times the old.
    fix: Step by momentum * h + rate * diff, with the new h.
    source: src/caffe/solvers/nesterov_solver.cpp
  - id: solver.ada-grad
    level: core
    says: AdaGrad steps by rate * diff / (sqrt(s) + delta), where s sums the squared diffs from 0 and delta defaults to 1e-8.
    fix: Add delta outside the root, and start the sum at 0.
    source: src/caffe/solvers/adagrad_solver.cpp
  - id: solver.rms-prop
    level: core
    says: RMSProp steps as AdaGrad does, with s = rms_decay * s + (1 - rms_decay) * diff^2 from 0. rms_decay defaults to 0.99.
    fix: Add delta outside the root, start at 0, and apply no bias correction.
    source: src/caffe/solvers/rmsprop_solver.cpp
  - id: solver.ada-delta
    level: core
    says: AdaDelta takes its rho from momentum and adds delta under both roots. The rate multiplies the step after that has entered the history.
    fix: Pass momentum as rho and delta as eps, and keep the rate.
    source: src/caffe/solvers/adadelta_solver.cpp
  - id: solver.adam
    level: core
    says: Adam takes beta1 from momentum, which defaults to 0, and beta2 from momentum2. Its rate is multiplied by sqrt(1 - beta2^t) / (1 - beta1^t), with t from 1.
    fix: Read both betas from the solver, and count the first update as t = 1.
    source: src/caffe/solvers/adam_solver.cpp
  - id: solver.adam-delta
    level: core
    says: Adam adds delta to the root of the second moment before any bias correction.
    fix: Divide by sqrt(v) + delta. With torch.optim.Adam, set eps to delta / sqrt(1 - beta2^t) before each step.
    source: src/caffe/solvers/adam_solver.cpp
  - id: solver.old-type
    level: core
    says: The old enum solver_type chooses the solver in place of type.
    fix: Map SGD, NESTEROV, ADAGRAD, RMSPROP, ADADELTA and ADAM to their types.
    source: src/caffe/util/upgrade_proto.cpp
  - id: solver.schedule
    level: core
    says: The rate is worked out before each update, from the number of updates made so far.
    fix: Use iteration 0 for the first update, and advance the schedule after every update, not every epoch.
    source: src/caffe/solvers/sgd_solver.cpp
  - id: solver.step
    level: core
    says: The lr_policy step gives base_lr * gamma^floor(iteration / stepsize).
    fix: Round the exponent down.
    source: src/caffe/solvers/sgd_solver.cpp
  - id: solver.exp
    level: core
    says: The lr_policy exp gives base_lr * gamma^iteration.
    fix: Raise gamma itself, not e, to the iteration.
    source: src/caffe/solvers/sgd_solver.cpp
  - id: solver.inv
    level: core
    says: The lr_policy inv gives base_lr * (1 + gamma * iteration)^-power.
    fix: Apply power, which defaults to 0.
    source: src/caffe/solvers/sgd_solver.cpp
  - id: solver.multistep
    level: core
    says: The lr_policy multistep multiplies the rate by gamma at each stepvalue, from that very iteration on.
    fix: Drop the rate where iteration >= stepvalue.
    source: src/caffe/solvers/sgd_solver.cpp
  - id: solver.multistep-order
    level: edge
    says: The stepvalues are taken in the given order and at most one an iteration, so a repeated or unsorted one comes late.
    fix: Compare the iteration only with the next stepvalue, once an update.
    source: src/caffe/solvers/sgd_solver.cpp
  - id: solver.poly
    level: core
    says: The lr_policy poly gives base_lr * (1 - iteration / max_iter)^power.
    fix: Divide by max_iter itself, so that the last update still has a rate.
    source: src/caffe/solvers/sgd_solver.cpp
  - id: solver.sigmoid
    level: core
    says: The lr_policy sigmoid gives base_lr / (1 + exp(-gamma * (iteration - stepsize))), which rises if gamma is positive.
    fix: Keep the sign of gamma, and apply the formula from iteration 0.
    source: src/caffe/solvers/sgd_solver.cpp
  - id: solver.master-ranges
    level: edge
    says: Caffe 1.0 takes a negative gamma, and a stepsize below 1, as they come. Master rejects them.
    fix: Compute them as 1.0 does, rounding iteration / stepsize towards zero.
    source: src/caffe/solvers/sgd_solver.cpp
  - id: solver.weight-decay
    level: core
    says: weight_decay times the blob is added to the diff of every blob, biases included, before the history sees it.
    fix: Add the decay to the diff. Do not take it off the blob as AdamW does, and do not double it.
    source: src/caffe/solvers/sgd_solver.cpp
  - id: solver.l1
    level: core
    says: With regularization_type L1 the decay is weight_decay times the sign of the blob, which is 0 at 0.
    fix: Add weight_decay * decay_mult * sign(blob) to the diff.
    source: src/caffe/solvers/sgd_solver.cpp
  - id: solver.unread-regularization
    level: edge
    says: regularization_type is not read unless some blob decays.
    fix: Check it only where the decay is not 0.
    source: src/caffe/solvers/sgd_solver.cpp
  - id: solver.lr-mult
    level: core
    says: A blob's rate is the solver's times its lr_mult, which defaults to 1. That scales its decay too, and 0 freezes it.
    fix: Give each blob its own rate; do not scale its diff instead.
    source: src/caffe/solvers/sgd_solver.cpp
  - id: solver.decay-mult
    level: core
    says: A blob's decay is weight_decay times its decay_mult, which defaults to 1.
    fix: Give each blob its own decay.
    source: src/caffe/solvers/sgd_solver.cpp
  - id: solver.iter-size
    level: core
    says: The diffs are sums over iter_size batches. The solver divides them by iter_size, and then adds the decay.
    fix: Divide once, leave the decay whole, and count one iteration for each update.
    source: src/caffe/solvers/sgd_solver.cpp
  - id: solver.clip
    level: core
    says: If the norm of all blobs' diffs together exceeds clip_gradients, all are scaled down to that norm.
    fix: Take one Euclidean norm over all blobs, and leave smaller diffs alone.
    source: src/caffe/solvers/sgd_solver.cpp
  - id: solver.clip-order
    level: core
    says: Clipping comes first, so it sees the sum over iter_size batches and no decay.
    fix: Clip before dividing and decaying. If the loss is divided by iter_size, clip to clip_gradients / iter_size.
    source: src/caffe/solvers/sgd_solver.cpp
  - id: solver.clip-zero
    level: edge
    says: Only a negative clip_gradients turns clipping off. One of 0 scales every diff to 0.
    fix: Test for clip_gradients >= 0.
    source: src/caffe/solvers/sgd_solver.cpp
  - id: solver.clip-small-norm
    level: edge
    says: The diffs are multiplied by exactly clip_gradients / norm, however small the norm.
    fix: Add no epsilon to the norm.
    source: src/caffe/solvers/sgd_solver.cpp
  - id: solver.clip-frozen
    level: edge
    says: A diff counts towards the norm even if its blob has an lr_mult of 0. In a net, most layers leave such a diff at 0.
    fix: Take the norm over every diff that you are given.
    source: src/caffe/solvers/sgd_solver.cpp
  - id: solver.known-names
    level: edge
    says: An unknown type, lr_policy or regularization_type is rejected. Case matters, and lr_policy has no default.
    fix: Raise instead of falling back on SGD, a fixed rate or L2.
    source: src/caffe/solvers/sgd_solver.cpp
  - id: solver.one-type
    level: edge
    says: A solver with both type and solver_type is rejected.
    fix: Raise if both are present, even if they agree.
    source: src/caffe/util/upgrade_proto.cpp
  - id: solver.no-momentum
    level: edge
    says: AdaGrad and RMSProp reject a momentum other than 0.
    fix: Raise for it.
    source: include/caffe/sgd_solvers.hpp
  - id: solver.ranges
    level: edge
    says: RMSProp rejects an rms_decay outside [0, 1), and every solver an average_loss below 1.
    fix: Raise for these.
    source: include/caffe/sgd_solvers.hpp
