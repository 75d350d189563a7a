cases:
  - name: two-bins
    why: The region covers the columns 1 to 4 of the second row, and its maxima may be negative.
    rules: [roi_pooling.forward]
    layer: {type: ROIPooling, roi_pooling_param: {pooled_h: 1, pooled_w: 2}}
    bottoms: [[[[[9, 9, 9, 9, 9], [9, -2, -1, 3, 4]]]], [[0, 1, 1, 4, 1]]]
    expect: {tops: [[[[[-1, 4]]]]]}

  - name: spatial-scale
    why: The region is given in pixels of the image.
    rules: [roi_pooling.spatial-scale]
    layer: {type: ROIPooling, roi_pooling_param: {pooled_h: 2, pooled_w: 2, spatial_scale: 0.25}}
    bottoms: [{shape: [1, 2, 5, 6], normal: {}}, [[0, 4, 0, 16, 12]]]

  - name: round-corners
    why: The corners 0.6 and 2.7 become the cells 1 and 3.
    rules: [roi_pooling.round-corners]
    layer: {type: ROIPooling, roi_pooling_param: {pooled_h: 1, pooled_w: 3}}
    bottoms: [[[[[5, 1, 2, 3, 4]]]], [[0, 0.6, 0, 2.7, 0.4]]]
    expect: {tops: [[[[[1, 2, 3]]]]]}

  - name: round-halves
    why: The corners 0.5 and 2.5 become 1 and 3, and -0.5 becomes -1. The float just below 0.5 becomes 0.
    rules: [roi_pooling.round-halves]
    matrix: {first: [0.5, -0.5, 0.49999997]}
    layer: {type: ROIPooling, roi_pooling_param: {pooled_h: 1, pooled_w: 3}}
    bottoms: [[[[[1, 2, 3, 4, 5]]]], [[0, $first, 0, 2.5, 0]]]

  - name: uneven-bins
    why: Bins share the cells that an edge runs through, and a short region repeats its cells.
    rules: [roi_pooling.uneven-bins]
    matrix: {last: [0, 1, 3, 4, 6]}
    layer: {type: ROIPooling, roi_pooling_param: {pooled_h: 2, pooled_w: 3}}
    bottoms: [{shape: [1, 2, 7, 7], normal: {}}, [[0, 0, 0, $last, $last]]]

  - name: float-bins
    why: In float32, 7 times 57 / 7 is above 57, so the last bin takes the cell after the region.
    rules: [roi_pooling.float-bins]
    layer: {type: ROIPooling, roi_pooling_param: {pooled_h: 1, pooled_w: 7}}
    bottoms:
      - shape: [1, 1, 1, 58]
        values: [1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1,
                 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 9]
      - [[0, 0, 0, 56, 0]]
    expect: {tops: [[[[[1, 1, 1, 1, 1, 1, 9]]]]]}

  - name: outside
    why: The grid keeps its place, and bins beyond the map give 0 although every value is negative.
    rules: [roi_pooling.outside]
    matrix: {roi: [[0, -4, -2, 3, 3], [0, 2, 1, 9, 8], [0, -3, -3, 8, 8], [0, 7, 7, 8, 8], [0, -9, 0, -2, 3]]}
    layer: {type: ROIPooling, roi_pooling_param: {pooled_h: 2, pooled_w: 2}}
    bottoms: [{shape: [1, 2, 4, 5], uniform: {min: -3, max: -1}}, [$roi]]

  - name: inverted
    why: Every bin is the cell at the first corner.
    rules: [roi_pooling.inverted]
    matrix: {roi: [[0, 3, 2, 1, 0], [0, 3, 0, 0, 3]]}
    layer: {type: ROIPooling, roi_pooling_param: {pooled_h: 2, pooled_w: 2}}
    bottoms: [{shape: [1, 1, 4, 4], normal: {}}, [$roi]]

  - name: image-index
    why: The regions name their images in any order, and a fraction is dropped.
    rules: [roi_pooling.image-index]
    layer: {type: ROIPooling, roi_pooling_param: {pooled_h: 1, pooled_w: 1}}
    bottoms:
      - {shape: [3, 2, 2, 2], normal: {}}
      - [[2, 0, 0, 1, 1], [0, 0, 0, 1, 1], [1.75, 0, 0, 1, 1], [2, 1, 0, 1, 1], [-0.5, 0, 1, 1, 1]]

  - name: detectors
    why: The grids and scales of published detectors, on maps whose sizes leave a remainder in every block.
    rules: [roi_pooling.forward, roi_pooling.spatial-scale]
    matrix:
      s:
        - {id: zf, size: 6, scale: 0.0625, shape: [1, 19, 39, 64]}
        - {id: vgg, size: 7, scale: 0.0625, shape: [1, 67, 38, 63]}
        - {id: coarse, size: 8, scale: 0.03125, shape: [1, 33, 19, 32]}
        - {id: fine, size: 8, scale: 0.125, shape: [1, 3, 75, 125]}
        - {id: mask, size: 14, scale: 0.0625, shape: [2, 5, 38, 63]}
        - {id: inexact, size: 7, scale: 0.0588, shape: [1, 8, 36, 59]}
    layer: {type: ROIPooling, roi_pooling_param: {pooled_h: $s.size, pooled_w: $s.size, spatial_scale: $s.scale}}
    bottoms:
      - {shape: $s.shape, normal: {}}
      - - [0, 0, 0, 999, 599]
        - [0, 31.7, 102.2, 930.4, 411.9]
        - [0, 503.1, 17.8, 541.6, 580.3]
        - [0, 200, 136, 328, 296]
        - [0, 712.9, 433.3, 731.2, 452.6]
        - [0, 871.4, 505.5, 999, 599]
        - [0, 95.2, 260.7, 610.8, 333.1]

  - name: many-regions
    why: Three hundred regions, with their corners in any order.
    rules: [roi_pooling.forward]
    layer: {type: ROIPooling, roi_pooling_param: {pooled_h: 7, pooled_w: 6, spatial_scale: 40}}
    bottoms: [{shape: [1, 5, 38, 41], normal: {}}, {shape: [300, 5], uniform: {min: 0, max: 0.99}}]

  - name: regions-with-four-axes
    why: Older nets hold their regions in a blob with four axes.
    rules: [roi_pooling.forward]
    matrix: {shape: [[2, 5, 1, 1], [2, 1, 1, 5]]}
    layer: {type: ROIPooling, roi_pooling_param: {pooled_h: 2, pooled_w: 1}}
    bottoms: [{shape: [1, 2, 4, 4], normal: {}}, {shape: $shape, values: [0, 0, 0, 2, 3, 0, 1, 2, 3, 3]}]

  - name: loose-shapes
    why: The sixth value of a region is not read, and a map with three axes is one cell wide.
    rules: [roi_pooling.loose-shapes]
    matrix: {shape: [[1, 2, 4, 2], [1, 2, 4]]}
    layer: {type: ROIPooling, roi_pooling_param: {pooled_h: 2, pooled_w: 1}}
    bottoms: [{shape: $shape, normal: {}}, [[0, 0, 0, 0, 3, 7], [0, 0, 2, 0, 3, 7]]]

  - name: non-finite
    why: NaN and -inf never exceed the start of -FLT_MAX.
    rules: [roi_pooling.non-finite]
    layer: {type: ROIPooling, roi_pooling_param: {pooled_h: 1, pooled_w: 4}}
    bottoms: [[[[[nan, 1, 2, nan, nan, -inf, inf, 3]]]], [[0, 0, 0, 7, 0]]]

  - name: pooled-size
    why: Neither size has a default.
    rules: [roi_pooling.pooled-size]
    matrix: {param: [{id: no-width, h: 2}, {id: zero-height, h: 0, w: 2}]}
    layer: {type: ROIPooling, roi_pooling_param: {pooled_h: $param.h, pooled_w: $param.w}}
    bottoms: [{shape: [1, 1, 2, 2], normal: {}}, [[0, 0, 0, 1, 1]]]
    expect: rejected

  - name: image-range
    why: The batch has only the images 0 and 1.
    rules: [roi_pooling.image-range]
    matrix: {image: [-1, 2]}
    layer: {type: ROIPooling, roi_pooling_param: {pooled_h: 1, pooled_w: 1}}
    bottoms: [{shape: [2, 1, 2, 2], normal: {}}, [[$image, 0, 0, 1, 1]]]
    expect: rejected
