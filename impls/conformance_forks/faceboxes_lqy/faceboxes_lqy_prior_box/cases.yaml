cases:
  - name: one-cell
    why: The square is clamped to the image without clip.
    rules: [faceboxes_lqy_prior_box.forward]
    layer: {type: PriorBox, prior_box_param: {fixed_size: [6], density: [1]}}
    bottoms: [{shape: [1, 1, 1, 1], fill: 0}, {shape: [1, 1, 4, 8], fill: 0}]
    expect: {tops: [[[[0.125, 0, 0.875, 1], [0.1, 0.1, 0.1, 0.1]]]]}

  - name: min-size
    why: Without a fixed_size the boxes are SSD's, and are not clamped.
    rules: [prior_box.order]
    layer: {type: PriorBox, prior_box_param: {min_size: [7], max_size: [9], aspect_ratio: [2]}}
    bottoms: [&map {shape: [1, 1, 2, 3], normal: {}}, &image {shape: [1, 1, 10, 13], normal: {}}]

  - name: density
    why: The shift and half the size are whole pixels.
    rules: [faceboxes_lqy_prior_box.density]
    matrix: {size: [4, 7, 5.5], density: [2, 3]}
    layer: {type: PriorBox, prior_box_param: {fixed_size: [$size], density: [$density]}}
    bottoms: [*map, *image]

  - name: ratios
    why: Each ratio has its own grid, and keeps the fraction of the size.
    rules: [faceboxes_lqy_prior_box.ratios]
    matrix:
      s:
        - {id: flipped, aspect: [2]}
        - {id: two, aspect: [2, 3], flip: false}
        - {id: fixed, fixed: [2]}
        - {id: one, fixed: [1]}
    layer:
      type: PriorBox
      prior_box_param:
        {fixed_size: [4.5, 6], density: [2, 1], aspect_ratio: $s.aspect, flip: $s.flip, fixed_ratio: $s.fixed}
    bottoms: [*map, *image]

  - name: outside
    why: A box beyond the image is clamped on one side only, unless clip is set.
    rules: [prior_box.step]
    matrix: {clip: [false, true]}
    layer:
      type: PriorBox
      prior_box_param:
        {fixed_size: [4], density: [2], step_h: 12, step_w: 20, offset: -0.25, img_h: 9, img_w: 16, clip: $clip}
    bottoms: [*map, *image]

  - name: detector
    why: These are the heads of the published model, on a smaller image.
    rules: [faceboxes_lqy_prior_box.forward]
    matrix:
      s:
        - {id: first, sizes: [32, 64, 128], density: [4, 2, 1], step: 32, map: [1, 1, 11, 11]}
        - {id: second, sizes: [256], density: [1], step: 64, map: [1, 1, 6, 6]}
    layer:
      type: PriorBox
      prior_box_param:
        {fixed_size: $s.sizes, density: $s.density, step: $s.step, img_size: 330, variance: [0.1, 0.1, 0.2, 0.2]}
    bottoms: [{shape: $s.map, fill: 0}, *image]

  - name: bad-settings
    why: A fixed_size needs its density, and the two kinds of ratio exclude each other.
    rules: [faceboxes_lqy_prior_box.settings]
    matrix:
      s:
        - {id: no-density}
        - {id: zero, density: [0]}
        - {id: two-densities, density: [1, 2]}
        - {id: both-ratios, density: [1], ratios: [2]}
    layer:
      type: PriorBox
      prior_box_param: {fixed_size: [4], density: $s.density, aspect_ratio: $s.ratios, fixed_ratio: $s.ratios}
    bottoms: [*map, *image]
    expect: rejected
