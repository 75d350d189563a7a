cases:
  - name: three-parts
    why: The parts start on and off the bounds of packed channels, and are copied in runs of every length.
    rules: [slice.forward]
    matrix:
      s:
        - {id: 2x4+4+4x3x5, shape: [2, 12, 3, 5], axis: 1, points: [4, 8]}
        - {id: 2x8+16+8x3x5, shape: [2, 32, 3, 5], axis: 1, points: [8, 24]}
        - {id: 2x16+32+16x3x5, shape: [2, 64, 3, 5], axis: 1, points: [16, 48]}
        - {id: 2x8+4+12x3x5, shape: [2, 24, 3, 5], axis: 1, points: [8, 12]}
        - {id: 2x4+3+9x3x5, shape: [2, 16, 3, 5], axis: 1, points: [4, 7]}
        - {id: 2x3+5+8x3x5, shape: [2, 16, 3, 5], axis: 1, points: [3, 8]}
        - {id: 2x16+19+13x3x5, shape: [2, 48, 3, 5], axis: 1, points: [16, 35]}
        - {id: 2x263+70+3x3x5, shape: [2, 336, 3, 5], axis: 1, points: [263, 333]}
        - {id: 3x24+8+16x7x11, shape: [3, 48, 7, 11], axis: 1, points: [24, 32]}
        - {id: 2x1+3+2x17x31, shape: [2, 6, 17, 31], axis: 1, points: [1, 4]}
        - {id: 37x19+16+70, shape: [37, 105], axis: 1, points: [19, 35]}
        - {id: 263x1+2+1, shape: [263, 4], axis: 1, points: [1, 3]}
        - {id: 4+19+9x8x3x5, shape: [32, 8, 3, 5], axis: 0, points: [4, 23]}
        - {id: 2x8x4+19+8x7, shape: [2, 8, 31, 7], axis: 2, points: [4, 23]}
        - {id: 2x16x3x8+19+5, shape: [2, 16, 3, 32], axis: 3, points: [8, 27]}
        - {id: 2x3x5x37+1+70, shape: [2, 3, 5, 108], axis: 3, points: [37, 38]}
        - {id: 2x1031+4111+263, shape: [2, 5405], axis: 1, points: [1031, 5142]}
        - {id: 2x2x3x2x5+8+4x3, shape: [2, 2, 3, 2, 17, 3], axis: 4, points: [5, 13]}
        - {id: 2x13+1+2x47x53, shape: [2, 16, 47, 53], axis: 1, points: [13, 14]}
        - {id: 66001+19+263, shape: [66283], axis: 0, points: [66001, 66020]}
    layer: {type: Slice, slice_param: {axis: $s.axis, slice_point: $s.points}}
    tops: 3
    bottoms: [{shape: $s.shape, uniform: {min: -1, max: 1}}]

  - name: many-equal-parts
    why: There are more tops than one pass or one table of pointers holds, or just two.
    rules: [slice.forward]
    matrix:
      s: [{shape: [2, 32, 3, 5], tops: 2}, {shape: [2, 12, 3, 5], tops: 2}, {shape: [2, 8, 3, 38], tops: 2, axis: 3},
        {shape: [2, 48, 3], tops: 6}, {shape: [2, 57, 3], tops: 19}, {shape: [2, 140], tops: 70}]
    layer: {type: Slice, slice_param: {axis: $s.axis}}
    tops: $s.tops
    bottoms: [{shape: $s.shape, uniform: {min: -1, max: 1}}]

  - name: many-points
    why: Each of many tops has a size of its own.
    rules: [slice.forward]
    layer:
      type: Slice
      slice_param: {slice_point: [4, 5, 13, 16, 21, 25, 29, 30, 38, 41, 46, 50, 54, 55, 63, 66, 71, 75]}
    tops: 19
    bottoms: [{shape: [2, 80, 3], uniform: {min: -1, max: 1}}]

  - name: called-again
    why: The layer was just called with other values, in the same shape or another, and must keep nothing of that call.
    rules: [slice.forward]
    matrix:
      earlier: [[2, 8, 6, 10], [3, 8, 9, 13], [1, 8, 4, 5], [2, 10, 6, 8]]
    layer: {type: Slice}
    tops: 2
    after: [{shape: $earlier, uniform: {min: -1, max: 1}}]
    bottoms: [{shape: [2, 8, 6, 10], uniform: {min: -1, max: 1}}]

  - name: nine-axes
    why: There are more axes than an engine has loops or slots for.
    rules: [slice.forward]
    layer: {type: Slice, slice_param: {axis: 7}}
    tops: 2
    bottoms: [{shape: [2, 3, 2, 1, 2, 3, 2, 2, 3], uniform: {min: -1, max: 1}}]
