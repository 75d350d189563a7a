cases:
  - name: one-cell
    why: A min_size of 5 gives a square of 4 pixels.
    rules: [faceboxes_prior_box.forward]
    layer: {type: PriorBox, prior_box_param: {min_size: [5]}}
    bottoms: [{shape: [1, 1, 1, 1], fill: 0}, {shape: [1, 1, 8, 8], fill: 0}]
    expect: {tops: [[[[0.25, 0.25, 0.75, 0.75], [0.1, 0.1, 0.1, 0.1]]]]}

  - name: other-boxes
    why: The larger square and the ratios keep SSD's sizes.
    rules: [prior_box.order]
    matrix: {ratios: [null, [2, 3]], flip: [true, false]}
    layer: {type: PriorBox, prior_box_param: {min_size: [3, 5], max_size: [7, 9], aspect_ratio: $ratios, flip: $flip}}
    bottoms: [&map {shape: [1, 1, 2, 3], normal: {}}, &image {shape: [1, 1, 10, 13], normal: {}}]

  - name: dense
    why: The sizes 32 and 64 are dense wherever they stand, once their fractions are gone.
    rules: [faceboxes_prior_box.dense]
    matrix: {sizes: [[32, 64, 128], [20, 64.5, 32.5]], max: [null, [200, 210, 220]], clip: [false, true]}
    layer: {type: PriorBox, prior_box_param: {min_size: $sizes, max_size: $max, clip: $clip, img_h: 70, img_w: 90}}
    bottoms: [{shape: [1, 1, 1, 2], fill: 0}, *image]

  - name: grid
    why: The shifts are pixels, whatever the step is.
    rules: [faceboxes_prior_box.dense]
    layer: {type: PriorBox, prior_box_param: {min_size: [32, 64, 128], img_size: 99, step_h: 20, step_w: 45, offset: 0}}
    bottoms: [*map, *image]

  - name: detector
    why: These are the heads of the published model, on a smaller image.
    rules: [faceboxes_prior_box.forward]
    matrix:
      s:
        - {id: first, min: [32, 64, 128], step: 32, map: [1, 1, 8, 11]}
        - {id: second, min: [256], step: 64, map: [1, 1, 4, 6]}
        - {id: third, min: [512], step: 128, map: [1, 1, 2, 3]}
    layer:
      type: PriorBox
      prior_box_param: {min_size: $s.min, step: $s.step, clip: false, variance: [0.1, 0.1, 0.2, 0.2], offset: 0.5}
    bottoms: [{shape: $s.map, fill: 0}, {shape: [1, 1, 250, 330], fill: 0}]
