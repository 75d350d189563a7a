cases:
  - name: frame
    why: One row or column goes from each side.
    rules: [crop_center.forward, crop_center.backward]
    layer: {type: CropCenter, crop_center_param: {crop_size: [0, 0, 1, 1]}}
    bottoms: [[[[[1, 2, 3, 4], [5, 6, 7, 8], [9, 10, 11, 12]]]]]
    expect: {tops: [[[[[6, 7]]]]]}

  - name: margins
    why: The margins are equal at both ends, whether a size is odd or even, and may leave a single row.
    rules: [crop_center.forward, crop_center.backward]
    matrix: {margin: [0, 1, 2, 3], shape: [[1, 1, 7, 8], [2, 3, 10, 9]]}
    layer: {type: CropCenter, crop_center_param: {crop_size: [0, 0, $margin, $margin]}}
    bottoms: [{shape: $shape, normal: {}}]

  - name: unequal-margins
    why: The height's margin comes before the width's.
    rules: [crop_center.margin-per-axis]
    matrix: {margins: [[0, 0, 1, 2], [0, 0, 2, 1], [0, 0, 0, 1], [0, 0, 2, 0]]}
    layer: {type: CropCenter, crop_center_param: {crop_size: $margins}}
    bottoms: [{shape: [1, 2, 6, 7], normal: {}}]

  - name: skip-connections
    why: waifu2x crops its skip connections by 2 and by 11, here also at sizes that leave remainders.
    rules: [crop_center.forward]
    matrix: {margin: [2, 11], shape: [[1, 64, 40, 40], [2, 19, 33, 41], [1, 8, 88, 88]]}
    layer: {type: CropCenter, crop_center_param: {crop_size: [0, 0, $margin, $margin]}}
    bottoms: [{shape: $shape, normal: {}}]

  - name: called-again
    why: The layer was just called with another shape, and must keep nothing of that call.
    rules: [crop_center.forward]
    matrix: {earlier: [[1, 2, 3, 3], [2, 3, 8, 7]]}
    layer: {type: CropCenter, crop_center_param: {crop_size: [0, 0, 1, 1]}}
    after: [{shape: $earlier, normal: {}}]
    bottoms: [{shape: [1, 2, 5, 6], normal: {}}]

  - name: non-finite
    why: The values are only copied, so NaN in a margin leaves no trace.
    rules: [crop_center.forward]
    layer: {type: CropCenter, crop_center_param: {crop_size: [0, 0, 1, 1]}}
    bottoms: [[[[[.nan, .inf, 1, 2, 3], [.nan, 5, .nan, -.inf, .inf], [4, .nan, 6, 7, 8]]]]]

  - name: leading-axes
    why: The batch and the channels are cropped like any other axis.
    rules: [crop_center.leading-axes]
    matrix: {margins: [[1, 0, 0, 0], [0, 1, 0, 0], [1, 2, 1, 1]]}
    layer: {type: CropCenter, crop_center_param: {crop_size: $margins}}
    bottoms: [{shape: [3, 5, 3, 4], normal: {}}]

  - name: other-ranks
    why: There is one entry for each axis, however many those are.
    rules: [crop_center.any-rank]
    matrix:
      s:
        - {id: 1, shape: [7], margins: [2]}
        - {id: 2, shape: [2, 5], margins: [0, 1]}
        - {id: 3, shape: [2, 2, 5], margins: [0, 0, 1]}
        - {id: 5, shape: [1, 2, 4, 5, 6], margins: [0, 0, 1, 2, 1]}
    layer: {type: CropCenter, crop_center_param: {crop_size: $s.margins}}
    bottoms: [{shape: $s.shape, normal: {}}]

  - name: wrong-count
    why: Neither one entry nor two stand for the height and the width.
    rules: [crop_center.size-count]
    matrix: {margins: [[], [1], [1, 1], [0, 0, 1, 1, 0]]}
    layer: {type: CropCenter, crop_center_param: {crop_size: $margins}}
    bottoms: [{shape: [1, 1, 4, 4], normal: {}}]
    expect: rejected

  - name: scalar
    why: A blob without axes has nothing to crop.
    rules: [crop_center.size-count]
    layer: {type: CropCenter}
    bottoms: [3]
    expect: rejected

  - name: nothing-left
    why: At least one value of each axis must remain.
    rules: [crop_center.nothing-left]
    matrix: {margins: [[0, 0, 2, 0], [0, 0, 0, 3], [1, 0, 0, 0]]}
    layer: {type: CropCenter, crop_center_param: {crop_size: $margins}}
    bottoms: [{shape: [1, 1, 4, 5], normal: {}}]
    expect: rejected

  - name: two-bottoms
    why: Unlike Crop, the layer takes no reference.
    rules: [layer.blob-counts]
    layer: {type: CropCenter, crop_center_param: {crop_size: [1]}}
    bottoms: [[1, 2, 3], [1]]
    expect: rejected
