rules:
  - id: lstm.forward
    level: core
    says: >-
      The rows of each blob are the input, forget, output and candidate gates, with one bias and no peepholes, and the
      top is every step's h.
    fix: >-
      Reorder the rows: PyTorch has i, f, g, o and ONNX i, o, f, g. Set a second bias and any forget bias to 0.
    source: src/caffe/layers/lstm_layer.cpp
  - id: lstm.backward
    level: core
    check: backward
    says: x, a static input and every blob get gradients, summed over all steps and streams.
    fix: Propagate back through the whole sequence, with no clipping, averaging or truncation.
    source: src/caffe/layers/lstm_layer.cpp
  - id: lstm.recurrence
    level: core
    says: Axis 0 is time and axis 1 the stream, and each step adds the previous h times the transposed hidden weight.
    fix: Walk along axis 0. The hidden weight has one row per output and no bias of its own.
    source: src/caffe/layers/lstm_layer.cpp
  - id: lstm.reset
    level: core
    says: Where cont is 0, that stream starts a new sequence from a zero state.
    fix: Multiply the previous h and cell by cont[t] at every step, stream by stream. A stock operator ignores cont.
    source: src/caffe/layers/lstm_layer.cpp
  - id: lstm.zero-start
    level: core
    says: Unless it is exposed, the state of a new layer is zero, even where the first cont is 1.
    fix: >-
      Start each call from zeros. Caffe carries the state from one batch to the next, but a case is one call on a new
      layer.
    source: src/caffe/layers/recurrent_layer.cpp
  - id: lstm.cont-multiplies
    level: edge
    says: cont is a factor and not a flag, so 0.5 halves the previous h and the forget gate.
    fix: Multiply by cont; do not cast it to a boolean.
    source: src/caffe/layers/lstm_layer.cpp
  - id: lstm.flattened
    level: core
    says: All axes of x after the first two are flattened into its features.
    fix: Reshape x to (T, N, -1).
    source: src/caffe/layers/lstm_layer.cpp
  - id: lstm.static-input
    level: core
    says: An optional third bottom, (N, ...), enters every step through a weight of its own, which is the third blob.
    fix: >-
      Flatten it, multiply it by that weight without a bias, and add the result at every step. The hidden weight is then
      the fourth blob.
    source: src/caffe/layers/lstm_layer.cpp
  - id: lstm.exposed-state
    level: core
    says: >-
      With expose_hidden, the last bottoms are the initial h and c, and the last tops the final ones, each (1, N, H).
    fix: Keep the order h, c, after any static input, and apply the first cont to the given state.
    source: src/caffe/layers/recurrent_layer.cpp
  - id: lstm.state-gradient
    level: core
    check: backward
    says: No gradient crosses an exposed state, so the diff of a final state is ignored.
    fix: Detach the initial and the final states.
    source: src/caffe/layers/recurrent_layer.cpp
  - id: lstm.non-finite
    level: edge
    says: NaN stays in the cell of its stream, even past a cont of 0, and an infinite input saturates.
    fix: Reset the cell by multiplying it by 0, and use activations that do not overflow.
    source: src/caffe/layers/lstm_unit_layer.cpp
  - id: lstm.input-shapes
    level: edge
    says: >-
      x needs three or more axes, cont the shape (T, N), a static input (N, ...) with features, and a state (1, N, H).
    fix: Check these shapes and raise; do not broadcast.
    source: src/caffe/layers/recurrent_layer.cpp
  - id: lstm.num-output
    level: edge
    says: num_output must be positive.
    fix: Raise when it is absent or 0.
    source: src/caffe/layers/lstm_layer.cpp
  - id: lstm.forget-gradient
    level: edge
    check: backward
    says: The forget gate's slope is f * (1 - f) with cont inside f, which is not the derivative unless cont is 0 or 1.
    fix: Use that slope in a custom backward, or list this rule as an expected failure if your cont is always 0 or 1.
    source: src/caffe/layers/lstm_unit_layer.cpp
