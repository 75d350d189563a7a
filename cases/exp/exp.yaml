cases:
  - name: plain
    why: The plain formula and its gradient.
    rules: [exp.forward, exp.backward]
    layer: {type: Exp}
    bottoms: [[-1.5, 0, 2]]

  - name: explicit-e
    why: A base of -1 means e.
    rules: [exp.forward]
    layer: {type: Exp, exp_param: {base: -1}}
    bottoms: [[-1.5, 0.5, 2]]

  - name: wide-range
    why: Small and large tops are equally exact.
    rules: [exp.forward, exp.backward]
    layer: {type: Exp}
    bottoms: [[-70, -30, -10, 10, 30, 70]]

  - name: base
    why: Other bases; 1 gives a constant.
    rules: [exp.base]
    matrix: {base: [2, 10, 0.5, 1]}
    layer: {type: Exp, exp_param: {base: $base}}
    bottoms: [[-1.5, 0, 2]]

  - name: scale
    why: The scale is in the exponent.
    rules: [exp.scale]
    matrix: {scale: [2, -1, 0.1, 0]}
    layer: {type: Exp, exp_param: {scale: $scale}}
    bottoms: [[-1.5, 0, 2]]

  - name: shift
    why: The shift is in the exponent.
    rules: [exp.shift]
    matrix: {shift: [1, -2.5]}
    layer: {type: Exp, exp_param: {shift: $shift}}
    bottoms: [[-1.5, 0, 2]]

  - name: together
    why: The shift is raised to the base, and is not scaled.
    rules: [exp.shift, exp.scale]
    matrix: {base: [-1, 2, 0.3], scale: [0.5, -1.5], shift: [1, -2]}
    layer: {type: Exp, exp_param: {base: $base, scale: $scale, shift: $shift}}
    bottoms: [{shape: [2, 3, 2], normal: {std: 1.5}}]

  - name: base-and-shift
    why: The factor is base ^ shift.
    rules: [exp.shift, exp.base]
    layer: {type: Exp, exp_param: {base: 10, shift: 2}}
    bottoms: [[-1, 2]]

  - name: overflow
    why: float32 ends near exp(88.7).
    rules: [exp.overflow]
    layer: {type: Exp}
    bottoms: [[85, 120, -120, 1]]
    top_diffs: [[0.5, 1, 1, 1]]

  - name: shift-overflows-alone
    why: exp(100) is infinite before it meets exp(-80).
    rules: [exp.separate-shift]
    layer: {type: Exp, exp_param: {shift: 100}}
    bottoms: [[-80]]

  - name: non-finite
    why: The limits, and NaN.
    rules: [exp.non-finite]
    matrix: {scale: [null, -2]}
    layer: {type: Exp, exp_param: {scale: $scale}}
    bottoms: [[.nan, .inf, -.inf, 1]]

  - name: bad-base
    why: The base has no finite logarithm.
    rules: [exp.bad-base]
    matrix: {base: [0, -2, -0.5, .inf, .nan]}
    layer: {type: Exp, exp_param: {base: $base}}
    bottoms: [[1, 2]]
    expect: rejected

  - name: shapes
    why: The top has the shape of the bottom.
    rules: [exp.forward, exp.backward]
    matrix: {shape: [[1], [67], [3, 5], [2, 1, 7], [2, 3, 4, 5]]}
    layer: {type: Exp}
    bottoms: [{shape: $shape, normal: {std: 1.5}}]

  - name: any-rank
    why: Scalars and blobs of more than four axes work too.
    rules: [layer.any-rank]
    matrix: {shape: [[], [2, 1, 3, 2, 2], [1, 2, 1, 2, 1, 2, 3]]}
    layer: {type: Exp}
    bottoms: [{shape: $shape, normal: {std: 1.5}}]

  - name: non-finite-diffs
    why: The diff is multiplied, so what is not finite stays so.
    rules: [layer.non-finite-diffs]
    layer: {type: Exp}
    bottoms: [[1, -1, 2, -2]]
    top_diffs: [[.inf, -.inf, .nan, .nan]]

  - name: two-bottoms
    why: The layer takes one bottom.
    rules: [layer.blob-counts]
    layer: {type: Exp}
    bottoms: [[[1, 2]], [[1, 2]]]
    expect: rejected

  - name: two-tops
    why: The layer makes one top.
    rules: [layer.blob-counts]
    layer: {type: Exp}
    bottoms: [[[1, 2]]]
    tops: 2
    expect: rejected
