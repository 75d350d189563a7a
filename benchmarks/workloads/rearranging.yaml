# Flatten and Reshape only share memory in Caffe, at any size, so there is nothing to time.
cases:
  - name: concat-googlenet-inception-3a
    layer: {type: Concat}
    bottoms:
      - {shape: [32, 64, 28, 28], uniform: {}}
      - {shape: [32, 128, 28, 28], uniform: {}}
      - {shape: [32, 32, 28, 28], uniform: {}}
      - {shape: [32, 32, 28, 28], uniform: {}}

  - name: crop-fcn8s-score
    layer: {type: Crop, crop_param: {offset: 31}}
    bottoms: [{shape: [1, 21, 568, 568], uniform: {}}, {shape: [1, 3, 500, 500], fill: 0}]

  - name: split-resnet50-res2a
    layer: {type: Split}
    bottoms: [{shape: [8, 256, 56, 56], uniform: {}}]
    tops: 2

  - name: slice-shufflenet-v2-stage2
    layer: {type: Slice}
    bottoms: [{shape: [64, 116, 28, 28], uniform: {}}]
    tops: 2

  - name: tile-senet-channel-weights
    layer: {type: Tile, tile_param: {axis: 2, tiles: 784}}
    bottoms: [{shape: [4, 512, 1], uniform: {}}]

  - name: tile-attention-map
    layer: {type: Tile, tile_param: {tiles: 512}}
    bottoms: [{shape: [16, 1, 28, 28], uniform: {}}]

  - name: batch-reindex-fast-rcnn-regions
    layer: {type: BatchReindex}
    bottoms: [{shape: [300, 512, 7, 7], uniform: {}}, {shape: [128], labels: {classes: 300}}]

  - name: filter-fast-rcnn-regions
    layer: {type: Filter}
    bottoms: [{shape: [300, 512, 7, 7], uniform: {}}, {shape: [300], choice: [0, 1]}]

  - name: silence-resnet50-res2a
    layer: {type: Silence}
    bottoms: [{shape: [16, 256, 56, 56], fill: 1}]
    tops: 0
