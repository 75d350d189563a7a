cases:
  - name: constant
    why: Every cell gets the value, and a filler without a type is a constant.
    rules: [filler.forward]
    matrix: {type: [null, constant], value: [null, 0.2, -3], shape: [[], [3], [2, 3, 2, 2]]}
    filler: {type: $type, value: $value}
    shape: $shape

  - name: unread-fields
    why: A constant ignores the fields of the other fillers.
    rules: [filler.forward]
    filler: {value: 1, min: 5, max: 2, mean: 3, std: -1, variance_norm: FAN_OUT}
    shape: [2, 2]

  - name: uniform-of-one-value
    why: Equal bounds leave nothing to draw.
    rules: [filler.uniform]
    filler: {type: uniform, min: 0.5, max: 0.5}
    shape: [4]

  - name: bilinear
    why: Every plane holds the same kernel, which both revisions centre at these sizes.
    rules: [filler.bilinear]
    matrix: {size: [4, 1, 5, 8, 16], channels: [{id: grouped, in: 3, out: 1}, {id: full, in: 2, out: 2}]}
    filler: {type: bilinear}
    shape: [$channels.in, $channels.out, $size, $size]

  - name: bilinear-off-centre
    why: At these sizes the kernel of 1.0 is lopsided, and master's is not.
    rules: [filler.bilinear-centre]
    matrix: {size: [3, 2, 6, 7, 10]}
    filler: {type: bilinear}
    shape: [2, 1, $size, $size]

  - name: impossible
    why: The filler does not exist, or aborts on these fields or this shape.
    rules: [layer.filler]
    matrix:
      f:
        - {id: unknown, type: normal, shape: [2, 2]}
        - {id: bounds, type: uniform, min: 2, shape: [2, 2]}
        - {id: deviation, type: gaussian, std: 0, shape: [2, 2]}
        - {id: too-dense, type: gaussian, sparse: 3, shape: [2, 2]}
        - {id: sparse-xavier, type: xavier, sparse: 1, shape: [2, 2]}
        - {id: oblong, type: bilinear, shape: [1, 1, 2, 4]}
        - {id: flat, type: bilinear, shape: [4, 4]}
    filler: {type: $f.type, min: $f.min, std: $f.std, sparse: $f.sparse}
    shape: $f.shape
    expect: rejected
