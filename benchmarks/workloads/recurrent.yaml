cases:
  - name: lstm-unit-lrcn-captions
    layer: {type: LSTMUnit}
    bottoms:
      - {shape: [1, 100, 1000], normal: {}}
      - {shape: [1, 100, 4000], normal: {}}
      - {shape: [1, 100], choice: [1, 1, 1, 0]}
    tops: 2
  - name: lstm-crnn
    layer: {type: LSTM, recurrent_param: {num_output: 256}}
    bottoms: [{shape: [26, 16, 512], normal: {}}, {shape: [26, 16], choice: [1, 1, 1, 0]}]
  - name: lstm-crnn-without-resets
    layer: {type: LSTM, recurrent_param: {num_output: 256}}
    bottoms: [{shape: [26, 16, 512], normal: {}}, {shape: [26, 16], fill: 1}]
  - name: rnn-characters
    layer: {type: RNN, recurrent_param: {num_output: 256}}
    bottoms: [{shape: [50, 32, 128], normal: {}}, {shape: [50, 32], choice: [1, 1, 1, 0]}]
