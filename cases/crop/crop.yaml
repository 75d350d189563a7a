cases:
  - name: corner-not-centre
    why: With no offset the top left corner is kept, not the centre.
    rules: [crop.forward, crop.backward]
    layer: {type: Crop}
    bottoms: [[[[[1, 2, 3], [4, 5, 6], [7, 8, 9]]]], [[[[0]]]]]
    top_diffs: [[[[[0.1]]]]]
    expect: {tops: [[[[[1]]]]], bottom_diffs: [[[[[0.1, 0, 0], [0, 0, 0], [0, 0, 0]]]]]}

  - name: corner
    why: The height and the width come from the reference, each on its own.
    rules: [crop.forward, crop.backward]
    matrix: {height: [1, 2, 4], width: [2, 5]}
    layer: {type: Crop}
    bottoms: [{shape: [2, 2, 4, 5], normal: {}}, {shape: [2, 2, $height, $width], normal: {}}]

  - name: non-finite
    why: Values outside the window and in the reference are never read.
    rules: [crop.forward, crop.backward]
    layer: {type: Crop}
    bottoms: [[[[[1, .inf, .nan], [.nan, -.inf, 2]]]], [[[[.nan, .inf]]]]]
    top_diffs: [[[[[.inf, 1]]]]]

  - name: channels-too
    why: From axis 1 of three, two axes are cropped.
    rules: [crop.axis]
    layer: {type: Crop, crop_param: {axis: 1}}
    bottoms: [[[[1, 2], [3, 4]]], [[[0]]]]

  - name: last-two-axes
    why: Axis -2 is the last but one.
    rules: [crop.negative-axis]
    layer: {type: Crop, crop_param: {axis: -2}}
    bottoms: [[[[1, 2], [3, 4]]], [[[0]]]]

  - name: every-axis
    why: All axes from the named one on are cropped, and no earlier one.
    rules: [crop.axis]
    matrix: {axis: [0, 1, 3, -1, -2, -4], offset: [null, 1]}
    layer: {type: Crop, crop_param: {axis: $axis, offset: $offset}}
    bottoms: [{shape: [3, 3, 4, 5], normal: {}}, {shape: [2, 1, 3, 2], normal: {}}]

  - name: one-offset
    why: One offset moves both the height and the width.
    rules: [crop.one-offset]
    matrix: {offset: [1, 2]}
    layer: {type: Crop, crop_param: {offset: $offset}}
    bottoms: [{shape: [1, 1, 3, 4], normal: {}}, [[[[0, 0]]]]]

  - name: one-offset-with-channels
    why: A single offset applies to every cropped axis, channels included.
    rules: [crop.one-offset, crop.axis]
    layer: {type: Crop, crop_param: {axis: 1, offset: 1}}
    bottoms: [[[[[1, 2], [3, 4]], [[5, 6], [7, 8]]]], [[[[0]]]]]
    top_diffs: [[[[[0.1]]]]]
    expect: {tops: [[[[[8]]]]], bottom_diffs: [[[[[0, 0], [0, 0]], [[0, 0], [0, 0.1]]]]]}

  - name: two-offsets
    why: The first offset is for the height and the second for the width.
    rules: [crop.offset-per-axis]
    matrix: {offset: [[0, 1], [1, 0], [1, 2], [2, 1]]}
    layer: {type: Crop, crop_param: {offset: $offset}}
    bottoms: [{shape: [1, 2, 4, 4], normal: {}}, {shape: [1, 2, 2, 2], normal: {}}]

  - name: offsets-from-the-axis
    why: The first offset belongs to the first cropped axis.
    rules: [crop.offset-per-axis, crop.axis]
    matrix:
      param:
        - {axis: 0, offset: [1, 0, 2, 3]}
        - {axis: 1, offset: [2, 0, 1]}
        - {axis: -3, offset: [1, 2, 0]}
        - {axis: -2, offset: [1, 3]}
    layer: {type: Crop, crop_param: $param}
    bottoms: [{shape: [2, 3, 4, 5], normal: {}}, {shape: [1, 1, 2, 2], normal: {}}]

  - name: other-leading-axes
    why: The batch and the channels of the reference do not matter, as when FCN crops scores to the image.
    rules: [crop.leading-axes]
    matrix: {reference: [[1, 1, 2, 1], [2, 3, 2, 1], [3, 2, 1, 2]]}
    layer: {type: Crop}
    bottoms: [{shape: [2, 2, 2, 3], normal: {}}, {shape: $reference, normal: {}}]

  - name: other-ranks
    why: The default crops one axis of three, and three of five.
    rules: [crop.all-later-axes]
    matrix:
      rank:
        - {id: 3, shape: [2, 2, 4], reference: [2, 2, 2]}
        - {id: 5, shape: [1, 2, 3, 3, 4], reference: [1, 2, 2, 1, 3]}
        - {id: 6, shape: [1, 1, 3, 2, 3, 3], reference: [1, 1, 2, 1, 2, 2]}
      offset: [null, 1]
    layer: {type: Crop, crop_param: {offset: $offset}}
    bottoms: [{shape: $rank.shape, normal: {}}, {shape: $rank.reference, normal: {}}]

  - name: vector
    why: A blob of one axis can be cropped.
    rules: [crop.axis]
    layer: {type: Crop, crop_param: {axis: 0, offset: 1}}
    bottoms: [[1, 2, 3, 4], [0, 0]]

  - name: longer-reference
    why: The axes of the reference are matched from the front.
    rules: [crop.longer-reference]
    matrix: {axis: [null, -1]}
    layer: {type: Crop, crop_param: {axis: $axis}}
    bottoms: [{shape: [1, 1, 3, 3], normal: {}}, {shape: [1, 1, 2, 1, 3], normal: {}}]

  - name: shorter-reference
    why: The reference needs a size for every cropped axis.
    rules: [crop.reference-axes]
    matrix: {reference: [[1, 1, 1], [1, 1], []]}
    layer: {type: Crop}
    bottoms: [{shape: [1, 1, 2, 2], normal: {}}, {shape: $reference, normal: {}}]
    expect: rejected

  - name: wrong-number-of-offsets
    why: Offsets are neither padded nor cut to fit.
    rules: [crop.offset-count]
    matrix: {param: [{offset: [0, 0, 0]}, {offset: [0, 0, 1, 1]}, {axis: 1, offset: [0, 0]}]}
    layer: {type: Crop, crop_param: $param}
    bottoms: [{shape: [1, 1, 2, 2], normal: {}}, [[[[0]]]]]
    expect: rejected

  - name: offset-too-large
    why: The window must end inside the bottom, and an offset cannot stand for a negative one.
    rules: [crop.overrun]
    matrix: {offset: [2, [0, 2], [2, 0], 4294967295]}
    layer: {type: Crop, crop_param: {offset: $offset}}
    bottoms: [{shape: [1, 1, 3, 3], normal: {}}, {shape: [1, 1, 2, 2], normal: {}}]
    expect: rejected

  - name: reference-too-large
    why: Crop never pads.
    rules: [crop.overrun]
    layer: {type: Crop}
    bottoms: [[[[[1, 2]]]], [[[[0, 0, 0]]]]]
    expect: rejected

  - name: no-such-axis
    why: A matrix has no axis 2, the default.
    rules: [layer.axis-range]
    matrix: {axis: [null, -3]}
    layer: {type: Crop, crop_param: {axis: $axis}}
    bottoms: [[[1, 2]], [[0]]]
    expect: rejected

  - name: no-reference
    why: Crop needs two bottoms.
    rules: [layer.blob-counts]
    layer: {type: Crop}
    bottoms: [[[[[1]]]]]
    expect: rejected
