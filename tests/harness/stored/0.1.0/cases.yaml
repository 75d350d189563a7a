cases:
  - name: tie
    rules: [accuracy.ties]
    layer: {type: Accuracy}
    bottoms: [[[0.5, 0.5, 0.1]], [1]]
    expect: {tops: [1.0]}

  - name: pixels
    matrix: {mode: [VALID, NONE]}
    layer: {type: SoftmaxWithLoss, loss_param: {ignore_label: 255, normalization: $mode}}
    bottoms:
      - {shape: [2, 21, 8, 8], normal: {std: 3}}
      - {shape: [2, 8, 8], labels: {classes: 21, ignore: 255, share: 0.2}}

  - name: floor
    layer: {type: SoftmaxWithLoss}
    bottoms: [[[100, -100]], [1]]

  - name: seeded-weights
    layer: 'type: "InnerProduct" inner_product_param { num_output: 2 }'
    bottoms: [{shape: [2, 3], uniform: {min: -1}}]
    top_diffs: [{shape: [2, 2], choice: [-1, 0, 1]}]
    tolerance: 1e-4

  - name: no-such-axis
    layer: {type: Softmax, softmax_param: {axis: 2}}
    bottoms: [{shape: [2, 2], fill: 1}]
    expect: rejected
