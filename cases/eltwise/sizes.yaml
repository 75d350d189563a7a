cases:
  - name: vector-remainders
    why: Each operation has a loop of its own, over whole vectors and then a remainder.
    rules: [eltwise.forward]
    matrix:
      p: [{id: default}, {coeff: [1, -1]}, {coeff: [0.5, 0.17]}, {op: PROD}, {op: MAX}]
      shape: [[31], [2, 8, 3, 3], [2, 16, 7, 11], [1, 19, 3, 5], [2, 263, 3, 3]]
    layer: {type: Eltwise, eltwise_param: {coeff: $p.coeff, operation: $p.op}}
    bottoms: [{shape: $shape, uniform: {min: -2, max: 2}}, {shape: $shape, uniform: {min: -2, max: 2}}]

  - name: 3-bottoms
    why: The bottoms are combined a few at a time, and every one must take part with its own coefficient.
    rules: [eltwise.forward]
    matrix:
      p: [{id: default}, {id: weighted, coeff: [0.3, -0.4, 0.5]}, {op: MAX}, {op: PROD}]
    layer: {type: Eltwise, eltwise_param: {coeff: $p.coeff, operation: $p.op}}
    bottoms:
      - {shape: [2, 19, 5, 13], uniform: {min: 0.5, max: 1.5}}
      - {shape: [2, 19, 5, 13], uniform: {min: 0.5, max: 1.5}}
      - {shape: [2, 19, 5, 13], uniform: {min: 0.5, max: 1.5}}

  - name: 5-bottoms
    why: The bottoms are combined a few at a time, and every one must take part with its own coefficient.
    rules: [eltwise.forward]
    matrix:
      p: [{id: default}, {id: weighted, coeff: [0.3, -0.4, 0.5, -0.6, 0.7]}, {op: MAX}, {op: PROD}]
    layer: {type: Eltwise, eltwise_param: {coeff: $p.coeff, operation: $p.op}}
    bottoms: [&a {shape: [3, 8, 3], uniform: {min: 0.5, max: 1.5}}, *a, *a, *a, *a]

  - name: 9-bottoms
    why: The bottoms are combined a few at a time, and every one must take part with its own coefficient.
    rules: [eltwise.forward]
    matrix:
      p:
        - {id: default}
        - {id: weighted, coeff: [0.3, -0.4, 0.5, -0.6, 0.7, -0.8, 0.9, -1.0, 1.1]}
        - {op: MAX}
        - {op: PROD}
    layer: {type: Eltwise, eltwise_param: {coeff: $p.coeff, operation: $p.op}}
    bottoms: [&a {shape: [3, 8, 3], uniform: {min: 0.5, max: 1.5}}, *a, *a, *a, *a, *a, *a, *a, *a]

  - name: 19-bottoms
    why: The bottoms are combined a few at a time, and every one must take part with its own coefficient.
    rules: [eltwise.forward]
    matrix:
      p:
        - {id: default}
        - {id: weighted, coeff: [0.3, -0.4, 0.5, -0.6, 0.7, -0.8, 0.9, -1.0, 1.1, -1.2, 1.3, -1.4, 1.5, -1.6, 1.7, -1.8,
          1.9, -0.3, 0.4]}
        - {op: MAX}
        - {op: PROD}
    layer: {type: Eltwise, eltwise_param: {coeff: $p.coeff, operation: $p.op}}
    bottoms: [&a {shape: [2, 19], uniform: {min: 0.5, max: 1.5}}, *a, *a, *a, *a, *a, *a, *a, *a, *a, *a, *a, *a, *a,
      *a, *a, *a, *a, *a]

  - name: 70-bottoms
    why: The bottoms are combined a few at a time, and every one must take part with its own coefficient.
    rules: [eltwise.forward]
    matrix:
      p:
        - {id: default}
        - {id: weighted, coeff: [0.3, -0.4, 0.5, -0.6, 0.7, -0.8, 0.9, -1.0, 1.1, -1.2, 1.3, -1.4, 1.5, -1.6, 1.7, -1.8,
          1.9, -0.3, 0.4, -0.5, 0.6, -0.7, 0.8, -0.9, 1.0, -1.1, 1.2, -1.3, 1.4, -1.5, 1.6, -1.7, 1.8, -1.9, 0.3, -0.4,
          0.5, -0.6, 0.7, -0.8, 0.9, -1.0, 1.1, -1.2, 1.3, -1.4, 1.5, -1.6, 1.7, -1.8, 1.9, -0.3, 0.4, -0.5, 0.6, -0.7,
          0.8, -0.9, 1.0, -1.1, 1.2, -1.3, 1.4, -1.5, 1.6, -1.7, 1.8, -1.9, 0.3, -0.4]}
        - {op: MAX}
    layer: {type: Eltwise, eltwise_param: {coeff: $p.coeff, operation: $p.op}}
    bottoms: [&a {shape: [2, 19], uniform: {min: 0.5, max: 1.5}}, *a, *a, *a, *a, *a, *a, *a, *a, *a, *a, *a, *a, *a,
      *a, *a, *a, *a, *a, *a, *a, *a, *a, *a, *a, *a, *a, *a, *a, *a, *a, *a, *a, *a, *a, *a, *a, *a, *a, *a, *a, *a,
      *a, *a, *a, *a, *a, *a, *a, *a, *a, *a, *a, *a, *a, *a, *a, *a, *a, *a, *a, *a, *a, *a, *a, *a, *a, *a, *a, *a]

  - name: ties
    why: Among equal values the same bottom takes the gradient in whole vectors and in the remainder.
    rules: [eltwise.forward]
    matrix:
      shape: [[2, 16, 3], [3, 37, 5]]
    layer: {type: Eltwise, eltwise_param: {operation: MAX}}
    bottoms: [&a {shape: $shape, choice: [0, 1, 2]}, *a, *a, *a, *a]

  - name: zero-factors
    why: The gradient of a product holds where a factor is zero, in whole vectors and in the remainder.
    rules: [eltwise.forward]
    layer: {type: Eltwise, eltwise_param: {operation: PROD}}
    bottoms:
      - {shape: [3, 37, 5], choice: [0, 1.5, -2]}
      - {shape: [3, 37, 5], choice: [0, 1.5, -2]}
      - {shape: [3, 37, 5], choice: [0, 1.5, -2]}

  - name: past-16-bits
    why: Offsets and counts no longer fit in 16 bits.
    rules: [eltwise.forward]
    matrix:
      p: [{coeff: [1, 0.17]}, {op: PROD}, {op: MAX}]
    layer: {type: Eltwise, eltwise_param: {coeff: $p.coeff, operation: $p.op}}
    bottoms: [{shape: [3, 7, 57, 59], uniform: {min: -1, max: 1}}, {shape: [3, 7, 57, 59], uniform: {min: -1, max: 1}}]
    top_diffs: [{shape: [3, 7, 57, 59], uniform: {min: -1, max: 1}}]

  - name: called-again
    why: The layer was just called with other values, in the same shape or another, and must keep nothing of that call.
    rules: [eltwise.forward]
    matrix:
      earlier: [[2, 4, 3, 5], [3, 5, 4, 7], [1, 3, 2, 2], [2, 5, 4, 3]]
      p: [{op: SUM}, {op: MAX}]
    layer: {type: Eltwise, eltwise_param: {operation: $p.op}}
    after: [{shape: $earlier, uniform: {min: -1, max: 1}}, {shape: $earlier, uniform: {min: -1, max: 1}}]
    bottoms: [{shape: [2, 4, 3, 5], uniform: {min: -1, max: 1}}, {shape: [2, 4, 3, 5], uniform: {min: -1, max: 1}}]

  - name: packed-bottoms
    why: The kernel for packed channels combines the first two bottoms, and then has a loop of its own for the others.
    rules: [eltwise.forward]
    matrix:
      p: [{id: default}, {id: weighted, coeff: [0.3, -0.4, 0.5, -0.6]}, {op: MAX}, {op: PROD}]
      shape: [[2, 16, 5, 7], [1, 12, 4, 4]]
    layer: {type: Eltwise, eltwise_param: {coeff: $p.coeff, operation: $p.op}}
    bottoms: [&a {shape: $shape, uniform: {min: -1.5, max: 1.5}}, *a, *a, *a]

  - name: special-coefficients
    why: An engine turns coefficients of 1, -1 or 0 into plain operations, and must look at both before it does.
    rules: [eltwise.forward]
    matrix:
      coeff: [[0.5, -1], [-1, -1], [-1, 1], [-1, 0.5], [0.5, 1], [1, 0], [0, 2], [0.5, 0.5]]
    layer: {type: Eltwise, eltwise_param: {coeff: $coeff}}
    bottoms: [&a {shape: [2, 8, 3, 3], uniform: {min: -2, max: 2}}, *a]
