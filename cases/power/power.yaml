cases:
  - name: plain
    why: The defaults make the identity.
    rules: [power.forward, power.backward]
    layer: {type: Power}
    bottoms: [[-1.5, 0, 2]]

  - name: power
    why: Caffe has a path of its own for the power 2.
    rules: [power.power]
    matrix: {power: [2, 3, 0.5, -0.5, -1, -2, 0.75, 2.5, 7]}
    layer: {type: Power, power_param: {power: $power}}
    bottoms: [[0.3, 1, 2.5]]

  - name: scale
    why: A scale alone, as in negating or normalising an input.
    rules: [power.scale]
    matrix: {scale: [-1, 0.017, 255]}
    layer: {type: Power, power_param: {scale: $scale}}
    bottoms: [[-1.5, 0, 2]]

  - name: shift
    why: A shift alone.
    rules: [power.shift]
    matrix: {shift: [1, -127.5]}
    layer: {type: Power, power_param: {shift: $shift}}
    bottoms: [[-1.5, 0, 2]]

  - name: scale-then-shift
    why: The shift is not scaled.
    rules: [power.order]
    layer: {type: Power, power_param: {scale: 2, shift: 3}}
    bottoms: [[1, 2]]

  - name: scale-then-power
    why: The scale is raised to the power too.
    rules: [power.order]
    layer: {type: Power, power_param: {power: 2, scale: 3}}
    bottoms: [[1, 2]]

  - name: shift-then-power
    why: The shift is raised to the power too.
    rules: [power.order]
    layer: {type: Power, power_param: {power: 2, shift: 3}}
    bottoms: [[1, 2]]

  - name: together
    why: The gradient takes another path with a shift than without.
    rules: [power.order]
    matrix: {power: [2, 3, 0.5, -0.75], scale: [0.3, 2], shift: [0, 1.5]}
    layer: {type: Power, power_param: {power: $power, scale: $scale, shift: $shift}}
    bottoms: [{shape: [2, 3, 2], uniform: {min: 0.2, max: 3}}]

  - name: negative-scale
    why: A negative scale on negative values makes a positive base.
    rules: [power.order]
    matrix: {power: [2, 1.5, -1], shift: [0, -0.25]}
    layer: {type: Power, power_param: {power: $power, scale: -2, shift: $shift}}
    bottoms: [[-0.5, -1, -3]]

  - name: whole-power-of-negatives
    why: Odd powers keep the sign.
    rules: [power.negative-base]
    matrix: {power: [2, 3, 4, -1, -2]}
    layer: {type: Power, power_param: {power: $power}}
    bottoms: [[-2, -0.5, 1.5]]

  - name: fractional-power-of-negatives
    why: There is no real root, not even a cube root.
    rules: [power.negative-base]
    matrix: {power: [0.5, -0.5, 0.33333334, 2.5]}
    layer: {type: Power, power_param: {power: $power}}
    bottoms: [[-8, 8]]

  - name: shifted-below-zero
    why: The base is what counts, not the bottom.
    rules: [power.negative-base]
    matrix: {power: [2, 3, 0.5]}
    layer: {type: Power, power_param: {power: $power, shift: -2}}
    bottoms: [[0.5, 1, 4]]

  - name: zero-to-a-negative-power
    why: Only an odd power keeps the sign of the zero.
    rules: [power.zero-base]
    matrix: {power: [-1, -2, -0.5]}
    layer: {type: Power, power_param: {power: $power}}
    bottoms: [[0, -0.0, 2]]

  - name: root-of-zero
    why: The top is exactly 0.
    rules: [power.zero-base, power.gradient-at-zero]
    layer: {type: Power, power_param: {power: 0.5}}
    bottoms: [[0, 4]]

  - name: zero-base
    why: The gradient is 0 / 0, except for the square.
    rules: [power.gradient-at-zero]
    matrix: {power: [2, 3, 1.5]}
    layer: {type: Power, power_param: {power: $power}}
    bottoms: [[0, 2]]

  - name: shifted-to-zero
    why: The same where the shift makes the base 0.
    rules: [power.gradient-at-zero]
    matrix: {power: [2, 3]}
    layer: {type: Power, power_param: {power: $power, scale: 2, shift: -1}}
    bottoms: [[0.5, 2]]

  - name: power-zero
    why: Everything to the power 0 is 1, even 0.
    rules: [power.constant]
    matrix: {shift: [null, 2]}
    layer: {type: Power, power_param: {power: 0, shift: $shift}}
    bottoms: [[0, -2, 3]]

  - name: scale-zero
    why: Only the shift is left.
    rules: [power.constant]
    matrix: {power: [1, 0.5, -1], shift: [0, 4, -2]}
    layer: {type: Power, power_param: {power: $power, scale: 0, shift: $shift}}
    bottoms: [[0, -2, 3]]

  - name: constant-reads-nothing
    why: NaN in the bottom or the diff leaves no trace.
    rules: [power.constant, power.non-finite]
    matrix: {p: [{power: 0}, {scale: 0}, {power: 2, scale: 0}]}
    layer: {type: Power, power_param: {power: $p.power, scale: $p.scale, shift: 3}}
    bottoms: [[.nan, .inf, -.inf, 1]]
    top_diffs: [[1, 1, .inf, .nan]]

  - name: non-finite
    why: Each path of the gradient treats them in its own way.
    rules: [power.non-finite]
    matrix: {power: [null, 2, 3, 0.5, -0.5, -1]}
    layer: {type: Power, power_param: {power: $power}}
    bottoms: [[.nan, .inf, -.inf, 1]]

  - name: shapes
    why: The top has the shape of the bottom.
    rules: [power.forward, power.backward]
    matrix: {shape: [[1], [67], [3, 5], [2, 1, 7], [2, 3, 4, 5]]}
    layer: {type: Power, power_param: {power: 3, scale: 0.5, shift: 1}}
    bottoms: [{shape: $shape, normal: {std: 2}}]

  - name: any-rank
    why: Scalars and blobs of more than four axes work too.
    rules: [layer.any-rank]
    matrix: {shape: [[], [2, 1, 3, 2, 2], [1, 2, 1, 2, 1, 2, 3]]}
    layer: {type: Power, power_param: {power: 3, scale: 0.5, shift: 1}}
    bottoms: [{shape: $shape, normal: {std: 2}}]

  - name: non-finite-diffs
    why: The diff is multiplied, so what is not finite stays so.
    rules: [layer.non-finite-diffs]
    layer: {type: Power, power_param: {power: 3, scale: 0.5, shift: 1}}
    bottoms: [[1, -1, 2, 3]]
    top_diffs: [[.inf, -.inf, .nan, .nan]]

  - name: two-bottoms
    why: The layer takes one bottom.
    rules: [layer.blob-counts]
    layer: {type: Power, power_param: {power: 3, scale: 0.5, shift: 1}}
    bottoms: [[[1, 2]], [[1, 2]]]
    expect: rejected

  - name: two-tops
    why: The layer makes one top.
    rules: [layer.blob-counts]
    layer: {type: Power, power_param: {power: 3, scale: 0.5, shift: 1}}
    bottoms: [[[1, 2]]]
    tops: 2
    expect: rejected
