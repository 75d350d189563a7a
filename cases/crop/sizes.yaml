cases:
  - name: sizes
    why: Rows of every length are copied from aligned and unaligned offsets, for packed and unpacked channels.
    rules: [crop.forward]
    matrix:
      s:
        - {id: 2x4x9x11-to-2x4x5x7, shape: [2, 4, 9, 11], to: [2, 4, 5, 7], offset: 2}
        - {id: 2x16x9x24-to-2x16x7x16, shape: [2, 16, 9, 24], to: [2, 16, 7, 16], offset: [1, 4]}
        - {id: 2x19x7x9-to-2x19x4x5, shape: [2, 19, 7, 9], to: [2, 19, 4, 5], offset: [3, 1]}
        - {id: 2x3x9x70-to-2x3x5x37, shape: [2, 3, 9, 70], to: [2, 3, 5, 37], offset: [4, 31]}
        - {id: 1x21x41x43-to-1x21x9x11, shape: [1, 21, 41, 43], to: [1, 21, 9, 11], offset: 31}
        - {id: 2x16x5x7-to-2x8x5x7, shape: [2, 16, 5, 7], to: [2, 8, 5, 7], axis: 1, offset: [4, 0, 0]}
        - {id: 2x32x5x7-to-2x16x3x4, shape: [2, 32, 5, 7], to: [2, 16, 3, 4], axis: 1, offset: [16, 1, 2]}
        - {id: 2x24x3x5-to-2x8x3x5, shape: [2, 24, 3, 5], to: [2, 8, 3, 5], axis: 1, offset: [3, 0, 0]}
        - {id: 2x16x3x5-to-2x7x3x5, shape: [2, 16, 3, 5], to: [2, 7, 3, 5], axis: 1, offset: [8, 0, 0]}
        - {id: 2x300x2x3-to-2x37x2x2, shape: [2, 300, 2, 3], to: [2, 37, 2, 2], axis: 1, offset: [259, 0, 1]}
        - {id: 37x3x4x5-to-19x3x2x3, shape: [37, 3, 4, 5], to: [19, 3, 2, 3], axis: 0, offset: [17, 0, 1, 2]}
        - {id: 1x2x3x1100-to-1x2x2x521, shape: [1, 2, 3, 1100], to: [1, 2, 2, 521], offset: [1, 300]}
        - {id: 1x2x300x4-to-1x2x19x3, shape: [1, 2, 300, 4], to: [1, 2, 19, 3], offset: [263, 1]}
        - {id: 2x8x5x6x19-to-2x8x3x4x17, shape: [2, 8, 5, 6, 19], to: [2, 8, 3, 4, 17], offset: 1}
        - {id: 2x8x9x9-to-2x8x8x8, shape: [2, 8, 9, 9], to: [2, 8, 8, 8]}
        - {id: 1x1x263x263-to-1x1x257x259, shape: [1, 1, 263, 263], to: [1, 1, 257, 259], offset: [5, 3]}
        - {id: 2x67x23x23-to-2x67x5x7, shape: [2, 67, 23, 23], to: [2, 67, 5, 7], offset: 9}
    layer: {type: Crop, crop_param: {offset: $s.offset, axis: $s.axis}}
    bottoms: [{shape: $s.shape, uniform: {min: -1, max: 1}}, {shape: $s.to, fill: 0}]

  - name: called-again
    why: The layer was just called with other values, in the same shape or another, and must keep nothing of that call.
    rules: [crop.forward]
    matrix:
      e: [{shape: [2, 4, 6, 10], to: [2, 4, 3, 5]}, {shape: [3, 4, 9, 13], to: [3, 4, 7, 8]},
        {shape: [1, 4, 4, 5], to: [1, 4, 2, 2]}, {shape: [2, 4, 10, 6], to: [2, 4, 3, 5]},
        {shape: [2, 4, 6, 10], to: [2, 4, 5, 3]}]
    layer: {type: Crop, crop_param: {offset: 1}}
    after: [{shape: $e.shape, uniform: {min: -1, max: 1}}, {shape: $e.to, uniform: {min: -1, max: 1}}]
    bottoms: [{shape: [2, 4, 6, 10], uniform: {min: -1, max: 1}}, {shape: [2, 4, 3, 5], uniform: {min: -1, max: 1}}]

  - name: nine-axes
    why: There are more axes than an engine has loops or slots for.
    rules: [crop.forward]
    layer: {type: Crop, crop_param: {axis: 1, offset: [1, 1, 0, 0, 1, 1, 0, 1]}}
    bottoms:
      - {shape: [2, 3, 2, 1, 2, 3, 2, 2, 3], uniform: {min: -1, max: 1}}
      - {shape: [2, 2, 1, 1, 2, 2, 1, 2, 2], uniform: {min: -1, max: 1}}
