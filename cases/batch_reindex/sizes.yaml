cases:
  - name: sizes
    why: Rows of every length are gathered by many indices, and their diffs are added up.
    rules: [batch_reindex.forward]
    matrix:
      s: [{shape: [5, 4, 3, 3], items: 5, indices: 7}, {shape: [4, 16], items: 4, indices: 8},
        {shape: [5, 19], items: 5, indices: 19}, {shape: [3, 70], items: 3, indices: 5},
        {shape: [4, 263], items: 4, indices: 6}, {shape: [3, 1031], items: 3, indices: 4},
        {shape: [37, 3], items: 37, indices: 70}, {shape: [300, 2], items: 300, indices: 263},
        {shape: [5, 3], items: 5, indices: 1100}, {shape: [5003, 1], items: 5003, indices: 521},
        {shape: [7, 3, 37, 47], items: 7, indices: 19}]
    layer: {type: BatchReindex}
    bottoms: [{shape: $s.shape, uniform: {min: -1, max: 1}}, {shape: [$s.indices], labels: {classes: $s.items}}]

  - name: thousands-of-repeats
    why: One value of the gradient is a sum of many thousand diffs of one sign, which a narrow accumulator loses.
    rules: [batch_reindex.forward]
    layer: {type: BatchReindex}
    bottoms: [{shape: [3, 1], uniform: {min: -1, max: 1}}, {shape: [66001], labels: {classes: 3}}]
    top_diffs: [{shape: [66001, 1], uniform: {min: 0, max: 1}}]

  - name: large-indices
    why: Indices run past 11, 15 and 16 bits.
    rules: [batch_reindex.forward]
    layer: {type: BatchReindex}
    bottoms: [{shape: [70001, 1], uniform: {min: -1, max: 1}}, [70000, 2049, 32769, 65537, 65535, 65537, 1]]

  - name: called-again
    why: The layer was just called with other values, in the same shape or another, and must keep nothing of that call.
    rules: [batch_reindex.forward]
    matrix:
      e: [{items: 6, values: 8, indices: 9}, {items: 11, values: 9, indices: 13}, {items: 2, values: 3, indices: 2},
        {items: 8, values: 6, indices: 9}]
    layer: {type: BatchReindex}
    after:
      - {shape: [$e.items, $e.values], uniform: {min: -1, max: 1}}
      - {shape: [$e.indices], labels: {classes: $e.items}}
    bottoms: [{shape: [6, 8], uniform: {min: -1, max: 1}}, {shape: [9], labels: {classes: 6}}]
