cases:
  - name: relu-vgg16-conv1
    layer: {type: ReLU}
    bottoms: [{shape: [1, 64, 224, 224], normal: {}}]

  - name: relu-leaky-yolo-conv1
    layer: {type: ReLU, relu_param: {negative_slope: 0.1}}
    bottoms: [{shape: [1, 64, 224, 224], normal: {}}]

  - name: prelu-sphereface-conv1
    layer: {type: PReLU}
    bottoms: [{shape: [16, 64, 56, 48], normal: {}}]

  - name: dropout-squeezenet-drop9
    layer: {type: Dropout}
    bottoms: [{shape: [64, 512, 13, 13], normal: {}}]

  - name: sigmoid-hed-edge-maps
    layer: {type: Sigmoid}
    bottoms: [{shape: [8, 1, 400, 400], normal: {}}]

  - name: tanh-dcgan-images
    layer: {type: TanH}
    bottoms: [{shape: [64, 3, 64, 64], normal: {}}]

  - name: power-input-scaling
    layer: {type: Power, power_param: {scale: 0.017, shift: -2}}
    bottoms: [{shape: [16, 3, 224, 224], normal: {}}]

  - name: power-bilinear-cnn-root
    layer: {type: Power, power_param: {power: 0.5, shift: 1.0e-8}}
    bottoms: [{shape: [8, 262144], uniform: {min: 0.1, max: 4}}]

  - name: power-alexnet-lrn-norm1
    layer: {type: Power, power_param: {power: -0.75, scale: 0.0001, shift: 1}}
    bottoms: [{shape: [8, 96, 55, 55], uniform: {min: 0.1, max: 4}}]

  - name: elu-resnet50-conv1
    layer: {type: ELU}
    bottoms: [{shape: [2, 64, 112, 112], normal: {}}]

  - name: abs-val-xunet-conv1
    layer: {type: AbsVal}
    bottoms: [{shape: [2, 8, 512, 512], normal: {}}]

  - name: bnll-lenet-conv1
    layer: {type: BNLL}
    bottoms: [{shape: [100, 20, 24, 24], normal: {}}]

  - name: exp-ssd300-scores
    layer: {type: Exp}
    bottoms: [{shape: [8, 8732, 21], normal: {}}]

  - name: log-fcn-probabilities
    layer: {type: Log}
    bottoms: [{shape: [1, 21, 256, 256], uniform: {min: 0.1, max: 4}}]

  - name: threshold-fcn-masks
    layer: {type: Threshold}
    bottoms: [{shape: [1, 21, 500, 500], normal: {}}]

  - name: clip-mobilenet-v2-relu6
    revision: master
    layer: {type: Clip, clip_param: {min: 0, max: 6}}
    bottoms: [{shape: [2, 96, 112, 112], normal: {std: 3}}]

  - name: swish-efficientnet-block2
    revision: master
    layer: {type: Swish}
    bottoms: [{shape: [2, 96, 112, 112], normal: {}}]
