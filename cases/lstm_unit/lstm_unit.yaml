cases:
  - name: one-cell
    why: Four different gates, so that no other order fits.
    rules: [lstm_unit.forward, lstm_unit.backward]
    layer: {type: LSTMUnit}
    bottoms: [[[[1.5]]], [[[0.5, -1, 2, 0.25]]], [[1]]]
    tops: 2

  - name: one-top-diff
    why: Each top passes its diff back.
    rules: [lstm_unit.backward]
    matrix: {diff: [{id: c, a: 1, b: 0}, {id: h, a: 0, b: 1}]}
    layer: {type: LSTMUnit}
    bottoms: [[[[1.5]]], [[[0.5, -1, 2, 0.25]]], [[1]]]
    tops: 2
    top_diffs: [[[[$diff.a]]], [[[$diff.b]]]]

  - name: two-cells
    why: The gates lie in blocks of two.
    rules: [lstm_unit.gate-blocks]
    layer: {type: LSTMUnit}
    bottoms: [[[[1, -2]]], [[[0.5, -1, 2, 0.25, -0.5, 1, -2, 0.75]]], [[1]]]
    tops: 2

  - name: reset
    why: The previous cell has no effect.
    rules: [lstm_unit.reset]
    layer: {type: LSTMUnit}
    bottoms: [[[[1.5]]], [[[0.5, -1, 2, 0.25]]], [[0]]]
    tops: 2

  - name: streams
    why: Each stream has its own cont.
    rules: [lstm_unit.gate-blocks]
    matrix:
      size: [{id: 2, a: 2, b: 8}, {id: 3, a: 3, b: 12}, {id: 5, a: 5, b: 20}]
      cont: [[1, 1, 1], [0, 1, 0], [1, 0.5, 0]]
      std: [0.5, 3]
    layer: {type: LSTMUnit}
    bottoms:
      - {shape: [1, 3, $size.a], normal: {std: 1}}
      - {shape: [1, 3, $size.b], normal: {std: $std}}
      - [$cont]
    tops: 2

  - name: fractional-cont
    why: The forget gate is scaled.
    rules: [lstm_unit.cont-multiplies]
    matrix: {cont: [0.5, 2, -1]}
    layer: {type: LSTMUnit}
    bottoms: [[[[1.5]]], [[[0.5, -1, 2, 0.25]]], [[$cont]]]
    tops: 2

  - name: forget-slope
    why: Caffe gives 0.1875 where the derivative is 0.125.
    rules: [lstm_unit.forget-gradient]
    layer: {type: LSTMUnit}
    bottoms: [[[[1]]], [[[0, 0, 0, 0]]], [[0.5]]]
    tops: 2
    top_diffs: [[[[1]]], [[[0]]]]

  - name: saturated
    why: exp(200) is beyond float32.
    rules: [lstm_unit.large-values]
    matrix: {x: [200, -200]}
    layer: {type: LSTMUnit}
    bottoms: [[[[1.5]]], [[[200, $x, 1, $x]]], [[1]]]
    tops: 2

  - name: large-cell
    why: The cell is not clipped.
    rules: [lstm_unit.large-values]
    layer: {type: LSTMUnit}
    bottoms: [[[[100]]], [[[0.5, -1, 2, 0.25]]], [[1]]]
    tops: 2

  - name: non-finite-cell
    why: A reset multiplies it by 0, which gives NaN.
    rules: [lstm_unit.non-finite]
    matrix: {x: [nan, inf], cont: [0, 1]}
    layer: {type: LSTMUnit}
    bottoms: [[[[$x]]], [[[0.5, -1, 2, 0.25]]], [[$cont]]]
    tops: 2

  - name: nan-forget-gate
    why: A reset does not read the forget gate.
    rules: [lstm_unit.non-finite]
    matrix: {cont: [0, 1]}
    layer: {type: LSTMUnit}
    bottoms: [[[[1.5]]], [[[0.5, nan, 2, 0.25]]], [[$cont]]]
    tops: 2

  - name: infinite-gates
    why: They saturate.
    rules: [lstm_unit.non-finite]
    layer: {type: LSTMUnit}
    bottoms: [[[[1.5]]], [[[inf, -inf, inf, -inf]]], [[1]]]
    tops: 2

  - name: wrong-gates
    why: The gates need one step, N streams and 4H values.
    rules: [lstm_unit.input-shapes]
    matrix: {shape: [[1, 2, 3], [1, 1, 4], [2, 4], [1, 2, 4, 1]]}
    layer: {type: LSTMUnit}
    bottoms: [{shape: [1, 2, 1], normal: {std: 1}}, {shape: $shape, normal: {std: 1}}, [[1, 1]]]
    tops: 2
    expect: rejected

  - name: wrong-cont
    why: cont needs exactly two axes.
    rules: [lstm_unit.input-shapes]
    matrix: {cont: [[1], [[[1]]]]}
    layer: {type: LSTMUnit}
    bottoms: [[[[1.5]]], [[[0.5, -1, 2, 0.25]]], $cont]
    tops: 2
    expect: rejected

  - name: two-steps
    why: A unit is one time step.
    rules: [lstm_unit.input-shapes]
    layer: {type: LSTMUnit}
    bottoms:
      - {shape: [2, 1, 1], normal: {std: 1}}
      - {shape: [2, 1, 4], normal: {std: 1}}
      - [[1], [1]]
    tops: 2
    expect: rejected

  - name: one-top
    why: Both tops are required.
    rules: [layer.blob-counts]
    layer: {type: LSTMUnit}
    bottoms: [[[[1.5]]], [[[0.5, -1, 2, 0.25]]], [[1]]]
    tops: 1
    expect: rejected
