cases:
  - name: sizes
    why: The whole diff is cleared, however long it is.
    rules: [silence.forward]
    matrix:
      shape: [[31], [3, 37, 5, 9], [70001]]
    layer: {type: Silence}
    tops: 0
    bottoms: [{shape: $shape, uniform: {min: -1, max: 1}}]

  - name: 19-bottoms
    why: There are more bottoms than one pass or one table of pointers holds.
    rules: [silence.forward]
    layer: {type: Silence}
    tops: 0
    bottoms: [&a {shape: [2, 19], uniform: {min: -1, max: 1}}, *a, *a, *a, *a, *a, *a, *a, *a, *a, *a, *a, *a, *a, *a,
      *a, *a, *a, *a]

  - name: called-again
    why: The layer was just called with other values, in the same shape or another, and must keep nothing of that call.
    rules: [silence.forward]
    matrix:
      earlier: [[6, 8], [11, 9], [2, 3], [8, 6]]
    layer: {type: Silence}
    tops: 0
    after: [{shape: $earlier, uniform: {min: -1, max: 1}}]
    bottoms: [{shape: [6, 8], uniform: {min: -1, max: 1}}]
