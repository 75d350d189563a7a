cases:
  - name: convolution-resnet50
    matrix:
      at:
        - {id: conv1, shape: [2, 3, 224, 224], outputs: 64, kernel: 7, stride: 2, pad: 3}
        - {id: res2-1x1, shape: [2, 64, 56, 56], outputs: 256, kernel: 1}
        - {id: res3-3x3, shape: [2, 128, 28, 28], outputs: 128, kernel: 3, pad: 1}
        - {id: res5-3x3, shape: [4, 512, 7, 7], outputs: 512, kernel: 3, pad: 1}
    layer:
      type: Convolution
      convolution_param: {num_output: $at.outputs, kernel_size: $at.kernel, stride: $at.stride, pad: $at.pad}
    bottoms: [{shape: $at.shape, uniform: {}}]

  - name: convolution-mobilenet-depthwise
    layer: {type: Convolution, convolution_param: {num_output: 128, group: 128, kernel_size: 3, pad: 1}}
    bottoms: [{shape: [2, 128, 56, 56], uniform: {}}]

  - name: deconvolution-fcn8s-upscore
    layer: {type: Deconvolution, convolution_param: {num_output: 21, kernel_size: 16, stride: 8, bias_term: false}}
    bottoms: [{shape: [1, 21, 70, 70], normal: {}}]

  - name: deconvolution-unet-up
    layer: {type: Deconvolution, convolution_param: {num_output: 256, kernel_size: 2, stride: 2}}
    bottoms: [{shape: [1, 512, 28, 28], uniform: {}}]

  - name: im2col-vgg-conv3
    layer: {type: Im2col, convolution_param: {kernel_size: 3, pad: 1}}
    bottoms: [{shape: [2, 128, 56, 56], uniform: {}}]
