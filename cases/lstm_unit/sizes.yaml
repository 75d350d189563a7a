cases:
  - name: sizes
    why: Streams and hidden units each fill vectors and blocks, or leave a remainder.
    rules: [lstm_unit.forward]
    matrix:
      s: [{streams: 3, units: 4, gates: 16}, {streams: 4, units: 8, gates: 32}, {streams: 5, units: 16, gates: 64},
        {streams: 3, units: 19, gates: 76}, {streams: 8, units: 32, gates: 128}, {streams: 3, units: 70, gates: 280},
        {streams: 3, units: 263, gates: 1052}, {streams: 3, units: 1031, gates: 4124},
        {streams: 37, units: 5, gates: 20}, {streams: 263, units: 3, gates: 12}, {streams: 67, units: 256, gates: 1024}]
    layer: {type: LSTMUnit}
    tops: 2
    bottoms:
      - {shape: [1, $s.streams, $s.units], uniform: {min: -2, max: 2}}
      - {shape: [1, $s.streams, $s.gates], uniform: {min: -4, max: 4}}
      - {shape: [1, $s.streams], choice: [1, 1, 0]}

  - name: called-again
    why: The layer was just called with other values, in the same shape or another, and must keep nothing of that call.
    rules: [lstm_unit.forward]
    matrix:
      e: [{streams: 4, units: 8, gates: 32}, {streams: 7, units: 9, gates: 36}, {streams: 2, units: 3, gates: 12},
        {streams: 8, units: 4, gates: 16}]
    layer: {type: LSTMUnit}
    tops: 2
    after:
      - {shape: [1, $e.streams, $e.units], uniform: {min: -2, max: 2}}
      - {shape: [1, $e.streams, $e.gates], uniform: {min: -4, max: 4}}
      - {shape: [1, $e.streams], choice: [1, 1, 0]}
    bottoms:
      - {shape: [1, 4, 8], uniform: {min: -1, max: 1}}
      - {shape: [1, 4, 32], uniform: {min: -1, max: 1}}
      - [[1, 0, 1, 1]]
