cases:
  - name: not-sampling
    why: With the field false, the phase TEST drops nothing.
    rules: [segnet_dropout.forward, segnet_dropout.backward]
    matrix: {shape: [[3], [2, 3, 4, 5]], ratio: [null, 0.3]}
    layer: {type: Dropout, dropout_param: {dropout_ratio: $ratio, sample_weights_test: false}}
    bottoms: [{shape: $shape, normal: {}}]

  - name: sampling
    why: A ratio of 0 keeps every value, and a ratio of 1 gives NaN in the phase TEST too.
    rules: [segnet_dropout.sampling]
    matrix: {ratio: [0, 1]}
    layer: {type: Dropout, dropout_param: {dropout_ratio: $ratio, sample_weights_test: true}}
    bottoms: [[1, -2, 3]]

  - name: sampling-at-random
    why: Any other ratio drops that share of the values in the phase TEST, and scales the rest.
    rules: [segnet_dropout.sampling]
    matrix: {ratio: [null, 0.2]}
    layer: {type: Dropout, dropout_param: {dropout_ratio: $ratio, sample_weights_test: true}}
    bottoms: [{shape: [2, 8, 16, 16], normal: {}}]

  - name: training
    why: The field changes nothing in the phase TRAIN.
    rules: [dropout.keep-all]
    phase: TRAIN
    matrix: {sample: [false, true]}
    layer: {type: Dropout, dropout_param: {dropout_ratio: 0, sample_weights_test: $sample}}
    bottoms: [[1, -2, 3]]

  - name: five-axes
    why: This fork shapes its mask by num, channels, height and width, even where it draws none.
    rules: [layer.four-axes]
    layer: {type: Dropout, dropout_param: {sample_weights_test: false}}
    bottoms: [{shape: [1, 2, 2, 2, 2], normal: {}}]
    expect: rejected
