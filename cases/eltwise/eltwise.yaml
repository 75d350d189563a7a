cases:
  - name: default-is-sum
    why: Without an operation the bottoms are added.
    rules: [eltwise.forward, eltwise.backward]
    layer: {type: Eltwise}
    bottoms: [[1, 2], [5, -3]]

  - name: sums
    why: Any rank is added position by position.
    rules: [eltwise.forward, eltwise.backward]
    matrix: {shape: [[], [5], [2, 3], [2, 3, 2, 2], [1, 2, 1, 2, 3, 2]]}
    layer: {type: Eltwise, eltwise_param: {operation: SUM}}
    bottoms:
      - {shape: $shape, normal: {std: 2}}
      - {shape: $shape, normal: {std: 2}}

  - name: weighted-difference
    why: SUM weights each bottom by its coeff, which is how Caffe models subtract.
    rules: [eltwise.coeff]
    layer: 'type: "Eltwise" eltwise_param { coeff: 0.5 coeff: -2 }'
    bottoms:
      - [[4.0, 6.0]]
      - [[1.0, 3.0]]
    top_diffs:
      - [[0.1, 0.43]]
    expect:
      tops:
        - [[0.0, -3.0]]
      bottom_diffs:
        - [[0.05, 0.215]]
        - [[-0.2, -0.86]]

  - name: coefficients
    why: Each coefficient belongs to the bottom in its place.
    rules: [eltwise.coeff]
    matrix: {coeff: [[1, -1], [-1, 1], [1, 1], [0.5, 0.5], [0, 3], [1, 0.017], [2, 1]], operation: [null, SUM]}
    layer: {type: Eltwise, eltwise_param: {operation: $operation, coeff: $coeff}}
    bottoms:
      - {shape: [2, 3, 2], normal: {std: 2}}
      - {shape: [2, 3, 2], normal: {std: 2}}

  - name: three-bottoms
    why: The third bottom counts too.
    rules: [eltwise.more-bottoms]
    matrix: {operation: [SUM, PROD, MAX]}
    layer: {type: Eltwise, eltwise_param: {operation: $operation}}
    bottoms: [[1, 6, 2], [4, -2, 3], [2, 3, 7]]

  - name: five-bottoms
    why: Every bottom gets its own gradient.
    rules: [eltwise.more-bottoms]
    matrix: {operation: [SUM, PROD, MAX], stable: [true, false]}
    layer: {type: Eltwise, eltwise_param: {operation: $operation, stable_prod_grad: $stable}}
    bottoms:
      - {shape: [2, 2, 3], normal: {std: 2}}
      - {shape: [2, 2, 3], normal: {std: 2}}
      - {shape: [2, 2, 3], normal: {std: 2}}
      - {shape: [2, 2, 3], normal: {std: 2}}
      - {shape: [2, 2, 3], normal: {std: 2}}

  - name: three-coefficients
    why: The coefficients do not stop at two.
    rules: [eltwise.coeff, eltwise.more-bottoms]
    matrix: {coeff: [[1, 1, -1], [0.2, -3, 0.5]]}
    layer: {type: Eltwise, eltwise_param: {coeff: $coeff}}
    bottoms:
      - {shape: [2, 4], normal: {std: 2}}
      - {shape: [2, 4], normal: {std: 2}}
      - {shape: [2, 4], normal: {std: 2}}

  - name: product
    why: Each factor's gradient is the other factor.
    rules: [eltwise.product]
    matrix: {shape: [[], [2], [2, 3, 2, 2]]}
    layer: {type: Eltwise, eltwise_param: {operation: PROD}}
    bottoms:
      - {shape: $shape, normal: {std: 2}}
      - {shape: $shape, normal: {std: 2}}

  - name: zero-factor
    why: A factor of 0 still has a gradient.
    rules: [eltwise.product-zero]
    matrix: {stable: [null, true]}
    layer: {type: Eltwise, eltwise_param: {operation: PROD, stable_prod_grad: $stable}}
    bottoms: [[0, 2, 0], [3, 0, 0]]

  - name: zeros-among-three-factors
    why: One zero leaves one gradient, and two leave none.
    rules: [eltwise.product-zero, eltwise.more-bottoms]
    layer: {type: Eltwise, eltwise_param: {operation: PROD}}
    bottoms: [[0, 0, 2], [3, 0, 4], [5, 6, 0]]

  - name: dividing-by-zero
    why: The gradient of a factor of 0 is 0 over 0.
    rules: [eltwise.unstable-gradient]
    layer: {type: Eltwise, eltwise_param: {operation: PROD, stable_prod_grad: false}}
    bottoms: [[0, 2, 4], [3, 0, 5]]

  - name: dividing-elsewhere
    why: Away from 0 both formulas agree.
    rules: [eltwise.unstable-gradient]
    layer: {type: Eltwise, eltwise_param: {operation: PROD, stable_prod_grad: false}}
    bottoms:
      - {shape: [2, 5], normal: {std: 2}}
      - {shape: [2, 5], normal: {std: 2}}

  - name: maximum
    why: The larger bottom takes the diff.
    rules: [eltwise.max]
    matrix: {shape: [[], [4], [2, 3, 2, 2]]}
    layer: {type: Eltwise, eltwise_param: {operation: MAX}}
    bottoms:
      - {shape: $shape, normal: {std: 2}}
      - {shape: $shape, normal: {std: 2}}

  - name: infinite-diff
    why: The bottom that loses gets 0, not 0 times the diff.
    rules: [eltwise.max]
    layer: {type: Eltwise, eltwise_param: {operation: MAX}}
    bottoms: [[1, 4], [2, 3]]
    top_diffs: [[.inf, .nan]]

  - name: negative-maximum
    why: The maximum does not start from 0.
    rules: [eltwise.max]
    layer: {type: Eltwise, eltwise_param: {operation: MAX}}
    bottoms: [[-1, -5], [-2, -3]]

  - name: second-wins-a-tie
    why: The second bottom takes the whole diff.
    rules: [eltwise.max-ties]
    layer: {type: Eltwise, eltwise_param: {operation: MAX}}
    bottoms: [[1, 0], [1, -0.0]]

  - name: third-loses-a-tie
    why: A later bottom loses a tie against either of the first two, and against an earlier later one.
    rules: [eltwise.max-ties, eltwise.more-bottoms]
    layer: {type: Eltwise, eltwise_param: {operation: MAX}}
    bottoms: [[2, 0, 2, 0], [0, 2, 2, 0], [2, 2, 2, 2], [1, 1, 2, 2]]

  - name: many-ties
    why: Bottoms after a ReLU tie at 0.
    rules: [eltwise.max-ties]
    matrix: {values: [[0, 0, 1], [-1, 0, 1, 2]]}
    layer: {type: Eltwise, eltwise_param: {operation: MAX}}
    bottoms:
      - {shape: [2, 3, 4], choice: $values}
      - {shape: [2, 3, 4], choice: $values}
      - {shape: [2, 3, 4], choice: $values}

  - name: maximum-with-coefficients
    why: The coefficients would change the winner.
    rules: [eltwise.max-ignores-coeff]
    layer: {type: Eltwise, eltwise_param: {operation: MAX, coeff: [3, -1]}}
    bottoms: [[1, 4], [2, 3]]

  - name: nan-in-two
    why: Only the second bottom's NaN comes through.
    rules: [eltwise.max-nan]
    layer: {type: Eltwise, eltwise_param: {operation: MAX}}
    bottoms: [[.nan, 1, .nan], [2, .nan, .nan]]

  - name: nan-in-three
    why: No later bottom replaces a NaN, or brings one.
    rules: [eltwise.max-nan, eltwise.more-bottoms]
    layer: {type: Eltwise, eltwise_param: {operation: MAX}}
    bottoms: [[1, .nan, 1, 3], [.nan, 2, 2, 2], [5, 5, .nan, .nan]]

  - name: infinite-maximum
    why: Unlike in Pooling, -inf survives.
    rules: [eltwise.max-nan]
    layer: {type: Eltwise, eltwise_param: {operation: MAX}}
    bottoms: [[-.inf, .inf, -.inf], [-.inf, 1, 2]]

  - name: non-finite
    why: Opposite infinities add to NaN, and 0 times infinity is NaN.
    rules: [eltwise.non-finite]
    matrix: {operation: [SUM, PROD]}
    layer: {type: Eltwise, eltwise_param: {operation: $operation}}
    bottoms: [[.inf, .inf, .nan, 1], [-.inf, 0, 1, 2]]

  - name: no-broadcasting
    why: The shapes must be identical.
    rules: [eltwise.same-shapes]
    matrix: {operation: [SUM, PROD, MAX], other: [[2, 1], [3], [3, 2], [2, 3, 1], []]}
    layer: {type: Eltwise, eltwise_param: {operation: $operation}}
    bottoms: [{shape: [2, 3], fill: 1}, {shape: $other, fill: 2}]
    expect: rejected

  - name: coefficient-count
    why: The count is checked even where the values are ignored.
    rules: [eltwise.coeff-count]
    matrix: {operation: [SUM, MAX], coeff: [[2], [1, 1, 1]]}
    layer: {type: Eltwise, eltwise_param: {operation: $operation, coeff: $coeff}}
    bottoms: [[1], [2]]
    expect: rejected

  - name: weighted-product
    why: Not even ones are accepted.
    rules: [eltwise.product-coeff]
    layer: {type: Eltwise, eltwise_param: {operation: PROD, coeff: [1, 1]}}
    bottoms: [[1], [2]]
    expect: rejected

  - name: one-bottom
    why: There is nothing to combine.
    rules: [layer.blob-counts]
    layer: {type: Eltwise}
    bottoms: [[1, 2]]
    expect: rejected
