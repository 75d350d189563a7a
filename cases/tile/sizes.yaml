cases:
  - name: sizes
    why: Runs of every length are repeated a few or very many times, and their diffs are added up.
    rules: [tile.forward]
    matrix:
      s: [{shape: [2, 4, 3, 5], axis: 1, tiles: 2}, {shape: [2, 3, 3, 5], axis: 1, tiles: 4},
        {shape: [2, 16, 3, 3], axis: 1, tiles: 3}, {shape: [2, 19, 5, 7], axis: 1, tiles: 5},
        {shape: [2, 8, 3, 1], axis: 3, tiles: 19}, {shape: [2, 8, 1, 5], axis: 2, tiles: 16},
        {shape: [2, 3, 2, 37], axis: 3, tiles: 3}, {shape: [3, 8, 5], axis: 0, tiles: 9},
        {shape: [2, 1, 7, 11], axis: 1, tiles: 70}, {shape: [3, 5], axis: 1, tiles: 263},
        {shape: [263, 3], axis: 1, tiles: 2}, {shape: [2, 1031], axis: 1, tiles: 3},
        {shape: [2, 33, 35], axis: 1, tiles: 31}, {shape: [66001], axis: 0, tiles: 2}]
    layer: {type: Tile, tile_param: {axis: $s.axis, tiles: $s.tiles}}
    bottoms: [{shape: $s.shape, uniform: {min: -1, max: 1}}]

  - name: thousands-of-tiles
    why: One value of the gradient is a sum of many thousand diffs of one sign, which a narrow accumulator loses.
    rules: [tile.forward]
    layer: {type: Tile, tile_param: {tiles: 4111}}
    bottoms: [{shape: [2, 1], uniform: {min: -1, max: 1}}]
    top_diffs: [{shape: [2, 4111], uniform: {min: 0, max: 1}}]

  - name: called-again
    why: The layer was just called with other values, in the same shape or another, and must keep nothing of that call.
    rules: [tile.forward]
    matrix:
      earlier: [[6, 8], [11, 9], [2, 3], [8, 6]]
    layer: {type: Tile, tile_param: {tiles: 3}}
    after: [{shape: $earlier, uniform: {min: -1, max: 1}}]
    bottoms: [{shape: [6, 8], uniform: {min: -1, max: 1}}]

  - name: nine-axes
    why: There are more axes than an engine has loops or slots for.
    rules: [tile.forward]
    layer: {type: Tile, tile_param: {axis: 6, tiles: 2}}
    bottoms: [{shape: [2, 3, 2, 1, 2, 3, 2, 2, 3], uniform: {min: -1, max: 1}}]
