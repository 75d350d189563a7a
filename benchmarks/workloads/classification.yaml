cases:
  - name: accuracy-imagenet-top-5
    layer: {type: Accuracy, accuracy_param: {top_k: 5}}
    bottoms: &classification
      - {shape: [4096, 1000], normal: {std: 3}}
      - {shape: [4096], labels: {classes: 1000}}

  - name: accuracy-fcn-top-5
    layer: {type: Accuracy, accuracy_param: {top_k: 5, ignore_label: 255}}
    bottoms: &segmentation
      - {shape: [8, 21, 256, 256], normal: {std: 3}}
      - {shape: [8, 256, 256], labels: {classes: 21, ignore: 255, share: 0.1}}

  - name: softmax-imagenet
    layer: {type: Softmax}
    bottoms: [{shape: [4096, 1000], normal: {std: 3}}]

  - name: softmax-fcn
    layer: {type: Softmax}
    bottoms: [{shape: [8, 21, 256, 256], normal: {std: 3}}]

  - name: softmax-with-loss-imagenet
    layer: {type: SoftmaxWithLoss}
    bottoms: *classification

  - name: softmax-with-loss-fcn
    layer: {type: SoftmaxWithLoss, loss_param: {ignore_label: 255}}
    bottoms: *segmentation
