rules:
  - id: lstm_unit.forward
    level: core
    says: >-
      The gates are input, forget, output and candidate, and the tops are c = f * previous + i * g and then h = o *
      tanh(c).
    fix: >-
      Reorder the gates: PyTorch has i, f, g, o and ONNX i, o, f, g. Add no forget bias, and return c first.
    source: src/caffe/layers/lstm_unit_layer.cpp
  - id: lstm_unit.backward
    level: core
    check: backward
    says: The diffs of both tops flow to the previous cell and to the gates, and cont gets none.
    fix: Add the diff of c to what h passes back through tanh(c).
    source: src/caffe/layers/lstm_unit_layer.cpp
  - id: lstm_unit.gate-blocks
    level: core
    says: Each gate is one block of H values along the last axis.
    fix: Split the last axis into four blocks; do not interleave them.
    source: src/caffe/layers/lstm_unit_layer.cpp
  - id: lstm_unit.reset
    level: core
    says: Where cont is 0 the forget gate is 0, so the previous cell is dropped.
    fix: Multiply the forget gate by cont, stream by stream.
    source: src/caffe/layers/lstm_unit_layer.cpp
  - id: lstm_unit.cont-multiplies
    level: edge
    says: cont is a factor and not a flag, so 0.5 halves the forget gate.
    fix: Multiply by cont; do not cast it to a boolean.
    source: src/caffe/layers/lstm_unit_layer.cpp
  - id: lstm_unit.forget-gradient
    level: edge
    check: backward
    says: The forget gate's slope is f * (1 - f) with cont inside f, which is not the derivative unless cont is 0 or 1.
    fix: Use that slope in a custom backward, or list this rule as an expected failure if your cont is always 0 or 1.
    source: src/caffe/layers/lstm_unit_layer.cpp
  - id: lstm_unit.large-values
    level: core
    says: Large gates saturate without overflow, and the cell is not clipped.
    fix: Use a sigmoid and a tanh that stay finite, and no cell clip.
    source: src/caffe/layers/lstm_unit_layer.cpp
  - id: lstm_unit.non-finite
    level: edge
    says: A cont of 0 hides NaN in the forget gate, but not in the previous cell.
    fix: Select 0 for the forget gate, and then multiply it by the cell.
    source: src/caffe/layers/lstm_unit_layer.cpp
  - id: lstm_unit.input-shapes
    level: edge
    says: The bottoms must have the shapes (1, N, H), (1, N, 4H) and (1, N).
    fix: Check these shapes and raise; do not broadcast.
    source: src/caffe/layers/lstm_unit_layer.cpp
