cases:
  - name: sizes
    why: Streams, inputs and hidden units each fill vectors and blocks, or leave a remainder.
    rules: [rnn.forward]
    matrix:
      s: [{steps: 3, streams: 1, inputs: 8, out: 4}, {steps: 3, streams: 2, inputs: 16, out: 8},
        {steps: 3, streams: 4, inputs: 12, out: 16}, {steps: 3, streams: 5, inputs: 19, out: 13},
        {steps: 3, streams: 3, inputs: 7, out: 19}, {steps: 3, streams: 8, inputs: 32, out: 32},
        {steps: 3, streams: 2, inputs: 5, out: 38}, {steps: 3, streams: 9, inputs: 70, out: 67},
        {steps: 3, streams: 2, inputs: 263, out: 5}, {steps: 3, streams: 1, inputs: 1031, out: 3},
        {steps: 3, streams: 37, inputs: 3, out: 5}, {steps: 3, streams: 263, inputs: 2, out: 2},
        {steps: 3, streams: 2, inputs: 4, out: 134}, {steps: 3, streams: 1, inputs: 3, out: 263}]
    layer: {type: RNN, recurrent_param: {num_output: $s.out}}
    bottoms:
      - {shape: [$s.steps, $s.streams, $s.inputs], uniform: {min: -1, max: 1}}
      - {shape: [$s.steps, $s.streams], choice: [1, 1, 1, 0]}

  - name: long-sequences
    why: The state and its gradient are carried across the chunks into which a long sequence is cut.
    rules: [rnn.forward]
    matrix:
      s: [{id: 134-steps, steps: 134, streams: 9, out: 4, cont: [1, 1, 1, 1, 1, 1, 1, 0]}]
    layer: {type: RNN, recurrent_param: {num_output: $s.out}}
    bottoms:
      - {shape: [$s.steps, $s.streams, 3], uniform: {min: -1, max: 1}}
      - {shape: [$s.steps, $s.streams], choice: $s.cont}

  - name: static-input-and-state
    why: A static input and exposed states reach every stream and hidden unit.
    rules: [rnn.forward]
    matrix:
      s:
        - {steps: 3, streams: 4, inputs: 8, out: 16, static: 8}
        - {steps: 3, streams: 19, inputs: 5, out: 21, static: 70}
        - {steps: 3, streams: 2, inputs: 3, out: 5, static: 263}
    layer: {type: RNN, recurrent_param: {num_output: $s.out, expose_hidden: true}}
    tops: 2
    bottoms:
      - {shape: [$s.steps, $s.streams, $s.inputs], uniform: {min: -1, max: 1}}
      - {shape: [$s.steps, $s.streams], choice: [1, 1, 1, 0]}
      - {shape: [$s.streams, $s.static], uniform: {min: -1, max: 1}}
      - {shape: [1, $s.streams, $s.out], uniform: {min: -1, max: 1}}

  - name: called-again
    why: The layer was just called with other values and weights, in the same shape or another, and must keep nothing of
      that call.
    rules: [rnn.forward]
    matrix:
      e: [{steps: 3, streams: 4}, {steps: 4, streams: 7}, {steps: 2, streams: 1}, {steps: 4, streams: 3}]
    layer: {type: RNN, recurrent_param: {num_output: 8}}
    after: [{shape: [$e.steps, $e.streams, 8], uniform: {min: -1, max: 1}}, {shape: [$e.steps, $e.streams], fill: 1}]
    bottoms: [{shape: [3, 4, 8], uniform: {min: -1, max: 1}}, {shape: [3, 4], fill: 1}]
