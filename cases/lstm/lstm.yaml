cases:
  - name: one-step
    why: One unit, whose weights all differ.
    rules: [lstm.forward, lstm.backward]
    layer: {type: LSTM, recurrent_param: {num_output: 1}}
    bottoms: [[[[1]]], [[0]]]
    blobs: [[[0.5], [-1], [2], [0.75]], [0.25, 1, -0.5, 0.125], [[1], [-0.5], [0.25], [2]]]

  - name: one-wide-step
    why: Each blob has one row per output.
    rules: [lstm.forward]
    matrix: {hidden: [2, 3]}
    layer: {type: LSTM, recurrent_param: {num_output: $hidden}}
    bottoms: [{shape: [1, 2, 3], normal: {std: 1}}, [[0, 0]]]

  - name: two-steps
    why: The second step sees the first.
    rules: [lstm.recurrence]
    layer: {type: LSTM, recurrent_param: {num_output: 1}}
    bottoms: [[[[1]], [[-2]]], [[0], [1]]]
    blobs: [[[0.5], [-1], [2], [0.75]], [0.25, 1, -0.5, 0.125], [[1], [-0.5], [0.25], [2]]]

  - name: sequences
    why: Steps, streams, features and outputs all differ in number.
    rules: [lstm.recurrence]
    matrix: {features: [1, 3, 7], hidden: [1, 3, 5]}
    layer: {type: LSTM, recurrent_param: {num_output: $hidden}}
    bottoms: [{shape: [4, 2, $features], normal: {std: 1}}, [[0, 0], [1, 1], [1, 1], [1, 1]]]

  - name: long-sequence
    why: The gradient flows back through 40 steps.
    rules: [lstm.recurrence]
    layer: {type: LSTM, recurrent_param: {num_output: 8}}
    bottoms: [{shape: [40, 2, 3], normal: {std: 1}}, {shape: [40, 2], fill: 1}]

  - name: small-weights
    why: Weights as a filler makes them give small outputs.
    rules: [lstm.recurrence]
    layer: {type: LSTM, recurrent_param: {num_output: 2}}
    bottoms: [{shape: [3, 2, 4], normal: {std: 1}}, [[0, 0], [1, 1], [1, 1]]]
    blobs:
      - {shape: [8, 4], uniform: {min: -0.1, max: 0.1}}
      - {shape: [8], uniform: {min: -0.1, max: 0.1}}
      - {shape: [8, 2], uniform: {min: -0.1, max: 0.1}}

  - name: fillers-and-debug-info
    why: Given weights replace the fillers' values, and debug_info only logs.
    rules: [lstm.forward]
    layer:
      type: LSTM
      recurrent_param: {num_output: 1, debug_info: true, weight_filler: {type: xavier}, bias_filler: {value: 1}}
    bottoms: [[[[1]]], [[0]]]
    blobs: [[[0.5], [-1], [2], [0.75]], [0.25, 1, -0.5, 0.125], [[1], [-0.5], [0.25], [2]]]

  - name: restart
    why: The second step starts a new sequence.
    rules: [lstm.reset]
    layer: {type: LSTM, recurrent_param: {num_output: 1}}
    bottoms: [[[[1]], [[-2]]], [[0], [0]]]
    blobs: [[[0.5], [-1], [2], [0.75]], [0.25, 1, -0.5, 0.125], [[1], [-0.5], [0.25], [2]]]

  - name: streams-restart-apart
    why: Each stream has its own cont.
    rules: [lstm.reset]
    matrix: {hidden: [2, 4], phase: [TRAIN, TEST]}
    layer: {type: LSTM, recurrent_param: {num_output: $hidden}}
    bottoms:
      - {shape: [5, 3, 2], normal: {std: 1}}
      - [[0, 0, 0], [1, 0, 1], [1, 1, 0], [0, 1, 0], [1, 1, 1]]
    phase: $phase

  - name: continues-from-nothing
    why: A first cont of 1 continues from zeros.
    rules: [lstm.zero-start]
    layer: {type: LSTM, recurrent_param: {num_output: 1}}
    bottoms: [[[[1]]], [[1]]]
    blobs: [[[0.5], [-1], [2], [0.75]], [0.25, 1, -0.5, 0.125], [[1], [-0.5], [0.25], [2]]]

  - name: fractional-cont
    why: The previous state is scaled.
    rules: [lstm.cont-multiplies]
    matrix: {cont: [0.5, 2, -1]}
    layer: {type: LSTM, recurrent_param: {num_output: 1}}
    bottoms: [[[[1]], [[-2]]], [[0], [$cont]]]
    blobs: [[[0.5], [-1], [2], [0.75]], [0.25, 1, -0.5, 0.125], [[1], [-0.5], [0.25], [2]]]

  - name: forget-slope
    why: With cont 0.5 the forget gate's gradient is not the derivative.
    rules: [lstm.forget-gradient]
    layer: {type: LSTM, recurrent_param: {num_output: 1}}
    bottoms: [[[[1]], [[1]]], [[0], [0.5]]]
    blobs: [[[0.5], [-1], [2], [0.75]], [0.25, 1, -0.5, 0.125], [[1], [-0.5], [0.25], [2]]]

  - name: images-as-features
    why: The trailing axes are one vector.
    rules: [lstm.flattened]
    matrix: {shape: [[1, 2, 2, 3], [1, 2, 3, 1, 2]]}
    layer: {type: LSTM, recurrent_param: {num_output: 2}}
    bottoms: [{shape: $shape, normal: {std: 1}}, [[0, 0]]]

  - name: static-input
    why: The third blob is the static input's weight.
    rules: [lstm.static-input]
    layer: {type: LSTM, recurrent_param: {num_output: 1}}
    bottoms: [[[[1]]], [[0]], [[2]]]
    blobs:
      - [[0.5], [-1], [2], [0.75]]
      - [0.25, 1, -0.5, 0.125]
      - [[-0.25], [0.5], [0.125], [-0.75]]
      - [[1], [-0.5], [0.25], [2]]

  - name: captioning
    why: The static input enters every step, and its gradient sums over them.
    rules: [lstm.static-input]
    matrix: {shape: [[2, 3], [2, 2, 1, 3]], hidden: [1, 3]}
    layer: {type: LSTM, recurrent_param: {num_output: $hidden}}
    bottoms:
      - {shape: [3, 2, 4], normal: {std: 1}}
      - [[0, 0], [1, 1], [1, 0]]
      - {shape: $shape, normal: {std: 1}}

  - name: exposed-state
    why: The given state is continued, and the final one returned.
    rules: [lstm.exposed-state]
    layer: {type: LSTM, recurrent_param: {num_output: 1, expose_hidden: true}}
    bottoms: [[[[1]]], [[1]], [[[0.5]]], [[[-1.5]]]]
    blobs: [[[0.5], [-1], [2], [0.75]], [0.25, 1, -0.5, 0.125], [[1], [-0.5], [0.25], [2]]]
    tops: 3

  - name: exposed-sequences
    why: The first cont applies to the given state.
    rules: [lstm.exposed-state]
    matrix: {first: [[1, 1], [0, 1], [0, 0], [0.5, 1]], hidden: [2, 3]}
    layer: {type: LSTM, recurrent_param: {num_output: $hidden, expose_hidden: true}}
    bottoms:
      - {shape: [3, 2, 4], normal: {std: 1}}
      - [$first, [1, 1], [0, 1]]
      - {shape: [1, 2, $hidden], normal: {std: 1}}
      - {shape: [1, 2, $hidden], normal: {std: 1}}
    tops: 3

  - name: exposed-with-static-input
    why: The static input comes before the state.
    rules: [lstm.exposed-state, lstm.static-input]
    matrix: {steps: [1, 4]}
    layer: {type: LSTM, recurrent_param: {num_output: 3, expose_hidden: true}}
    bottoms:
      - {shape: [$steps, 2, 4], normal: {std: 1}}
      - {shape: [$steps, 2], fill: 1}
      - {shape: [2, 5], normal: {std: 1}}
      - {shape: [1, 2, 3], normal: {std: 1}}
      - {shape: [1, 2, 3], normal: {std: 1}}
    tops: 3

  - name: final-state-has-no-gradient
    why: Only the final state has a diff, so every gradient is 0.
    rules: [lstm.state-gradient]
    layer: {type: LSTM, recurrent_param: {num_output: 1, expose_hidden: true}}
    bottoms: [[[[1]]], [[1]], [[[0.5]]], [[[-1.5]]]]
    blobs: [[[0.5], [-1], [2], [0.75]], [0.25, 1, -0.5, 0.125], [[1], [-0.5], [0.25], [2]]]
    tops: 3
    top_diffs: [[[[0]]], [[[1]]], [[[1]]]]

  - name: non-finite-input
    why: The other stream is not affected.
    rules: [lstm.non-finite]
    matrix: {x: [nan, inf, -inf]}
    layer: {type: LSTM, recurrent_param: {num_output: 1}}
    bottoms: [[[[$x], [1]], [[1], [2]]], [[0, 0], [1, 1]]]
    blobs: [[[0.5], [-1], [2], [0.75]], [0.25, 1, -0.5, 0.125], [[1], [-0.5], [0.25], [2]]]

  - name: reset-keeps-nan
    why: The cell is multiplied by 0, and stays NaN.
    rules: [lstm.non-finite]
    layer: {type: LSTM, recurrent_param: {num_output: 1}}
    bottoms: [[[[nan]], [[1]]], [[0], [0]]]
    blobs: [[[0.5], [-1], [2], [0.75]], [0.25, 1, -0.5, 0.125], [[1], [-0.5], [0.25], [2]]]

  - name: no-features
    why: x needs a third axis.
    rules: [lstm.input-shapes]
    layer: {type: LSTM, recurrent_param: {num_output: 1}}
    bottoms: [[[1]], [[0]]]
    expect: rejected

  - name: wrong-cont
    why: cont needs exactly the first two axes of x.
    rules: [lstm.input-shapes]
    matrix: {shape: [[2, 3], [3], [3, 1], [3, 2, 1]]}
    layer: {type: LSTM, recurrent_param: {num_output: 1}}
    bottoms: [{shape: [3, 2, 1], normal: {std: 1}}, {shape: $shape, fill: 1}]
    expect: rejected

  - name: wrong-static-input
    why: It needs one row of features per stream.
    rules: [lstm.input-shapes]
    matrix: {shape: [[2], [3, 2]]}
    layer: {type: LSTM, recurrent_param: {num_output: 1}}
    bottoms:
      - {shape: [3, 2, 1], normal: {std: 1}}
      - {shape: [3, 2], fill: 1}
      - {shape: $shape, normal: {std: 1}}
    expect: rejected

  - name: wrong-state
    why: A state needs its leading axis of 1, and num_output values.
    rules: [lstm.input-shapes]
    matrix: {shape: [[1, 1], [1, 1, 2]]}
    layer: {type: LSTM, recurrent_param: {num_output: 1, expose_hidden: true}}
    bottoms: [[[[1]]], [[1]], {shape: $shape, normal: {std: 1}}, {shape: $shape, normal: {std: 1}}]
    tops: 3
    expect: rejected

  - name: no-outputs
    why: num_output has no usable default.
    rules: [lstm.num-output]
    layer: {type: LSTM}
    bottoms: [[[[1]]], [[0]]]
    expect: rejected

  - name: unknown-filler
    why: The filler is made even though the weights are then replaced.
    rules: [layer.filler]
    layer: {type: LSTM, recurrent_param: {num_output: 1, bias_filler: {type: orthogonal}}}
    bottoms: [[[[1]]], [[0]]]
    expect: rejected

  - name: no-cont
    why: cont is required.
    rules: [layer.blob-counts]
    layer: {type: LSTM, recurrent_param: {num_output: 1}}
    bottoms: [[[[1]]]]
    expect: rejected

  - name: state-is-missing
    why: expose_hidden needs the initial state.
    rules: [layer.blob-counts]
    layer: {type: LSTM, recurrent_param: {num_output: 1, expose_hidden: true}}
    bottoms: [[[[1]]], [[0]]]
    tops: 3
    expect: rejected

  - name: state-top-is-missing
    why: expose_hidden needs a top for the final state.
    rules: [layer.blob-counts]
    layer: {type: LSTM, recurrent_param: {num_output: 1, expose_hidden: true}}
    bottoms: [[[[1]]], [[0]], [[[0.5]]], [[[-1.5]]]]
    expect: rejected
