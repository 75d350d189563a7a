cases:
  - name: one-bin
    why: The region covers the columns 1 and 2 of both rows.
    rules: [psroi_pooling.forward, psroi_pooling.backward]
    layer: {type: PSROIPooling, psroi_pooling_param: {spatial_scale: 1, output_dim: 1, group_size: 1}}
    bottoms: [[[[[9, 1, 2, 9], [9, 3, 4, 9]]]], [[0, 1, 0, 2, 1]]]
    expect: {tops: [[[[[2.5]]]]]}

  - name: overlapping-regions
    why: A cell collects its shares from every region that holds it.
    rules: [psroi_pooling.backward]
    layer: {type: PSROIPooling, psroi_pooling_param: {spatial_scale: 1, output_dim: 2, group_size: 1}}
    bottoms: [{shape: [1, 2, 4, 4], normal: {}}, [[0, 0, 0, 2, 2], [0, 1, 1, 3, 2], [0, 0, 0, 2, 2]]]

  - name: channel-order
    why: Each channel is read by one bin of one output.
    rules: [psroi_pooling.channel-order]
    matrix: {s: [{id: one, outputs: 1, channels: 4}, {id: three, outputs: 3, channels: 12}]}
    layer: {type: PSROIPooling, psroi_pooling_param: {spatial_scale: 1, output_dim: $s.outputs, group_size: 2}}
    bottoms: [{shape: [1, $s.channels, 2, 4], normal: {}}, [[0, 0, 0, 3, 1]]]

  - name: spatial-scale
    why: The pixels 4 to 11 are the cells 1 and 2, although 11 / 4 is nearer to 3.
    rules: [psroi_pooling.spatial-scale]
    layer: {type: PSROIPooling, psroi_pooling_param: {spatial_scale: 0.25, output_dim: 1, group_size: 1}}
    bottoms: [[[[[9, 1, 2, 9]]]], [[0, 4, 0, 11, 3]]]
    expect: {tops: [[[[[1.5]]]]]}

  - name: round-corners
    why: The corners 0.6 and 2.4 become the pixels 1 and 2.
    rules: [psroi_pooling.round-corners]
    layer: {type: PSROIPooling, psroi_pooling_param: {spatial_scale: 1, output_dim: 1, group_size: 1}}
    bottoms: [[[[[9, 1, 2, 9]]]], [[0, 0.6, 0, 2.4, 0]]]
    expect: {tops: [[[[[1.5]]]]]}

  - name: round-halves
    why: The corners 0.5 and 2.5 become 1 and 3, and -0.5 becomes -1. The float just below 0.5 becomes 0.
    rules: [psroi_pooling.round-halves]
    matrix: {first: [0.5, -0.5, 0.49999997]}
    layer: {type: PSROIPooling, psroi_pooling_param: {spatial_scale: 1, output_dim: 1, group_size: 2}}
    bottoms: [{shape: [1, 4, 2, 5], normal: {}}, [[0, $first, 0, 2.5, 1]]]

  - name: uneven-bins
    why: Bins share the cells that an edge runs through.
    rules: [psroi_pooling.uneven-bins]
    matrix: {last: [0, 2, 4]}
    layer: {type: PSROIPooling, psroi_pooling_param: {spatial_scale: 1, output_dim: 1, group_size: 2}}
    bottoms: [{shape: [1, 4, 5, 5], normal: {}}, [[0, 0, 0, $last, $last]]]

  - name: float-bins
    why: The region should end at cell 1, but 3 steps of a rounded size may not.
    rules: [psroi_pooling.float-bins]
    layer: {type: PSROIPooling, psroi_pooling_param: {spatial_scale: 1, output_dim: 1, group_size: 3}}
    bottoms: [{shape: [1, 9, 2, 2], normal: {}}, [[0, 0, 0, 0, 0]]]

  - name: float-bins-of-seven
    why: In float32, 7 times 57 / 7 is above 57, so the last bins take the cell after the region.
    rules: [psroi_pooling.float-bins]
    layer: {type: PSROIPooling, psroi_pooling_param: {spatial_scale: 1, output_dim: 1, group_size: 7}}
    bottoms: [{shape: [1, 49, 1, 9], normal: {}}, [[0, -50, 0, 6, 0]]]

  - name: outside
    why: The grid keeps its place, and only the cells on the map count.
    rules: [psroi_pooling.outside]
    matrix: {roi: [[0, -4, -2, 3, 3], [0, 2, 1, 9, 8], [0, -3, -3, 8, 8], [0, 7, 7, 8, 8]]}
    layer: {type: PSROIPooling, psroi_pooling_param: {spatial_scale: 1, output_dim: 1, group_size: 2}}
    bottoms: [{shape: [1, 4, 4, 5], normal: {mean: 2}}, [$roi]]

  - name: tiny-region
    why: The least length of 0.1 cells can reach into the next cell.
    rules: [psroi_pooling.tiny-region]
    matrix: {roi: [[0, 15, 15, 15, 15], [0, 40, 20, 3, 2]]}
    layer: {type: PSROIPooling, psroi_pooling_param: {spatial_scale: 0.0625, output_dim: 1, group_size: 2}}
    bottoms: [{shape: [1, 4, 3, 3], normal: {}}, [$roi]]

  - name: image-index
    why: The regions name their images in any order, and a fraction is dropped.
    rules: [psroi_pooling.image-index]
    layer: {type: PSROIPooling, psroi_pooling_param: {spatial_scale: 1, output_dim: 2, group_size: 1}}
    bottoms:
      - {shape: [3, 2, 2, 2], normal: {}}
      - [[2, 0, 0, 1, 1], [0, 0, 0, 1, 1], [1.75, 0, 0, 1, 1], [2, 1, 0, 1, 1], [-0.5, 0, 1, 1, 1]]

  - name: r-fcn
    why: R-FCN's scores and boxes, and other grids, on maps whose sizes leave a remainder in every block.
    rules: [psroi_pooling.forward, psroi_pooling.spatial-scale]
    matrix:
      s:
        - {id: scores, outputs: 21, size: 7, shape: [1, 1029, 14, 17]}
        - {id: boxes, outputs: 8, size: 7, shape: [1, 392, 15, 19]}
        - {id: three, outputs: 5, size: 3, shape: [2, 45, 13, 17]}
    layer:
      type: PSROIPooling
      psroi_pooling_param: {spatial_scale: 0.0625, output_dim: $s.outputs, group_size: $s.size}
    bottoms:
      - {shape: $s.shape, normal: {}}
      - - [0, 1.2, 2.1, 270, 221.7]
        - [0, 31.2, 102.2, 230.4, 211.9]
        - [0, 203.1, 17.8, 241.6, 180.3]
        - [0, 112.9, 133.3, 131.2, 152.6]
        - [0, 95.2, 60.7, 210.8, 133.1]

  - name: many-regions
    why: Three hundred regions, with their corners in any order, on a batch of images.
    rules: [psroi_pooling.forward, psroi_pooling.backward]
    layer: {type: PSROIPooling, psroi_pooling_param: {spatial_scale: 0.75, output_dim: 3, group_size: 2}}
    bottoms: [{shape: [12, 12, 9, 10], normal: {}}, {shape: [300, 5], uniform: {min: 0, max: 11.9}}]

  - name: loose-shapes
    why: The second region starts at the sixth value, and a map with three axes is one cell wide.
    rules: [psroi_pooling.loose-shapes]
    matrix: {shape: [[1, 2, 4, 2], [1, 2, 4]]}
    layer: {type: PSROIPooling, psroi_pooling_param: {spatial_scale: 1, output_dim: 2, group_size: 1}}
    bottoms: [{shape: $shape, normal: {}}, [[0, 0, 0, 0, 3, 0], [0, 2, 0, 3, 7, 7]]]

  - name: non-finite
    why: A value that is not finite stays in its own bins, on the way back too.
    rules: [psroi_pooling.non-finite]
    layer: {type: PSROIPooling, psroi_pooling_param: {spatial_scale: 1, output_dim: 1, group_size: 1}}
    bottoms:
      - [[[[nan, 1, 2, inf, -inf, 3]]]]
      - [[0, 0, 0, 1, 0], [0, 1, 0, 2, 0], [0, 2, 0, 3, 0], [0, 3, 0, 4, 0], [0, 4, 0, 5, 0]]
    top_diffs: [{shape: [5, 1, 1, 1], values: [1, 2, 3, 4, inf]}]

  - name: sizes
    why: Four channels need one output and two bins a side, or four outputs and one bin.
    rules: [psroi_pooling.sizes]
    matrix: {s: [{id: few, outputs: 2, size: 2}, {id: zero, outputs: 0, size: 2}, {id: negative, outputs: 1, size: -2}]}
    layer: {type: PSROIPooling, psroi_pooling_param: {spatial_scale: 1, output_dim: $s.outputs, group_size: $s.size}}
    bottoms: [{shape: [1, 4, 2, 2], normal: {}}, [[0, 0, 0, 1, 1]]]
    expect: rejected
