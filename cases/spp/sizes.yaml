cases:
  - name: pyramids
    why: Bins of many cells, for packed and for unpacked channels.
    rules: [spp.forward]
    matrix:
      m: [{pool: MAX}, {pool: AVE}]
      s: [{shape: [2, 16, 13, 13], height: 3}, {shape: [2, 19, 7, 10], height: 2}, {shape: [1, 263, 4, 4], height: 2},
        {shape: [37, 2, 4, 6], height: 2}, {shape: [2, 4, 23, 31], height: 4}, {shape: [1, 2, 47, 64], height: 5}]
    layer: {type: SPP, spp_param: {pool: $m.pool, pyramid_height: $s.height}}
    bottoms: [{shape: $s.shape, uniform: {min: -3, max: 1}}]

  - name: past-16-bits
    why: Offsets and counts no longer fit in 16 bits.
    rules: [spp.forward]
    matrix:
      m: [{pool: MAX}, {pool: AVE}]
    layer: {type: SPP, spp_param: {pool: $m.pool, pyramid_height: 2}}
    bottoms: [{shape: [1, 1, 259, 263], uniform: {min: -3, max: 1}}]

  - name: ties
    why: The first maximum of a bin takes the gradient, whichever lane or pass the others fall in.
    rules: [spp.forward]
    layer: {type: SPP, spp_param: {pyramid_height: 3}}
    bottoms: [{shape: [2, 8, 13, 35], choice: [0, 0, 1, 2]}]

  - name: called-again
    why: The layer was just called with other values, in the same shape or another, and must keep nothing of that call.
    rules: [spp.forward]
    matrix:
      earlier: [[2, 8, 6, 10], [3, 8, 9, 13], [1, 8, 4, 5], [2, 8, 10, 6], [4, 8, 3, 10]]
    layer: {type: SPP, spp_param: {pyramid_height: 2}}
    after: [{shape: $earlier, uniform: {min: -1, max: 1}}]
    bottoms: [{shape: [2, 8, 6, 10], uniform: {min: -1, max: 1}}]
