cases:
  - name: one-bottom
    why: There is no top, and the gradient is zero.
    rules: [silence.forward, silence.backward]
    matrix: {shape: [[], [2], [2, 3], [2, 3, 1, 2], [1, 2, 1, 2, 2]]}
    layer: {type: Silence}
    bottoms: [{shape: $shape, normal: {}}]
    tops: 0

  - name: non-finite
    why: The gradient is set to zero, not multiplied by it.
    rules: [silence.forward, silence.backward]
    layer: {type: Silence}
    bottoms: [[[.nan, .inf, -.inf]]]
    tops: 0

  - name: three-bottoms
    why: Each bottom gets zeros of its own shape.
    rules: [silence.many-bottoms]
    layer: {type: Silence}
    bottoms: [[[1, 2]], [3, 4, 5], 6]
    tops: 0

  - name: a-top
    why: Silence cannot pass its bottom on.
    rules: [layer.blob-counts]
    layer: {type: Silence}
    bottoms: [[1]]
    expect: rejected

  - name: no-bottom
    why: Silence needs a bottom.
    rules: [layer.blob-counts]
    layer: {type: Silence}
    bottoms: []
    tops: 0
    expect: rejected
