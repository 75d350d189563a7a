cases:
  - name: tiles
    why: Rows, inputs and outputs each fill the register tiles of a matrix product, or leave a remainder.
    rules: [inner_product.forward]
    matrix:
      t: [{id: default}, {transpose: true}]
      s: [{rows: 1, inputs: 16, out: 16}, {rows: 1, inputs: 31, out: 13}, {rows: 1, inputs: 64, out: 7, bias: false},
        {rows: 1, inputs: 19, out: 24}, {rows: 2, inputs: 8, out: 12}, {rows: 3, inputs: 12, out: 8},
        {rows: 4, inputs: 16, out: 32, bias: false}, {rows: 4, inputs: 23, out: 4}, {rows: 5, inputs: 32, out: 19},
        {rows: 7, inputs: 15, out: 31}, {rows: 8, inputs: 24, out: 16}, {rows: 9, inputs: 37, out: 17, bias: false},
        {rows: 13, inputs: 20, out: 35}, {rows: 16, inputs: 64, out: 64}, {rows: 19, inputs: 70, out: 38},
        {rows: 35, inputs: 7, out: 67}]
    layer: {type: InnerProduct, inner_product_param: {transpose: $t.transpose, num_output: $s.out, bias_term: $s.bias}}
    bottoms: [{shape: [$s.rows, $s.inputs], uniform: {min: -1, max: 1}}]

  - name: blocks
    why: Rows, inputs or outputs run past the cache blocks of a matrix product, with and without a remainder.
    rules: [inner_product.forward]
    matrix:
      t: [{id: default}, {transpose: true}]
      s: [{rows: 1, inputs: 263, out: 9}, {rows: 5, inputs: 134, out: 6}, {rows: 3, inputs: 512, out: 8},
        {rows: 6, inputs: 1031, out: 5}, {rows: 1, inputs: 4111, out: 7}, {rows: 1, inputs: 9, out: 263},
        {rows: 5, inputs: 6, out: 134}, {rows: 2, inputs: 8, out: 512}, {rows: 6, inputs: 5, out: 1031},
        {rows: 1, inputs: 7, out: 4111}, {rows: 134, inputs: 6, out: 5}, {rows: 263, inputs: 9, out: 8},
        {rows: 1031, inputs: 5, out: 3}, {rows: 70, inputs: 263, out: 67}, {rows: 1, inputs: 521, out: 134},
        {rows: 128, inputs: 128, out: 128}]
    layer: {type: InnerProduct, inner_product_param: {transpose: $t.transpose, num_output: $s.out}}
    bottoms: [{shape: [$s.rows, $s.inputs], uniform: {min: -1, max: 1}}]

  - name: packed-images
    why: The bottom is flattened channel by channel, however the engine has packed it.
    rules: [inner_product.forward]
    matrix:
      s: [{shape: [2, 4, 3, 5], out: 8}, {shape: [1, 8, 4, 4], out: 10}, {shape: [3, 16, 3, 3], out: 16},
        {shape: [2, 19, 2, 3], out: 21}, {shape: [2, 64, 1, 1], out: 12}, {shape: [7, 5, 35], out: 19, axis: 2},
        {shape: [3, 8, 5, 16], out: 24, axis: 3}]
    layer: {type: InnerProduct, inner_product_param: {num_output: $s.out, axis: $s.axis}}
    bottoms: [{shape: $s.shape, uniform: {min: -1, max: 1}}]

  - name: thousands-of-terms
    why: One value is a sum of many thousand terms of one sign, which a narrow accumulator loses.
    rules: [inner_product.forward]
    matrix:
      s: [{rows: 2, inputs: 9216}, {rows: 1, inputs: 25088}, {rows: 9001, inputs: 3}]
    layer: {type: InnerProduct, inner_product_param: {num_output: 2}}
    bottoms: [{shape: [$s.rows, $s.inputs], uniform: {min: 0, max: 1}}]
    blobs: [{shape: [2, $s.inputs], uniform: {min: 0, max: 0.01}}, [0.5, -0.5]]
    top_diffs: [{shape: [$s.rows, 2], uniform: {min: 0, max: 1}}]

  - name: past-16-bits
    why: Offsets and counts no longer fit in 16 bits.
    rules: [inner_product.forward]
    matrix:
      s: [{rows: 1, inputs: 66001, out: 2}, {rows: 1, inputs: 2, out: 66001}, {rows: 66001, inputs: 1, out: 2},
        {rows: 2, inputs: 263, out: 259}]
    layer: {type: InnerProduct, inner_product_param: {num_output: $s.out}}
    bottoms: [{shape: [$s.rows, $s.inputs], uniform: {min: -1, max: 1}}]

  - name: sparse
    why: Most weights and values are zero, which selects a kernel that skips them.
    rules: [inner_product.forward]
    matrix:
      rows: [1, 9]
    layer: {type: InnerProduct, inner_product_param: {num_output: 19}}
    bottoms: [{shape: [$rows, 70], choice: [0, 0, 0.7, 1.3]}]
    blobs:
      - {shape: [19, 70], choice: [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0.3, -0.7]}
      - {shape: [19], uniform: {min: -1, max: 1}}

  - name: zoo
    why: The heads of well-known nets, with fewer inputs.
    rules: [inner_product.forward]
    matrix:
      s: [{id: imagenet, shape: [2, 32, 1, 1], out: 1000}, {id: lenet, shape: [4, 50, 4, 4], out: 20},
        {id: fast-rcnn, shape: [19, 128], out: 84}, {id: fc7, shape: [1, 16], out: 4096}]
    layer: {type: InnerProduct, inner_product_param: {num_output: $s.out}}
    bottoms: [{shape: $s.shape, uniform: {min: -1, max: 1}}]

  - name: called-again
    why: The layer was just called with other values and weights, in the same shape or another, and must keep nothing of
      that call.
    rules: [inner_product.forward]
    matrix:
      earlier: [[6, 24], [19, 24], [1, 24], [6, 4, 6], [4, 36]]
      t: [{id: default}, {transpose: true}]
    layer: {type: InnerProduct, inner_product_param: {transpose: $t.transpose, num_output: 16}}
    after: [{shape: $earlier, uniform: {min: -1, max: 1}}]
    bottoms: [{shape: [6, 24], uniform: {min: -1, max: 1}}]

  - name: nine-axes
    why: There are more axes than an engine has loops or slots for.
    rules: [inner_product.forward]
    layer: {type: InnerProduct, inner_product_param: {axis: 6, num_output: 5}}
    bottoms: [{shape: [2, 3, 2, 1, 2, 3, 2, 2, 3], uniform: {min: -1, max: 1}}]

  - name: only-the-batch-grows
    why: The weights keep their shape from the call before, but every buffer must grow with the batch.
    rules: [inner_product.forward]
    layer: {type: InnerProduct, inner_product_param: {num_output: 13}}
    after: [{shape: [2, 27], uniform: {min: -1, max: 1}}]
    bottoms: [{shape: [9, 27], uniform: {min: -1, max: 1}}]
