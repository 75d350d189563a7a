cases:
  - name: pooling-resnet-pool1
    layer: {type: Pooling, pooling_param: {pool: MAX, kernel_size: 3, stride: 2}}
    bottoms: [{shape: [2, 64, 112, 112], normal: {std: 1}}]

  - name: pooling-vgg-pool3
    layer: {type: Pooling, pooling_param: {pool: MAX, kernel_size: 2, stride: 2}}
    bottoms: [{shape: [2, 256, 56, 56], normal: {std: 1}}]

  - name: pooling-inception-average
    layer: {type: Pooling, pooling_param: {pool: AVE, kernel_size: 3, pad: 1}}
    bottoms: [{shape: [4, 192, 28, 28], normal: {std: 1}}]

  - name: pooling-resnet-global
    layer: {type: Pooling, pooling_param: {pool: AVE, global_pooling: true}}
    bottoms: [{shape: [32, 2048, 7, 7], normal: {std: 1}}]

  - name: spp-vgg-conv5
    layer: {type: SPP, spp_param: {pyramid_height: 3}}
    bottoms: [{shape: [1, 512, 38, 50], normal: {std: 1}}]

  - name: batch-norm-resnet
    matrix: {phase: [TEST, TRAIN]}
    layer: {type: BatchNorm}
    phase: $phase
    bottoms: [{shape: [4, 256, 56, 56], normal: {std: 1}}]

  - name: mvn-style-transfer
    layer: {type: MVN}
    bottoms: [{shape: [1, 128, 128, 128], normal: {std: 1}}]

  - name: lrn-alexnet
    layer: {type: LRN, lrn_param: {local_size: 5, alpha: 0.0001}}
    bottoms: [{shape: [4, 96, 55, 55], normal: {std: 30}}]

  - name: lrn-cifar10-within-channel
    layer: {type: LRN, lrn_param: {local_size: 3, alpha: 0.00005, norm_region: WITHIN_CHANNEL}}
    bottoms: [{shape: [100, 32, 16, 16], normal: {std: 30}}]

  - name: eltwise-resnet-sum
    layer: {type: Eltwise}
    bottoms: [{shape: [4, 256, 56, 56], normal: {std: 1}}, {shape: [4, 256, 56, 56], normal: {std: 1}}]

  - name: eltwise-light-cnn-max
    layer: {type: Eltwise, eltwise_param: {operation: MAX}}
    bottoms: [{shape: [2, 48, 128, 128], normal: {std: 1}}, {shape: [2, 48, 128, 128], normal: {std: 1}}]

  - name: reduction-feature-norms
    layer: {type: Reduction, reduction_param: {operation: SUMSQ, axis: 1}}
    bottoms: [{shape: [1024, 4096], normal: {std: 1}}]
