# Parameter only shares memory in Caffe, at any size, so there is nothing to time.
cases:
  - name: inner-product-resnet50-fc1000
    layer: {type: InnerProduct, inner_product_param: {num_output: 1000}}
    bottoms: [{shape: [64, 2048, 1, 1], uniform: {}}]

  - name: inner-product-alexnet-fc7
    layer: {type: InnerProduct, inner_product_param: {num_output: 4096}}
    bottoms: [{shape: [1, 4096], uniform: {}}]

  - name: scale-resnet50-res2
    layer: {type: Scale, scale_param: {bias_term: true}}
    bottoms: [{shape: [4, 256, 56, 56], normal: {}}]

  - name: scale-senet-excitation
    layer: {type: Scale, scale_param: {axis: 0}}
    bottoms: [{shape: [32, 2048, 7, 7], normal: {}}, {shape: [32, 2048], uniform: {}}]

  - name: bias-resnet50-res2
    layer: {type: Bias}
    bottoms: [{shape: [8, 256, 56, 56], normal: {}}]

  - name: embed-lrcn-words
    layer: {type: Embed, embed_param: {input_dim: 8801, num_output: 1000, bias_term: false}}
    bottoms: [{shape: [20, 100], labels: {classes: 8801}}]
