cases:
  - name: sizes
    why: Rows of every length are selected from many blocks of items, and keep their order.
    rules: [filter.forward]
    matrix:
      s: [{items: 8, values: 16}, {items: 9, values: 19}, {items: 19, values: 8}, {items: 7, values: 263},
        {items: 6, values: 1031}, {items: 37, values: 5}, {items: 70, values: 4}, {items: 521, values: 2},
        {items: 1100, values: 1}, {items: 19, values: 4111}]
    layer: {type: Filter}
    tops: 2
    bottoms:
      - {shape: [$s.items, $s.values], uniform: {min: -1, max: 1}}
      - {shape: [$s.items, 3], uniform: {min: -1, max: 1}}
      - {shape: [$s.items], choice: [1, 1, 0]}

  - name: past-16-bits
    why: Offsets and counts no longer fit in 16 bits.
    rules: [filter.forward]
    layer: {type: Filter}
    bottoms:
      - {shape: [70001], uniform: {min: -1, max: 1}}
      - {shape: [70001], choice: [1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 0]}

  - name: 19-bottoms
    why: There are more bottoms than one pass or one table of pointers holds.
    rules: [filter.forward]
    layer: {type: Filter}
    tops: 19
    bottoms: [&a {shape: [5, 3], uniform: {min: -1, max: 1}}, *a, *a, *a, *a, *a, *a, *a, *a, *a, *a, *a, *a, *a, *a,
      *a, *a, *a, *a, [1, 0, 1, 1, 0]]

  - name: called-again
    why: The layer was just called with other values, in the same shape or another, and must keep nothing of that call.
    rules: [filter.forward]
    matrix:
      e: [{items: 6, values: 8}, {items: 11, values: 9}, {items: 4, values: 3}, {items: 8, values: 6}]
    layer: {type: Filter}
    tops: 2
    after:
      - {shape: [$e.items, $e.values], uniform: {min: -1, max: 1}}
      - {shape: [$e.items, 3], uniform: {min: -1, max: 1}}
      - {shape: [$e.items], choice: [1, 1, 0]}
    bottoms:
      - {shape: [6, 8], uniform: {min: -1, max: 1}}
      - {shape: [6, 3], uniform: {min: -1, max: 1}}
      - [1, 0, 0, 1, 1, 0]
