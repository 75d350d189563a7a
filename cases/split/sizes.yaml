cases:
  - name: sizes
    why: The top diffs are added over whole vectors and then a remainder.
    rules: [split.forward]
    matrix:
      count: [2, 3]
      shape: [[31], [2, 16, 3, 3], [3, 37, 5, 9]]
    layer: {type: Split}
    tops: $count
    bottoms: [{shape: $shape, uniform: {min: -1, max: 1}}]

  - name: tops-in-passes
    why: The top diffs are added a few at a time, and every one must take part.
    rules: [split.forward]
    matrix:
      count: [5, 8, 9, 19, 70]
    layer: {type: Split}
    tops: $count
    bottoms: [{shape: [2, 19], uniform: {min: -1, max: 1}}]

  - name: past-16-bits
    why: Offsets and counts no longer fit in 16 bits.
    rules: [split.forward]
    layer: {type: Split}
    tops: 2
    bottoms: [{shape: [3, 7, 57, 59], uniform: {min: -1, max: 1}}]
    top_diffs:
      - {shape: [3, 7, 57, 59], uniform: {min: -1, max: 1}}
      - {shape: [3, 7, 57, 59], uniform: {min: -1, max: 1}}

  - name: called-again
    why: The layer was just called with other values, in the same shape or another, and must keep nothing of that call.
    rules: [split.forward]
    matrix:
      earlier: [[6, 8], [11, 9], [2, 3], [8, 6]]
    layer: {type: Split}
    tops: 3
    after: [{shape: $earlier, uniform: {min: -1, max: 1}}]
    bottoms: [{shape: [6, 8], uniform: {min: -1, max: 1}}]
