cases:
  - name: matrix
    why: The values move with their axes.
    rules: [permute.forward, permute.backward]
    layer: {type: Permute, permute_param: {order: [1, 0]}}
    bottoms: [[[1, 2, 3], [4, 5, 6]]]
    expect: {tops: [[[1, 4], [2, 5], [3, 6]]]}

  - name: swaps
    why: These orders are their own inverses.
    rules: [permute.forward, permute.backward]
    matrix: {order: [[0, 1, 2, 3], [0, 1, 3, 2], [0, 3, 2, 1], [2, 3, 0, 1]]}
    layer: {type: Permute, permute_param: {order: $order}}
    bottoms: [{shape: [2, 3, 4, 5], normal: {}}]

  - name: rotations
    why: An order that is not its own inverse shows which way it is read, even where all sizes are equal.
    rules: [permute.direction]
    matrix: {order: [[0, 2, 3, 1], [0, 3, 1, 2], [1, 2, 3, 0]], shape: [[2, 2, 2, 2], [2, 3, 4, 5]]}
    layer: {type: Permute, permute_param: {order: $order}}
    bottoms: [{shape: $shape, normal: {}}]

  - name: short-order
    why: The missing axes follow in ascending order.
    rules: [permute.short-order]
    matrix: {order: [[], [1], [0, 2]]}
    layer: {type: Permute, permute_param: {order: $order}}
    bottoms: [{shape: [2, 3, 4], normal: {}}]

  - name: six-axes
    why: Any number of axes can be permuted, as a pixel shuffle does.
    rules: [permute.direction]
    layer: {type: Permute, permute_param: {order: [0, 1, 4, 2, 5, 3]}}
    bottoms: [{shape: [1, 2, 2, 2, 3, 3], normal: {}}]

  - name: detection-heads
    why: A detector moves its channels last, at sizes that leave a remainder in every block.
    rules: [permute.forward]
    matrix: {shape: [[1, 12, 19, 19], [2, 126, 5, 3], [1, 17, 33, 65], [3, 24, 1, 1]]}
    layer: {type: Permute, permute_param: {order: [0, 2, 3, 1]}}
    bottoms: [{shape: $shape, normal: {}}]

  - name: missing-axis
    why: The bottom has no axis 2.
    rules: [permute.axis-range]
    layer: {type: Permute, permute_param: {order: [0, 2]}}
    bottoms: [[[1, 2]]]
    expect: rejected

  - name: repeated-axis
    why: An axis cannot be named twice.
    rules: [permute.repeated-axis]
    layer: {type: Permute, permute_param: {order: [1, 1]}}
    bottoms: [[[1, 2]]]
    expect: rejected
