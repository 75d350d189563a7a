cases:
  - name: one-channel
    why: One channel becomes three, whose diffs add up.
    rules: [tile.forward, tile.backward]
    matrix: {shape: [[2, 1], [2, 1, 2], [2, 1, 2, 3]]}
    layer: {type: Tile, tile_param: {tiles: 3}}
    bottoms: [{shape: $shape, normal: {}}]

  - name: one-tile
    why: One tile is a copy.
    rules: [tile.forward, tile.backward]
    layer: {type: Tile, tile_param: {tiles: 1}}
    bottoms: [[[1, 2], [3, 4]]]

  - name: non-finite
    why: Values are copied, and opposite infinite diffs add up to NaN.
    rules: [tile.forward, tile.backward]
    layer: {type: Tile, tile_param: {tiles: 2}}
    bottoms: [[[.nan], [.inf], [1]]]
    top_diffs: [[[1, 2], [.inf, -.inf], [.inf, 1]]]

  - name: blocks
    why: The axis repeats as a whole, not value by value.
    rules: [tile.blocks]
    layer: {type: Tile, tile_param: {tiles: 2}}
    bottoms: [[[1, 2]]]

  - name: channels
    why: The channels of each sample repeat within that sample.
    rules: [tile.blocks]
    matrix: {shape: [[2, 3], [2, 2, 2], [2, 3, 1, 2], [1, 2, 1, 2, 2]], tiles: [2, 7]}
    layer: {type: Tile, tile_param: {tiles: $tiles}}
    bottoms: [{shape: $shape, normal: {}}]

  - name: long-sum
    why: The diffs of many copies add up.
    rules: [tile.forward, tile.backward]
    layer: {type: Tile, tile_param: {tiles: 300}}
    bottoms: [[[1], [2]]]

  - name: batch
    why: Axis 0 repeats the batch.
    rules: [tile.axis]
    layer: {type: Tile, tile_param: {axis: 0, tiles: 2}}
    bottoms: [[[1, 2]]]

  - name: last-axis
    why: Axis -1 is the last.
    rules: [tile.negative-axis]
    layer: {type: Tile, tile_param: {axis: -1, tiles: 2}}
    bottoms: [[[[1], [2]]]]

  - name: every-axis
    why: Only the named axis grows.
    rules: [tile.axis]
    matrix: {shape: [[2, 3, 2], [2, 2, 3, 2], [1, 2, 1, 1]], axis: [0, 2, -1, -3]}
    layer: {type: Tile, tile_param: {axis: $axis, tiles: 3}}
    bottoms: [{shape: $shape, normal: {}}]

  - name: vector
    why: A blob of one axis can be tiled.
    rules: [tile.axis]
    layer: {type: Tile, tile_param: {axis: 0, tiles: 2}}
    bottoms: [[1, 2, 3]]

  - name: no-tiles
    why: There is no default, and 0 does not give an empty top.
    rules: [tile.tiles-required]
    matrix: {tiles: [null, 0]}
    layer: {type: Tile, tile_param: {tiles: $tiles}}
    bottoms: [[[1, 2]]]
    expect: rejected

  - name: no-such-axis
    why: A vector has no axis 1, the default.
    rules: [layer.axis-range]
    matrix: {axis: [null, -2]}
    layer: {type: Tile, tile_param: {axis: $axis, tiles: 2}}
    bottoms: [[1, 2]]
    expect: rejected

  - name: two-bottoms
    why: Tile takes one bottom.
    rules: [layer.blob-counts]
    layer: {type: Tile, tile_param: {tiles: 2}}
    bottoms: [[[1]], [[2]]]
    expect: rejected
