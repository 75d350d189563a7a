cases:
  - name: sizes
    why: The values and the batch each fill vectors and blocks of the sum, or leave a remainder.
    rules: [euclidean_loss.forward]
    matrix:
      shape: [[3, 8], [2, 16, 2, 2], [5, 19], [3, 70], [2, 263], [3, 1031], [37, 5], [263, 3], [1100, 1],
        [2, 3, 17, 31], [2, 3, 37, 47]]
    layer: {type: EuclideanLoss}
    bottoms: [{shape: $shape, uniform: {min: -2, max: 2}}, {shape: $shape, uniform: {min: -1, max: 1}}]

  - name: past-16-bits
    why: Offsets and counts no longer fit in 16 bits.
    rules: [euclidean_loss.forward]
    layer: {type: EuclideanLoss}
    bottoms:
      - {shape: [2, 3, 107, 109], uniform: {min: -2, max: 2}}
      - {shape: [2, 3, 107, 109], uniform: {min: -1, max: 1}}

  - name: called-again
    why: The layer was just called with other values, in the same shape or another, and must keep nothing of that call.
    rules: [euclidean_loss.forward]
    matrix:
      earlier: [[6, 8], [11, 9], [2, 3], [8, 6]]
    layer: {type: EuclideanLoss}
    after: [{shape: $earlier, uniform: {min: -2, max: 2}}, {shape: $earlier, uniform: {min: -1, max: 1}}]
    bottoms: [{shape: [6, 8], uniform: {min: -2, max: 2}}, {shape: [6, 8], uniform: {min: -1, max: 1}}]

  - name: close-bottoms
    why: The bottoms are far from zero and close to each other, so their squares must not be subtracted.
    rules: [euclidean_loss.forward]
    layer: {type: EuclideanLoss}
    bottoms: [{shape: [3, 1031], uniform: {min: 100, max: 101}}, {shape: [3, 1031], uniform: {min: 100, max: 101}}]
