cases:
  - name: two-cells
    why: A square lies on the middle of each cell, and may leave the image.
    rules: [prior_box.forward]
    layer: {type: PriorBox, prior_box_param: {min_size: [6]}}
    bottoms: [{shape: [1, 1, 1, 2], fill: 0}, {shape: [1, 1, 4, 8], fill: 0}]
    expect:
      tops: [[[[-0.125, -0.25, 0.625, 1.25, 0.375, -0.25, 1.125, 1.25], [0.1, 0.1, 0.1, 0.1, 0.1, 0.1, 0.1, 0.1]]]]

  - name: maps
    why: The step need not be whole, the batch does not count, and a missing axis has the size 1.
    rules: [prior_box.forward]
    matrix: {shape: [[1, 1, 3, 4], [3, 2, 2, 2], [2, 3], [1, 2, 3]]}
    layer: {type: PriorBox, prior_box_param: {min_size: [4]}}
    bottoms: [{shape: $shape, normal: {}}, &image {shape: [1, 1, 10, 13], normal: {}}]

  - name: order
    why: Each min_size has its two squares and then its ratios.
    rules: [prior_box.order]
    matrix:
      s:
        - {id: two-sizes, min: [2, 5]}
        - {id: larger, min: [3], max: [7]}
        - {id: ratios, min: [3], max: [7], ratios: [2]}
        - {id: all, min: [3, 2], max: [7, 4], ratios: [2, 3]}
    layer: {type: PriorBox, prior_box_param: {min_size: $s.min, max_size: $s.max, aspect_ratio: $s.ratios}}
    bottoms: [&map {shape: [1, 1, 2, 3], normal: {}}, *image]

  - name: aspect-ratios
    why: Each ratio is followed by its inverse, unless flip is false.
    rules: [prior_box.aspect-ratios]
    matrix: {ratios: [[2], [3, 0.5]], flip: [null, true, false]}
    layer: {type: PriorBox, prior_box_param: {min_size: [4], aspect_ratio: $ratios, flip: $flip}}
    bottoms: [*map, *image]

  - name: repeated-ratio
    why: A ratio counts once, and 1 is always there.
    rules: [prior_box.repeated-ratio]
    matrix: {ratios: [[1, 2], [2, 0.5, 2], [3, 0.3333333, 3.0000005]], flip: [true, false]}
    layer: {type: PriorBox, prior_box_param: {min_size: [4], aspect_ratio: $ratios, flip: $flip}}
    bottoms: [*map, *image]

  - name: whole-sizes
    why: The sizes are truncated, and not rounded.
    rules: [prior_box.whole-sizes]
    matrix: {s: [{id: min, min: [3.9]}, {id: max, min: [3], max: [6.6]}, {id: same, min: [3.2], max: [3.7]}]}
    layer: {type: PriorBox, prior_box_param: {min_size: $s.min, max_size: $s.max, aspect_ratio: [2]}}
    bottoms: [*map, *image]

  - name: step
    why: A given step takes the place of the image size over the map size.
    rules: [prior_box.step]
    matrix: {s: [{id: both, step: 8}, {id: fraction, step: 2.5}, {id: pair, h: 3, w: 6}]}
    layer: {type: PriorBox, prior_box_param: {min_size: [4], step: $s.step, step_h: $s.h, step_w: $s.w}}
    bottoms: [*map, *image]

  - name: offset
    why: The offset is a share of the step.
    rules: [prior_box.offset]
    matrix: {offset: [0, 0.25, 1], step: [null, 3]}
    layer: {type: PriorBox, prior_box_param: {min_size: [4], offset: $offset, step: $step}}
    bottoms: [*map, *image]

  - name: image-size
    why: A given size takes the place of the second bottom's.
    rules: [prior_box.image-size]
    matrix: {s: [{id: both, size: 20}, {id: pair, h: 15, w: 32}], step: [null, 4]}
    layer: {type: PriorBox, prior_box_param: {min_size: [4], img_size: $s.size, img_h: $s.h, img_w: $s.w, step: $step}}
    bottoms: [*map, *image]

  - name: clip
    why: Corners are clamped on both sides, so a box outside the image has no area left.
    rules: [prior_box.clip]
    matrix: {step: [null, 9]}
    layer: {type: PriorBox, prior_box_param: {min_size: [7], clip: true, step: $step}}
    bottoms: [*map, *image]

  - name: variances
    why: One value serves all coordinates, and four are repeated.
    rules: [prior_box.variances]
    matrix: {variance: [[0.3], [0.1, 0.2, 0.3, 0.4]]}
    layer: {type: PriorBox, prior_box_param: {min_size: [4], variance: $variance}}
    bottoms: [*map, *image]

  - name: detectors
    why: These are heads of public detectors.
    rules: [prior_box.order, prior_box.aspect-ratios]
    matrix:
      s:
        - {id: ssd300, min: [30], max: [60], ratios: [2], step: 8, map: [1, 1, 38, 38], image: [1, 1, 300, 300]}
        - {id: last, min: [264], max: [315], ratios: [2], step: 300, map: [1, 1, 1, 1], image: [1, 1, 300, 300]}
        - {id: mobilenet, min: [105], max: [150], ratios: [2, 3], map: [2, 1, 10, 10], image: [2, 1, 300, 300]}
        - {id: pelee, min: [30.4], max: [60.8], ratios: [2, 3], map: [1, 1, 19, 19], image: [1, 1, 304, 304]}
        - {id: faces, min: [10, 16, 24], ratios: [2], step: 8, map: [1, 1, 15, 21], image: [1, 1, 120, 165]}
    layer:
      type: PriorBox
      prior_box_param:
        {min_size: $s.min, max_size: $s.max, aspect_ratio: $s.ratios, step: $s.step, clip: false,
         variance: [0.1, 0.1, 0.2, 0.2], offset: 0.5}
    bottoms: [{shape: $s.map, fill: 0}, {shape: $s.image, fill: 0}]

  - name: bad-sizes
    why: The sizes must be positive, and come in rising pairs.
    rules: [prior_box.sizes]
    matrix: {s: [{id: none}, {id: zero, min: [0]}, {id: equal, min: [4], max: [4]}, {id: few, min: [2, 3], max: [5]}]}
    layer: {type: PriorBox, prior_box_param: {min_size: $s.min, max_size: $s.max}}
    bottoms: [*map, *image]
    expect: rejected

  - name: bad-variances
    why: There must be one or four, all positive.
    rules: [prior_box.variance-count]
    matrix: {variance: [[0.1, 0.2], [0], [0.1, 0.1, 0.2, -0.2]]}
    layer: {type: PriorBox, prior_box_param: {min_size: [4], variance: $variance}}
    bottoms: [*map, *image]
    expect: rejected

  - name: bad-pairs
    why: A pair must be whole and positive, and excludes the single number.
    rules: [prior_box.pairs]
    matrix: {s: [{id: half, h: 4}, {id: both, step: 4, h: 4, w: 4}, {id: zero, step: 0}, {id: half-image, img: 9}]}
    layer:
      {type: PriorBox, prior_box_param: {min_size: [4], step: $s.step, step_h: $s.h, step_w: $s.w, img_w: $s.img}}
    bottoms: [*map, *image]
    expect: rejected
