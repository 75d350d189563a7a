rules:
  - id: rnn.forward
    level: core
    says: The state is h = tanh(Wx * x + b + Wh * previous h), and the top is a second layer, tanh(Wo * h + bo).
    fix: Add the output layer, which a stock RNN lacks. The blobs are Wx, b, Wh, Wo and bo.
    source: src/caffe/layers/rnn_layer.cpp
  - id: rnn.backward
    level: core
    check: backward
    says: x, a static input and every blob get gradients, summed over all steps and streams.
    fix: Propagate back through the whole sequence, with no clipping, averaging or truncation.
    source: src/caffe/layers/rnn_layer.cpp
  - id: rnn.recurrence
    level: core
    says: Axis 0 is time and axis 1 the stream, and each step adds the previous h times the transposed hidden weight.
    fix: Walk along axis 0. The hidden weight has one row per output and no bias of its own.
    source: src/caffe/layers/rnn_layer.cpp
  - id: rnn.reset
    level: core
    says: Where cont is 0, that stream starts a new sequence from a zero state.
    fix: Multiply the previous h by cont[t] at every step, stream by stream. A stock operator ignores cont.
    source: src/caffe/layers/rnn_layer.cpp
  - id: rnn.zero-start
    level: core
    says: Unless it is exposed, the state of a new layer is zero, even where the first cont is 1.
    fix: >-
      Start each call from zeros. Caffe carries the state from one batch to the next, but a case is one call on a new
      layer.
    source: src/caffe/layers/recurrent_layer.cpp
  - id: rnn.cont-multiplies
    level: edge
    says: cont is a factor and not a flag, so 0.5 halves the previous h.
    fix: Multiply by cont; do not cast it to a boolean.
    source: src/caffe/layers/rnn_layer.cpp
  - id: rnn.flattened
    level: core
    says: All axes of x after the first two are flattened into its features.
    fix: Reshape x to (T, N, -1).
    source: src/caffe/layers/rnn_layer.cpp
  - id: rnn.static-input
    level: core
    says: An optional third bottom, (N, ...), enters every step through a weight of its own, which is the third blob.
    fix: >-
      Flatten it, multiply it by that weight without a bias, and add the result at every step. The hidden weight is then
      the fourth blob.
    source: src/caffe/layers/rnn_layer.cpp
  - id: rnn.exposed-state
    level: core
    says: With expose_hidden, the last bottom is the initial h, and the last top the final h, each (1, N, H).
    fix: >-
      Return the state itself, not the output. Take it after any static input, and apply the first cont to the given
      state.
    source: src/caffe/layers/recurrent_layer.cpp
  - id: rnn.state-gradient
    level: core
    check: backward
    says: No gradient crosses an exposed state, so the diff of a final state is ignored.
    fix: Detach the initial and the final states.
    source: src/caffe/layers/recurrent_layer.cpp
  - id: rnn.non-finite
    level: edge
    says: NaN stays in its stream, and an infinite input saturates.
    fix: Keep the streams apart, and use activations that do not overflow.
    source: src/caffe/layers/rnn_layer.cpp
  - id: rnn.input-shapes
    level: edge
    says: >-
      x needs three or more axes, cont the shape (T, N), a static input (N, ...) with features, and a state (1, N, H).
    fix: Check these shapes and raise; do not broadcast.
    source: src/caffe/layers/recurrent_layer.cpp
  - id: rnn.num-output
    level: edge
    says: num_output must be positive.
    fix: Raise when it is absent or 0.
    source: src/caffe/layers/rnn_layer.cpp
