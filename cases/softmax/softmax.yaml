cases:
  - name: two-classes
    why: The plain formula and its gradient.
    rules: [softmax.forward, softmax.backward]
    layer: {type: Softmax}
    bottoms: [[[1, 2]]]

  - name: rows
    why: Each row of a batch is normalised on its own, whatever its size and sign.
    rules: [softmax.forward, softmax.backward]
    matrix:
      shape: [[1, 3], [2, 2], [3, 3], [5, 2], [4, 7], [3, 10], [2, 33], [17, 5]]
      range: [{id: mixed, min: -4, max: 4}, {id: negative, min: -9, max: -1}, {id: unit, min: 0, max: 1}]
    layer: {type: Softmax}
    bottoms: [{shape: $shape, uniform: {min: $range.min, max: $range.max}}]

  - name: special-rows
    why: Equal scores, nearly equal scores and scores that already sum to 1 get the same formula.
    rules: [softmax.forward, softmax.backward]
    matrix: {row: [[0, 0, 0], [2, 2, -1], [0.0001, -0.0002, 0.0003], [0.25, 0.25, 0.5], [0, 1, 0], [20, 21, 23]]}
    layer: {type: Softmax}
    bottoms: [[$row]]

  - name: special-diffs
    why: A one-hot diff picks a row of the Jacobian, and a constant one cancels.
    rules: [softmax.backward, softmax.forward]
    matrix: {diff: [[1, 0, 0], [0, 0, -1], [1, 1, 1]]}
    layer: {type: Softmax}
    bottoms: [[[0.5, -1, 2]]]
    top_diffs: [[$diff]]

  - name: settings-without-effect
    why: Neither the phase nor an engine that the CPU has changes the result.
    rules: [softmax.forward, softmax.backward]
    matrix: {phase: [TRAIN, TEST], engine: [DEFAULT, CAFFE]}
    phase: $phase
    layer: {type: Softmax, softmax_param: {engine: $engine, axis: 1}}
    bottoms: [{shape: [2, 3], normal: {}}]

  - name: default-axis
    why: Softmax runs over axis 1 by default, not over the last axis.
    rules: [softmax.spatial]
    layer: {type: Softmax}
    bottoms: [[[[0, 1], [2, 1]]]]
    top_diffs: [[[[0.1, 0.43], [0.21, 0.09]]]]
    expect:
      tops: [[[[0.11920292, 0.5], [0.880797, 0.5]]]]
      bottom_diffs: [[[[-0.011549291, 0.08500001], [0.011549307, -0.08499999]]]]

  - name: images
    why: Every pixel has its own distribution, also where axes have size 1 or equal sizes.
    rules: [softmax.spatial]
    matrix:
      shape: [[2, 3, 4], [3, 3, 3], [2, 4, 1], [1, 3, 1, 1], [2, 3, 1, 1], [1, 2, 3, 4], [2, 3, 1, 4], [2, 3, 4, 1],
              [2, 2, 2, 2], [3, 5, 2, 3], [1, 21, 3, 4]]
    layer: {type: Softmax}
    bottoms: [{shape: $shape, normal: {}}]

  - name: columns
    why: Axis 0 normalises across the batch.
    rules: [softmax.axis]
    layer: {type: Softmax, softmax_param: {axis: 0}}
    bottoms: [[[0, 1], [2, 4]]]

  - name: last-axis
    why: Axis -1 is the last.
    rules: [softmax.negative-axis]
    layer: {type: Softmax, softmax_param: {axis: -1}}
    bottoms: [[[1, 2]]]

  - name: vector
    why: A vector has only axis 0, or -1.
    rules: [softmax.axis]
    matrix: {axis: [0, -1], size: [2, 5]}
    layer: {type: Softmax, softmax_param: {axis: $axis}}
    bottoms: [{shape: [$size], normal: {}}]

  - name: first-axis
    why: Axis 0 is an axis like any other.
    rules: [softmax.axis]
    matrix: {shape: [[3, 4], [3, 3], [4, 1], [2, 3, 4], [3, 3, 3], [2, 3, 4, 2], [3, 2, 1, 4]]}
    layer: {type: Softmax, softmax_param: {axis: 0}}
    bottoms: [{shape: $shape, normal: {}}]

  - name: three-axes
    why: Only the named axis is normalised.
    rules: [softmax.axis]
    matrix: {shape: [[2, 3, 4], [3, 3, 3], [1, 4, 2]]}
    layer: {type: Softmax, softmax_param: {axis: 2}}
    bottoms: [{shape: $shape, normal: {}}]

  - name: four-axes
    why: Only the named axis is normalised.
    rules: [softmax.axis]
    matrix: {shape: [[2, 3, 4, 2], [2, 2, 2, 2], [3, 2, 1, 4]], axis: [2, 3]}
    layer: {type: Softmax, softmax_param: {axis: $axis}}
    bottoms: [{shape: $shape, normal: {}}]

  - name: from-the-end
    why: A negative axis depends on the rank.
    rules: [softmax.negative-axis]
    matrix: {shape: [[3, 4], [3, 3], [2, 3, 4], [3, 3, 3], [2, 3, 4, 2], [2, 2, 2, 2]], axis: [-1, -2]}
    layer: {type: Softmax, softmax_param: {axis: $axis}}
    bottoms: [{shape: $shape, normal: {}}]

  - name: far-from-the-end
    why: A negative axis reaches back to the first.
    rules: [softmax.negative-axis]
    matrix: {in: [{id: -3-of-3, axis: -3, shape: [2, 3, 4]}, {id: -3-of-4, axis: -3, shape: [2, 3, 4, 2]},
                  {id: -4-of-4, axis: -4, shape: [2, 3, 4, 2]}]}
    layer: {type: Softmax, softmax_param: {axis: $in.axis}}
    bottoms: [{shape: $in.shape, normal: {}}]

  - name: five-axes
    why: A volume has five axes, and any can hold the classes.
    rules: [softmax.many-axes]
    matrix: {axis: [null, 0, 2, 3, 4, -1, -2, -3, -4, -5]}
    layer: {type: Softmax, softmax_param: {axis: $axis}}
    bottoms: [{shape: [2, 3, 2, 2, 3], normal: {}}]

  - name: six-axes
    why: Any of six axes can hold the classes.
    rules: [softmax.many-axes]
    matrix: {axis: [null, 0, 2, 3, 4, 5, -1, -2, -3, -4, -5, -6]}
    layer: {type: Softmax, softmax_param: {axis: $axis}}
    bottoms: [{shape: [2, 2, 2, 3, 2, 2], normal: {}}]

  - name: one-class
    why: A lone score has probability 1.
    rules: [softmax.one-class]
    matrix: {shape: [[1, 1], [3, 1], [2, 1, 3], [1, 1, 2, 2]]}
    layer: {type: Softmax}
    bottoms: [{shape: $shape, normal: {}}]

  - name: large-scores
    why: Without the shift, exp overflows or vanishes in float32 from 89 and in float64 from 710.
    rules: [softmax.large-scores]
    matrix: {row: [[50, 52], [100, 101], [-110, -111], [800, 801.5], [-800, -802], [1000, 1000, 997]]}
    layer: {type: Softmax}
    bottoms: [[$row]]

  - name: huge-scores
    why: The best of some huge scores takes everything, so they cannot be clipped or masked by a fixed value.
    rules: [softmax.large-scores]
    matrix: {row: [[20000, 30000], [-2.0e+9, -3.0e+9], [1.0e+30, 2.0e+30, 0], [-3.0e+38, -2.0e+38], [3.0e+38, -3.0e+38]]}
    layer: {type: Softmax}
    bottoms: [[$row]]

  - name: shifted
    why: A common offset changes nothing.
    rules: [softmax.large-scores]
    matrix: {mean: [90, -120, 750, -800], shape: [[3, 4], [2, 3, 2, 2]]}
    layer: {type: Softmax}
    bottoms: [{shape: $shape, normal: {mean: $mean}}]

  - name: rows-far-apart
    why: Under one maximum for the batch, the lower row would vanish.
    rules: [softmax.max-per-position]
    matrix: {rows: [[[0, 1], [120, 122]], [[900, 901], [1, 3]], [[-500, -501], [500, 502], [0, 1]]]}
    layer: {type: Softmax}
    bottoms: [$rows]

  - name: pixels-far-apart
    why: Under one maximum for the image, or for a line of it, the lower pixels would vanish.
    rules: [softmax.max-per-position]
    matrix: {shape: [[1, 2, 4], [1, 2, 2, 2], [1, 2, 4, 1]]}
    layer: {type: Softmax}
    bottoms: [{shape: $shape, values: [500, -500, -400, 450, 501, -502, -399, 450.5]}]

  - name: columns-far-apart
    why: The maximum follows the chosen axis.
    rules: [softmax.max-per-position, softmax.axis]
    layer: {type: Softmax, softmax_param: {axis: 0}}
    bottoms: [[[500, -500], [501, -502]]]

  - name: small-probability
    why: The loser's probability is exp(-gap), not 0 and not an epsilon.
    rules: [softmax.small-probabilities]
    matrix: {score: [-10, -15, -18, -25, -40, -60, -75, -82, -110, -10000, -1.0e+9]}
    layer: {type: Softmax}
    bottoms: [[[0, $score]]]

  - name: wide-spread
    why: Probabilities of all magnitudes occur together.
    rules: [softmax.small-probabilities]
    matrix: {shape: [[4, 12], [2, 6, 2, 3]], min: [-20, -60]}
    layer: {type: Softmax}
    bottoms: [{shape: $shape, uniform: {min: $min, max: 10}}]

  - name: diff-scale
    why: Tiny and huge diffs are neither flushed nor clipped.
    rules: [softmax.diff-scale]
    matrix: {std: [1.0e-20, 1.0e-8, 1.0e-5, 100, 1.0e+6, 1.0e+20]}
    layer: {type: Softmax}
    bottoms: [[[0.5, -1, 2]]]
    top_diffs: [{shape: [1, 3], normal: {std: $std}}]

  - name: many-classes
    why: The counts lie just past the sizes of blocks that kernels use.
    rules: [softmax.many-classes]
    matrix: {shape: [[1, 129], [2, 257], [2, 1000], [1, 1025], [1, 4099], [1, 300, 3], [1, 70001]]}
    layer: {type: Softmax}
    bottoms: [{shape: $shape, normal: {}}]

  - name: late-maximum
    why: The maximum of the first block of classes is far below that of all.
    rules: [softmax.large-scores, softmax.many-classes]
    layer: {type: Softmax}
    bottoms: [{shape: [6, 2500], normal: {std: 250}}]

  - name: many-positions
    why: The counts lie just past the sizes of blocks that kernels use.
    rules: [softmax.many-positions]
    matrix: {shape: [[129, 2], [1031, 3], [2, 21, 17, 19], [1, 2, 257, 259], [66001, 2]]}
    layer: {type: Softmax}
    bottoms: [{shape: $shape, normal: {}}]

  - name: masked-class
    why: A score of -inf has probability 0 and gradient 0.
    rules: [softmax.non-finite]
    matrix: {row: [[-.inf, 1], [1, -.inf, 2], [-.inf, -.inf, 0]]}
    layer: {type: Softmax}
    bottoms: [[$row]]

  - name: spoilt-row
    why: NaN, +inf or nothing but -inf makes one row NaN and leaves the next alone.
    rules: [softmax.non-finite]
    matrix: {row: [[.nan, 1], [1, .nan], [.inf, 1], [1, .inf], [.inf, .inf], [-.inf, -.inf], [.inf, -.inf]]}
    layer: {type: Softmax}
    bottoms: [[$row, [1, 2]]]

  - name: spoilt-pixel
    why: A non-finite score affects its own pixel only.
    rules: [softmax.non-finite, softmax.spatial]
    matrix: {score: [.nan, .inf, -.inf]}
    layer: {type: Softmax}
    bottoms: [[[[0, $score, 1], [2, 1, 0]]]]

  - name: no-such-axis
    why: A vector has no axis 1.
    rules: [layer.axis-range]
    layer: {type: Softmax}
    bottoms: [[1, 2]]
    expect: rejected

  - name: scalar
    why: A scalar has no axis at all.
    rules: [layer.axis-range]
    matrix: {axis: [0, -1, 1]}
    layer: {type: Softmax, softmax_param: {axis: $axis}}
    bottoms: [1]
    expect: rejected

  - name: axis-out-of-range
    why: An axis is neither wrapped nor clamped, and a blob is not padded to four axes.
    rules: [layer.axis-range]
    matrix: {axis: [2, 3, -3]}
    layer: {type: Softmax, softmax_param: {axis: $axis}}
    bottoms: [[[1, 2], [3, 5]]]
    expect: rejected

  - name: cudnn
    why: The engine chooses an implementation. A port may refuse it, but must not answer differently.
    rules: [softmax.forward]
    layer: {type: Softmax, softmax_param: {engine: CUDNN}}
    bottoms: [[[1, 2]]]

  - name: two-bottoms
    why: Softmax takes one bottom.
    rules: [layer.blob-counts]
    layer: {type: Softmax}
    bottoms: [[[1, 2]], [[1, 2]]]
    expect: rejected

  - name: two-tops
    why: Softmax has one top.
    rules: [layer.blob-counts]
    layer: {type: Softmax}
    tops: 2
    bottoms: [[[1, 2]]]
    expect: rejected
