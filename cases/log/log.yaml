cases:
  - name: plain
    why: The plain formula and its gradient.
    rules: [log.forward, log.backward]
    layer: {type: Log}
    bottoms: [[0.3, 1, 2.5]]

  - name: explicit-e
    why: A base of -1 means e.
    rules: [log.forward]
    layer: {type: Log, log_param: {base: -1}}
    bottoms: [[0.3, 2.5]]

  - name: large-values
    why: The logarithm is exact far from 1.
    rules: [log.forward, log.backward]
    layer: {type: Log}
    bottoms: [[100, 1.0e+4, 1.0e+10, 1.0e+30]]

  - name: base
    why: Other bases; one below 1 turns the sign.
    rules: [log.base]
    matrix: {base: [2, 10, 0.5, 1.1]}
    layer: {type: Log, log_param: {base: $base}}
    bottoms: [[0.3, 1, 8]]

  - name: scale
    why: The scale is inside the logarithm, and cancels in the gradient.
    rules: [log.scale]
    matrix: {scale: [2, 0.1]}
    layer: {type: Log, log_param: {scale: $scale}}
    bottoms: [[0.3, 1, 8]]

  - name: negative-scale
    why: A negative scale makes negative values valid.
    rules: [log.scale]
    layer: {type: Log, log_param: {scale: -2}}
    bottoms: [[-0.3, -1, -8]]

  - name: scale-zero
    why: Only the shift is left.
    rules: [log.scale, log.shift]
    layer: {type: Log, log_param: {scale: 0, shift: 3}}
    bottoms: [[-1, 0, 2]]

  - name: shift
    why: The shift is inside the logarithm.
    rules: [log.shift]
    matrix: {shift: [1, -0.5]}
    layer: {type: Log, log_param: {shift: $shift}}
    bottoms: [[0.75, 1, 8]]

  - name: together
    why: The shift is not scaled.
    rules: [log.shift, log.scale]
    matrix: {base: [-1, 2, 0.3], scale: [0.5, -1.5], shift: [10, 25]}
    layer: {type: Log, log_param: {base: $base, scale: $scale, shift: $shift}}
    bottoms: [{shape: [2, 3, 2], uniform: {min: 0.05, max: 6}}]

  - name: small-values
    why: No epsilon hides them.
    rules: [log.no-clamp]
    layer: {type: Log}
    bottoms: [[1.0e-3, 1.0e-7, 1.0e-13, 1.0e-30]]

  - name: zero
    why: The gradient keeps the sign of the zero.
    rules: [log.no-clamp]
    matrix: {base: [null, 0.5]}
    layer: {type: Log, log_param: {base: $base}}
    bottoms: [[0, -0.0, 2]]

  - name: shifted-to-zero
    why: The argument is what counts, not the bottom.
    rules: [log.no-clamp]
    layer: {type: Log, log_param: {scale: 2, shift: -1}}
    bottoms: [[0.5, 2]]

  - name: negative
    why: The gradient is still 1 / x.
    rules: [log.negative]
    matrix: {base: [null, 2]}
    layer: {type: Log, log_param: {base: $base}}
    bottoms: [[-1, -4, 2]]

  - name: non-finite
    why: The limits, and NaN.
    rules: [log.non-finite]
    layer: {type: Log}
    bottoms: [[.nan, .inf, -.inf, 1]]

  - name: bad-base
    why: The base has no finite logarithm.
    rules: [log.bad-base]
    matrix: {base: [0, -2, -0.5, .inf, .nan]}
    layer: {type: Log, log_param: {base: $base}}
    bottoms: [[1, 2]]
    expect: rejected

  - name: base-one
    why: The logarithm of the base is 0.
    rules: [log.base-one]
    layer: {type: Log, log_param: {base: 1}}
    bottoms: [[1, 2]]
    expect: rejected

  - name: shapes
    why: The top has the shape of the bottom.
    rules: [log.forward, log.backward]
    matrix: {shape: [[1], [67], [3, 5], [2, 1, 7], [2, 3, 4, 5]]}
    layer: {type: Log}
    bottoms: [{shape: $shape, uniform: {min: 0.05, max: 6}}]

  - name: any-rank
    why: Scalars and blobs of more than four axes work too.
    rules: [layer.any-rank]
    matrix: {shape: [[], [2, 1, 3, 2, 2], [1, 2, 1, 2, 1, 2, 3]]}
    layer: {type: Log}
    bottoms: [{shape: $shape, uniform: {min: 0.05, max: 6}}]

  - name: non-finite-diffs
    why: The diff is multiplied, so what is not finite stays so.
    rules: [layer.non-finite-diffs]
    layer: {type: Log}
    bottoms: [[1, 3, 2, 0.5]]
    top_diffs: [[.inf, -.inf, .nan, .nan]]

  - name: two-bottoms
    why: The layer takes one bottom.
    rules: [layer.blob-counts]
    layer: {type: Log}
    bottoms: [[[1, 2]], [[1, 2]]]
    expect: rejected

  - name: two-tops
    why: The layer makes one top.
    rules: [layer.blob-counts]
    layer: {type: Log}
    bottoms: [[[1, 2]]]
    tops: 2
    expect: rejected
