cases:
  - name: square
    why: Two groups of two channels are dealt out in turn.
    rules: [shuffle_channel.forward, shuffle_channel.backward]
    layer: {type: ShuffleChannel, shuffle_channel_param: {group: 2}}
    bottoms: [{shape: [1, 4, 1, 2], values: [1, 2, 3, 4, 5, 6, 7, 8]}]
    expect: {tops: [{shape: [1, 4, 1, 2], values: [1, 2, 5, 6, 3, 4, 7, 8]}]}

  - name: two-groups-of-three
    why: Three groups of two would give 1 3 5 2 4 6.
    rules: [shuffle_channel.direction]
    layer: {type: ShuffleChannel, shuffle_channel_param: {group: 2}}
    bottoms: [{shape: [1, 6, 1, 1], values: [1, 2, 3, 4, 5, 6]}]
    expect: {tops: [{shape: [1, 6, 1, 1], values: [1, 4, 2, 5, 3, 6]}]}

  - name: default-group
    why: Without a group nothing moves.
    rules: [shuffle_channel.default-group]
    matrix: {shape: [[1, 4, 1, 1], [2, 6, 2, 3]]}
    layer: {type: ShuffleChannel}
    bottoms: [{shape: $shape, normal: {}}]

  - name: groups
    why: Every divisor of the channels is a group. With 1 and with all of them nothing moves.
    rules: [shuffle_channel.forward]
    matrix: {group: [1, 2, 3, 4, 6, 12]}
    layer: {type: ShuffleChannel, shuffle_channel_param: {group: $group}}
    bottoms: [{shape: [2, 12, 2, 3], normal: {}}]

  - name: squares
    why: With as many groups as each has channels, the shuffle is its own inverse.
    rules: [shuffle_channel.forward, shuffle_channel.backward]
    matrix: {s: [{id: 3, group: 3, shape: [2, 9, 2, 3]}, {id: 4, group: 4, shape: [3, 16, 3, 1]}]}
    layer: {type: ShuffleChannel, shuffle_channel_param: {group: $s.group}}
    bottoms: [{shape: $s.shape, normal: {}}]

  - name: shufflenets
    why: The channels and groups of ShuffleNet V1 and V2, whose groups end in the middle of a vector.
    rules: [shuffle_channel.forward]
    matrix:
      s:
        - {id: v1-60, group: 3, shape: [1, 60, 28, 28]}
        - {id: v1-120, group: 3, shape: [2, 120, 14, 14]}
        - {id: v1-240, group: 3, shape: [1, 240, 7, 7]}
        - {id: v2-116, group: 2, shape: [1, 116, 28, 28]}
        - {id: v2-232, group: 2, shape: [2, 232, 7, 9]}
        - {id: v2-464, group: 2, shape: [1, 464, 7, 7]}
    layer: {type: ShuffleChannel, shuffle_channel_param: {group: $s.group}}
    bottoms: [{shape: $s.shape, normal: {}}]

  - name: packed-channels
    why: Engines that pack 4, 8 or 16 channels have a kernel for each small group, and another for odd packs.
    rules: [shuffle_channel.forward]
    matrix: {group: [2, 3, 4, 8], shape: [[1, 24, 3, 5], [2, 48, 5, 5], [1, 192, 3, 3]]}
    layer: {type: ShuffleChannel, shuffle_channel_param: {group: $group}}
    bottoms: [{shape: $shape, normal: {}}]

  - name: called-again
    why: The layer was just called with other channels and sizes, and must keep nothing of that call.
    rules: [shuffle_channel.forward]
    matrix: {earlier: [[2, 6, 3, 2], [1, 10, 4, 5]]}
    layer: {type: ShuffleChannel, shuffle_channel_param: {group: 2}}
    after: [{shape: $earlier, normal: {}}]
    bottoms: [{shape: [2, 6, 2, 3], normal: {}}]

  - name: non-finite
    why: The values are only moved, so NaN stays in its own channel, as it would not in a 1x1 convolution.
    rules: [shuffle_channel.forward]
    layer: {type: ShuffleChannel, shuffle_channel_param: {group: 2}}
    bottoms: [{shape: [1, 4, 1, 1], values: [1, .nan, .inf, -.inf]}]

  - name: fewer-axes
    why: The top gains axes of size 1.
    rules: [shuffle_channel.four-axes]
    matrix: {shape: [[2, 4], [2, 4, 3]]}
    layer: {type: ShuffleChannel, shuffle_channel_param: {group: 2}}
    bottoms: [{shape: $shape, normal: {}}]

  - name: second-bottom
    why: A second bottom is not read.
    rules: [shuffle_channel.extra-bottoms]
    layer: {type: ShuffleChannel, shuffle_channel_param: {group: 2}}
    bottoms: [{shape: [1, 4, 1, 2], normal: {}}, [1, 2, 3]]

  - name: bad-group
    why: The groups must be equal and not empty.
    rules: [shuffle_channel.whole-groups]
    matrix: {group: [0, 4, 12, 2147483648]}
    layer: {type: ShuffleChannel, shuffle_channel_param: {group: $group}}
    bottoms: [{shape: [1, 6, 1, 1], normal: {}}]
    expect: rejected

  - name: no-channels
    why: A vector has no axis 1.
    rules: [layer.axis-range]
    layer: {type: ShuffleChannel}
    bottoms: [[1, 2]]
    expect: rejected

  - name: five-axes
    why: The bottom is read as an image.
    rules: [layer.four-axes]
    layer: {type: ShuffleChannel, shuffle_channel_param: {group: 2}}
    bottoms: [{shape: [1, 4, 1, 2, 2], normal: {}}]
    expect: rejected
