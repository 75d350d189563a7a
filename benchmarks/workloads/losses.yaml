cases:
  - name: arg-max-fcn-class-map
    layer: {type: ArgMax, argmax_param: {axis: 1}}
    bottoms: [{shape: [1, 21, 500, 500], normal: {}}]
  - name: arg-max-imagenet-top-5
    layer: {type: ArgMax, argmax_param: {top_k: 5, out_max_val: true}}
    bottoms: [{shape: [1024, 1000], normal: {}}]
  - name: euclidean-loss-openpose
    layer: {type: EuclideanLoss}
    bottoms: [{shape: [32, 38, 46, 46], normal: {}}, {shape: [32, 38, 46, 46], normal: {}}]
  - name: hinge-loss-imagenet-21k
    layer: {type: HingeLoss, hinge_loss_param: {norm: L2}}
    bottoms: [{shape: [256, 21841], normal: {}}, {shape: [256], labels: {classes: 21841}}]
  - name: multinomial-logistic-loss-imagenet-21k
    layer: {type: MultinomialLogisticLoss}
    bottoms: [{shape: [256, 21841], uniform: {}}, {shape: [256], labels: {classes: 21841}}]
  - name: infogain-loss-segnet
    layer: {type: InfogainLoss, loss_param: {ignore_label: 255}}
    bottoms:
      - {shape: [1, 12, 360, 480], normal: {}}
      - {shape: [1, 360, 480], labels: {classes: 12, ignore: 255, share: 0.05}}
      - {shape: [12, 12], uniform: {}}
  - name: sigmoid-cross-entropy-loss-hed
    layer: {type: SigmoidCrossEntropyLoss}
    bottoms: [{shape: [4, 1, 400, 400], normal: {std: 3}}, {shape: [4, 1, 400, 400], labels: {classes: 2}}]
  - name: contrastive-loss-siamese-fc7
    layer: {type: ContrastiveLoss, contrastive_loss_param: {margin: 100}}
    bottoms:
      - {shape: [512, 4096], normal: {}}
      - {shape: [512, 4096], normal: {}}
      - {shape: [512], labels: {classes: 2}}
