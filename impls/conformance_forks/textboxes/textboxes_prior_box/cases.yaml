cases:
  - name: one-cell
    why: The copy lies half a cell lower, and is clipped.
    rules: [textboxes_prior_box.forward]
    layer: {type: PriorBox, prior_box_param: {min_size: 4}}
    bottoms: [{shape: [1, 1, 1, 1], fill: 0}, {shape: [1, 1, 8, 8], fill: 0}]
    expect: {tops: [[[[0.25, 0.25, 0.75, 0.75, 0.25, 0.75, 0.75, 1], [0.1, 0.1, 0.1, 0.1, 0.1, 0.1, 0.1, 0.1]]]]}

  - name: maps
    why: The copies move by half the step between rows, and not that between columns.
    rules: [textboxes_prior_box.forward]
    matrix: {shape: [[1, 1, 3, 2], [2, 2, 2, 5]], clip: [null, false, true]}
    layer: {type: PriorBox, prior_box_param: {min_size: 4, clip: $clip}}
    bottoms: [{shape: $shape, normal: {}}, &image {shape: [1, 1, 10, 13], normal: {}}]

  - name: order
    why: Each box is directly followed by its copy.
    rules: [prior_box.aspect-ratios]
    matrix: {max: [null, 7], flip: [null, false]}
    layer: {type: PriorBox, prior_box_param: {min_size: 3, max_size: $max, aspect_ratio: [2, 3], flip: $flip}}
    bottoms: [&map {shape: [1, 1, 2, 3], normal: {}}, *image]

  - name: fractions
    why: The sizes are not truncated.
    rules: [textboxes_prior_box.fractions]
    matrix: {max: [null, 6.6]}
    layer: {type: PriorBox, prior_box_param: {min_size: 3.9, max_size: $max}}
    bottoms: [*map, *image]

  - name: detector
    why: These are heads of the published model.
    rules: [prior_box.aspect-ratios]
    matrix:
      s:
        - {id: first, min: 30, map: [1, 1, 38, 38]}
        - {id: second, min: 60, max: 114, map: [1, 1, 19, 19]}
        - {id: last, min: 276, max: 330, map: [1, 1, 1, 1]}
    layer:
      type: PriorBox
      prior_box_param:
        {min_size: $s.min, max_size: $s.max, aspect_ratio: [2, 3, 5, 7, 10], flip: false, clip: true,
         variance: [0.1, 0.1, 0.2, 0.2]}
    bottoms: [{shape: $s.map, fill: 0}, {shape: [1, 1, 300, 300], fill: 0}]

  - name: bad-sizes
    why: There must be a min_size, and a max_size must be greater.
    rules: [prior_box.sizes]
    matrix: {s: [{id: none}, {id: equal, min: 4, max: 4}]}
    layer: {type: PriorBox, prior_box_param: {min_size: $s.min, max_size: $s.max}}
    bottoms: [*map, *image]
    expect: rejected
