cases:
  - name: plain
    why: Each plane of the second bottom is scaled, and the third bottom is added.
    rules: [axpy.forward, axpy.backward]
    layer: {type: Axpy}
    bottoms:
      - {shape: [1, 2, 1, 1], values: [2, -0.5]}
      - {shape: [1, 2, 1, 2], values: [1, 2, 3, 4]}
      - {shape: [1, 2, 1, 2], values: [10, 20, 30, 40]}
    expect: {tops: [{shape: [1, 2, 1, 2], values: [12, 24, 28.5, 38]}]}

  - name: one-item
    why: The factors follow the channels, whichever other size equals their number.
    rules: [axpy.forward, axpy.backward]
    matrix: {shape: [[1, 3, 1, 1], [1, 3, 3, 3], [1, 3, 2, 5], [1, 3, 4, 1]]}
    layer: {type: Axpy}
    bottoms: [{shape: [1, 3, 1, 1], normal: {}}, {shape: $shape, normal: {}}, {shape: $shape, normal: {}}]

  - name: batch
    why: The second item has other factors than the first.
    rules: [axpy.per-item]
    matrix: {shape: [[2, 2, 1, 2], [2, 2, 3, 4]]}
    layer: {type: Axpy}
    bottoms: [{shape: [2, 2, 1, 1], normal: {}}, {shape: $shape, normal: {}}, {shape: $shape, normal: {}}]

  - name: matrix-of-factors
    why: Factors with two axes belong to the items and channels, even where they would broadcast over a plane.
    rules: [axpy.matrix-of-factors]
    matrix:
      s:
        - {id: one-item, a: [1, 2], x: [1, 2, 2, 2]}
        - {id: equal-sizes, a: [3, 3], x: [3, 3, 3, 3]}
        - {id: unequal-sizes, a: [2, 3], x: [2, 3, 4, 5]}
    layer: {type: Axpy}
    bottoms: [{shape: $s.a, normal: {}}, {shape: $s.x, normal: {}}, {shape: $s.x, normal: {}}]

  - name: blocks
    why: The blocks of SE-ResNet and of waifu2x, whose factors come from a Sigmoid, and sizes that leave remainders.
    rules: [axpy.forward]
    matrix:
      s:
        - {id: se-resnet-first, a: [1, 32, 1, 1], x: [1, 32, 56, 56]}
        - {id: se-resnet-last, a: [1, 2048, 1, 1], x: [1, 2048, 7, 7]}
        - {id: waifu2x, a: [1, 64], x: [1, 64, 68, 68]}
        - {id: waifu2x-oblong, a: [1, 64], x: [1, 64, 21, 17]}
        - {id: packed, a: [2, 16, 1, 1], x: [2, 16, 7, 9]}
        - {id: odd, a: [3, 19, 1, 1], x: [3, 19, 5, 13]}
        - {id: one-cell, a: [5, 263], x: [5, 263, 1, 1]}
    layer: {type: Axpy}
    bottoms: [{shape: $s.a, uniform: {}}, {shape: $s.x, normal: {}}, {shape: $s.x, normal: {}}]

  - name: special-factors
    why: A BLAS has its own path for the factors 0 and 1.
    rules: [axpy.forward]
    layer: {type: Axpy}
    bottoms:
      - {shape: [1, 3, 1, 1], values: [0, 1, -1]}
      - {shape: [1, 3, 2, 3], normal: {}}
      - {shape: [1, 3, 2, 3], normal: {}}

  - name: called-again
    why: The layer was just called with smaller or larger planes, and must keep nothing of that call.
    rules: [axpy.forward]
    matrix: {earlier: [[1, 3, 1, 2], [1, 3, 5, 6]]}
    layer: {type: Axpy}
    after: [{shape: [1, 3, 1, 1], normal: {}}, {shape: $earlier, normal: {}}, {shape: $earlier, normal: {}}]
    bottoms: [{shape: [1, 3, 1, 1], normal: {}}, {shape: [1, 3, 3, 4], normal: {}}, {shape: [1, 3, 3, 4], normal: {}}]

  - name: other-ranks
    why: Only the first two axes of the bottoms must agree.
    rules: [axpy.other-ranks]
    matrix: {a: [[2, 3], [2, 3, 1], [2, 3, 1, 1], [2, 3, 1, 1, 1]], x: [[2, 3], [2, 3, 4]]}
    layer: {type: Axpy}
    bottoms: [{shape: $a, normal: {}}, {shape: $x, normal: {}}, {shape: $x, normal: {}}]

  - name: spare-factors
    why: The first values serve as the factors, even where all three bottoms have one shape.
    rules: [axpy.spare-factors]
    matrix: {a: [[2, 3, 4], [2, 3, 1, 2, 1]]}
    layer: {type: Axpy}
    bottoms: [{shape: $a, normal: {}}, {shape: [2, 3, 4], normal: {}}, {shape: [2, 3, 4], normal: {}}]

  - name: non-finite
    why: Infinities of opposite signs give NaN, and so does an infinite factor on 0.
    rules: [axpy.non-finite]
    layer: {type: Axpy}
    bottoms:
      - {shape: [1, 4, 1, 1], values: [2, .inf, .nan, 3]}
      - {shape: [1, 4, 1, 2], values: [.inf, .inf, 0, -1, 1, 2, 1, 2]}
      - {shape: [1, 4, 1, 2], values: [1, -.inf, 1, 1, 1, 1, .nan, 1]}

  - name: factors-do-not-fit
    why: The factors are not broadcast, and do not vary within a plane.
    rules: [axpy.factor-shape]
    matrix: {a: [[1, 3, 1, 1], [2, 1, 1, 1], [3, 2], [2, 3, 2, 2], [2, 3, 1, 2]]}
    layer: {type: Axpy}
    bottoms: [{shape: $a, normal: {}}, {shape: [2, 3, 2, 2], normal: {}}, {shape: [2, 3, 2, 2], normal: {}}]
    expect: rejected

  - name: shapes-differ
    why: The third bottom is neither broadcast nor reshaped.
    rules: [axpy.same-shapes]
    matrix: {y: [[1, 2, 1, 1], [1, 2, 3, 2], [1, 2, 6]]}
    layer: {type: Axpy}
    bottoms: [{shape: [1, 2, 1, 1], normal: {}}, {shape: [1, 2, 2, 3], normal: {}}, {shape: $y, normal: {}}]
    expect: rejected

  - name: vectors
    why: A vector has no channels.
    rules: [layer.axis-range]
    layer: {type: Axpy}
    bottoms: [[1, 2], [3, 4], [5, 6]]
    expect: rejected

  - name: five-axes
    why: The second bottom is read as an image.
    rules: [layer.four-axes]
    layer: {type: Axpy}
    bottoms: [[[1, 2]], {shape: [1, 2, 1, 2, 2], normal: {}}, {shape: [1, 2, 1, 2, 2], normal: {}}]
    expect: rejected

  - name: two-bottoms
    why: The layer takes three bottoms.
    rules: [layer.blob-counts]
    layer: {type: Axpy}
    bottoms: [[[1, 2]], [[3, 4]]]
    expect: rejected
