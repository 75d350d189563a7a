cases:
  - name: places
    why: Each value goes to the cell that its index names, in a top of twice the size.
    rules: [segnet_upsample.forward, segnet_upsample.backward]
    layer: {type: Upsample}
    bottoms: [[[[[5, -7]]]], [[[[4, 3]]]]]
    expect: {tops: [[[[[0, 0, 0, -7], [5, 0, 0, 0]]]]]}

  - name: planes
    why: Every plane counts its cells from 0.
    rules: [segnet_upsample.forward]
    layer: {type: Upsample, upsample_param: {scale: 2}}
    bottoms:
      - {shape: [2, 2, 2, 3], normal: {}}
      - shape: [2, 2, 2, 3]
        values:
          [6, 9, 11, 12, 15, 17, 1, 2, 4, 19, 20, 23, 6, 8, 10, 18, 20, 22, 6, 8, 4, 19, 21, 17]

  - name: many-channels
    why: SegNet and ENet undo a 2x2 pooling so, here with channels that leave a remainder.
    rules: [segnet_upsample.forward]
    layer: {type: Upsample, upsample_param: {scale: 2}}
    bottoms:
      - {shape: [1, 9, 3, 5], normal: {}}
      - shape: [1, 9, 3, 5]
        values:
          [1, 13, 14, 6, 9, 30, 33, 35, 27, 38, 50, 53, 55, 56, 59, 0, 13, 4, 16, 18, 30, 33, 25, 26, 29, 41, 52, 54,
          47, 59, 10, 2, 15, 17, 8, 21, 33, 34, 37, 29, 50, 43, 45, 56, 48, 0, 13, 14, 7, 9, 21, 32, 24, 36,
          29, 41, 52, 55, 46, 48, 10, 3, 15, 6, 19, 21, 32, 34, 36, 28, 51, 42, 54, 46, 58, 1, 12, 5, 17,
          19, 31, 23, 35, 36, 39, 40, 52, 54, 46, 48, 11, 3, 15, 17, 19, 31, 22, 24, 27, 38, 41, 42, 45, 47,
          58, 11, 2, 14, 17, 19, 20, 23, 35, 37, 28, 41, 43, 54, 46, 58, 0, 2, 4, 16, 19, 31, 32, 35, 27,
          29, 41, 53, 54, 56, 59]

  - name: size
    why: SegNet gives the size where an odd one was pooled, and leaves the scale in.
    rules: [segnet_upsample.size]
    layer: {type: Upsample, upsample_param: {scale: 2, upsample_h: 5, upsample_w: 6}}
    bottoms:
      - {shape: [1, 2, 3, 3], normal: {}}
      - shape: [1, 2, 3, 3]
        values:
          [1, 3, 4, 13, 15, 16, 25, 27, 29, 6, 8, 10, 12, 15, 22, 25, 26, 29]

  - name: odd-width
    why: The mask counts in rows of the given width.
    rules: [segnet_upsample.size]
    layer: {type: Upsample, upsample_param: {upsample_h: 3, upsample_w: 7, pad_out_w: true}}
    bottoms:
      - {shape: [2, 1, 2, 4], normal: {}}
      - shape: [2, 1, 2, 4]
        values:
          [8, 9, 12, 13, 15, 17, 19, 20, 8, 3, 12, 6, 15, 17, 19, 20]

  - name: scale
    why: A scale of 3 undoes a 3x3 pooling.
    rules: [segnet_upsample.scale]
    layer: {type: Upsample, upsample_param: {scale: 3}}
    bottoms:
      - {shape: [1, 2, 2, 2], normal: {}}
      - shape: [1, 2, 2, 2]
        values:
          [1, 5, 26, 35, 1, 10, 26, 21]

  - name: scale-per-axis
    why: scale_h is for the rows.
    rules: [segnet_upsample.scale]
    layer: {type: Upsample, upsample_param: {scale_h: 2, scale_w: 3}}
    bottoms:
      - {shape: [1, 2, 2, 2], normal: {}}
      - shape: [1, 2, 2, 2]
        values:
          [8, 4, 14, 23, 6, 3, 19, 22]

  - name: pad-out-height
    why: The pooled plane had an odd height.
    rules: [segnet_upsample.pad-out]
    layer: {type: Upsample, upsample_param: {pad_out_h: true}}
    bottoms:
      - {shape: [1, 2, 2, 2], normal: {}}
      - shape: [1, 2, 2, 2]
        values:
          [5, 7, 8, 10, 4, 2, 9, 11]

  - name: pad-out-width
    why: The pooled plane had an odd width.
    rules: [segnet_upsample.pad-out]
    layer: {type: Upsample, upsample_param: {pad_out_w: true}}
    bottoms:
      - {shape: [1, 2, 2, 3], normal: {}}
      - shape: [1, 2, 2, 3]
        values:
          [0, 2, 9, 16, 13, 19, 6, 7, 4, 10, 17, 14]

  - name: overlapping-windows
    why: Neighbouring 3x3 windows with a stride of 2 can share a maximum.
    rules: [segnet_upsample.repeated-index]
    layer: {type: Upsample, upsample_param: {upsample_h: 7, upsample_w: 9}}
    bottoms:
      - {shape: [1, 3, 3, 4], normal: {}}
      - shape: [1, 3, 3, 4]
        values:
          [10, 4, 6, 24, 19, 31, 40, 34, 55, 56, 42, 44, 1, 13, 4, 7, 36, 39, 40, 35, 47, 56, 51, 44, 0, 22, 6, 26,
          29, 29, 41, 44, 47, 47, 59, 52]

  - name: large-indices
    why: A 16-bit float cannot hold these indices.
    rules: [segnet_upsample.size]
    layer: {type: Upsample, upsample_param: {upsample_h: 23, upsample_w: 100}}
    bottoms: [{shape: [1, 1, 2, 2], normal: {}}, [[[[257, 1027], [2051, 2299]]]]]

  - name: any-cell
    why: An index need not lie in its value's own block.
    rules: [segnet_upsample.forward]
    layer: {type: Upsample}
    bottoms: [[[[[1, 2], [3, 4]]]], [[[[15, 0], [1, 6]]]]]

  - name: lone-size
    why: A height without a width leaves the scale in force.
    rules: [segnet_upsample.lone-size]
    layer: {type: Upsample, upsample_param: {upsample_h: 5}}
    bottoms: [[[[[5, -7]]]], [[[[4, 3]]]]]

  - name: repeated-index
    why: The last value stays, although it is neither the largest nor the smallest.
    rules: [segnet_upsample.repeated-index]
    layer: {type: Upsample}
    bottoms: [[[[[1, 5, 3]]]], [[[[2, 2, 2]]]]]
    expect: {tops: [[[[[0, 0, 3, 0, 0, 0], [0, 0, 0, 0, 0, 0]]]]]}

  - name: repeated-gradient
    why: The overwritten value gets the diff too.
    rules: [segnet_upsample.repeated-gradient]
    layer: {type: Upsample}
    bottoms: [[[[[1, 5]]]], [[[[1, 1]]]]]
    top_diffs: [[[[[1, 2, 3, 4], [5, 6, 7, 8]]]]]
    expect: {bottom_diffs: [[[[[2, 2]]]], null]}

  - name: fractional-index
    why: An index is truncated towards zero.
    rules: [segnet_upsample.fractional-index]
    layer: {type: Upsample}
    bottoms: [[[[[5, -7]]]], [[[[-0.25, 2.75]]]]]

  - name: non-finite
    why: The cells around an infinity stay 0.
    rules: [segnet_upsample.non-finite]
    layer: {type: Upsample}
    bottoms: [[[[[inf, nan, 2]]]], [[[[1, 8, 5]]]]]

  - name: index-range
    why: A plane of 2x2 cells has no cell 4.
    rules: [segnet_upsample.index-range]
    layer: {type: Upsample}
    bottoms: [[[[[1]], [[2]]]], [[[[4]], [[0]]]]]
    expect: rejected

  - name: mask-shape
    why: One mask does not serve several channels, and both bottoms need four axes.
    rules: [segnet_upsample.mask-shape]
    matrix:
      s: [{id: channels, bottom: [1, 2, 1, 1], mask: [1, 1, 1, 1]}, {id: axes, bottom: [1, 1, 1], mask: [1, 1, 1]}]
    layer: {type: Upsample}
    bottoms: [{shape: $s.bottom, fill: 1}, {shape: $s.mask, fill: 0}]
    expect: rejected

  - name: scale-fields
    why: These fields contradict each other, or are incomplete.
    rules: [segnet_upsample.scale-fields]
    matrix: {p: [{id: lone, h: 2}, {id: all, scale: 2, h: 2, w: 2}, {id: pad-out, scale: 3, pad: true}]}
    layer: {type: Upsample, upsample_param: {scale: $p.scale, scale_h: $p.h, scale_w: $p.w, pad_out_h: $p.pad}}
    bottoms: [[[[[1]]]], [[[[0]]]]]
    expect: rejected

  - name: invalid-sizes
    why: Neither a scale nor a given side may be 1.
    rules: [segnet_upsample.invalid-sizes]
    matrix: {p: [{id: scale, scale: 1}, {id: size, h: 1, w: 2}]}
    layer: {type: Upsample, upsample_param: {scale: $p.scale, upsample_h: $p.h, upsample_w: $p.w}}
    bottoms: [[[[[1]]]], [[[[0]]]]]
    expect: rejected
