cases:
  - name: own-square
    why: With a window of one, each value is scaled by its own square.
    rules: [lrn.forward, lrn.backward]
    layer: {type: LRN, lrn_param: {local_size: 1, alpha: 2, beta: 0.75}}
    bottoms: [[[[[1]], [[-2]]]]]

  - name: own-squares
    why: The plain formula on whole planes, with the defaults of the other fields spelled out.
    rules: [lrn.forward, lrn.backward]
    matrix: {alpha: [0.01, 1], engine: [DEFAULT, CAFFE]}
    layer:
      type: LRN
      lrn_param: {local_size: 1, alpha: $alpha, beta: 0.75, k: 1, norm_region: ACROSS_CHANNELS, engine: $engine}
    bottoms: [{shape: [2, 3, 2, 2], normal: {std: 2}}]

  - name: no-parameters
    why: Five channels, alpha 1 and beta 0.75.
    rules: [lrn.defaults]
    layer: {type: LRN}
    bottoms: [{shape: [1, 7, 1, 2], normal: {std: 2}}]

  - name: one-default
    why: Each field has its default whatever the others are.
    rules: [lrn.defaults]
    matrix:
      region: [ACROSS_CHANNELS, WITHIN_CHANNEL]
      absent:
        - {id: size, alpha: 0.5, beta: 0.75}
        - {id: alpha, size: 1, beta: 0.75}
        - {id: beta, size: 1, alpha: 0.5}
    layer:
      type: LRN
      lrn_param: {local_size: $absent.size, alpha: $absent.alpha, beta: $absent.beta, norm_region: $region}
    bottoms: [{shape: [1, 6, 1, 6], normal: {std: 2}}]

  - name: one-channel
    why: alpha is divided by the size, although the window holds a single channel.
    rules: [lrn.alpha-over-size]
    matrix: {size: [3, 5, 9]}
    layer: {type: LRN, lrn_param: {local_size: $size, alpha: 3, beta: 0.75}}
    bottoms: [[[[[1, -2]]]]]

  - name: alpha-at-the-edge
    why: LRN divides alpha by local_size, even where the window has fewer real channels.
    rules: [lrn.alpha-over-size]
    layer: 'type: "LRN" lrn_param { local_size: 3 alpha: 3 beta: 1 }'
    bottoms:
      - [[[[1.0]], [[2.0]]]]
    top_diffs:
      - [[[[0.1]], [[0.43]]]]
    expect:
      tops:
        - [[[[0.16666667]], [[0.33333334]]]]
      bottom_diffs:
        - [[[[-0.03666667]], [[-0.035000004]]]]

  - name: neighbours
    why: One large channel damps one neighbour on each side, and none around the end.
    rules: [lrn.window]
    layer: {type: LRN, lrn_param: {local_size: 3, alpha: 3, beta: 0.75}}
    bottoms: [[[[[4]], [[1]], [[1]], [[1]]]]]

  - name: windows
    why: Windows shorter and longer than the number of channels.
    rules: [lrn.window]
    matrix: {size: [3, 5, 7, 11], shape: [[2, 2, 1, 3], [1, 5, 2, 2], [2, 9, 2, 1], [1, 16, 1, 1]]}
    layer: {type: LRN, lrn_param: {local_size: $size, alpha: 0.7, beta: 0.75}}
    bottoms: [{shape: $shape, normal: {std: 2}}]

  - name: alexnet
    why: With alpha 0.0001 only activations of real size show an error.
    rules: [lrn.alpha-over-size]
    matrix: {std: [1, 30, 200]}
    layer: {type: LRN, lrn_param: {local_size: 5, alpha: 0.0001, beta: 0.75}}
    bottoms: [{shape: [1, 96, 1, 2], normal: {std: $std}}]

  - name: after-a-relu
    why: Windows of zeros follow windows of large values.
    rules: [lrn.window]
    matrix: {alpha: [0.0001, 0.1]}
    layer: {type: LRN, lrn_param: {local_size: 5, alpha: $alpha, beta: 0.75}}
    bottoms: [{shape: [2, 12, 2, 2], choice: [0, 0, 0, 0, 0.3, 7, 40]}]

  - name: k-of-two
    why: k replaces the 1 in the scale.
    rules: [lrn.k]
    layer: {type: LRN, lrn_param: {local_size: 1, alpha: 1, beta: 0.75, k: 2}}
    bottoms: [[[[[1]], [[-2]]]]]

  - name: k-values
    why: VGG-M and ZFNet use a k of 2.
    rules: [lrn.k]
    matrix: {k: [0.1, 2, 10], alpha: [0.0005, 1], size: [3, 5]}
    layer: {type: LRN, lrn_param: {local_size: $size, alpha: $alpha, beta: 0.75, k: $k}}
    bottoms: [{shape: [2, 6, 1, 2], normal: {std: 2}}]

  - name: beta-values
    why: Any exponent is allowed.
    rules: [lrn.beta]
    matrix: {beta: [0.1, 0.5, 1, 2, 3.5], size: [1, 3], region: [ACROSS_CHANNELS, WITHIN_CHANNEL]}
    layer: {type: LRN, lrn_param: {local_size: $size, alpha: 0.4, beta: $beta, norm_region: $region}}
    bottoms: [{shape: [1, 4, 2, 3], normal: {std: 2}}]

  - name: pixels-not-channels
    why: The first value is damped by the pixel beside it, and not by the second channel.
    rules: [lrn.within-channel]
    layer: {type: LRN, lrn_param: {local_size: 3, alpha: 9, beta: 0.75, norm_region: WITHIN_CHANNEL}}
    bottoms: [[[[[1, 2, 0]], [[5, 0, 0]]]]]

  - name: within-one-pixel
    why: With a window of one the regions agree.
    rules: [lrn.forward, lrn.within-channel]
    layer: {type: LRN, lrn_param: {local_size: 1, alpha: 2, beta: 0.75, norm_region: WITHIN_CHANNEL}}
    bottoms: [{shape: [1, 2, 2, 2], normal: {std: 2}}]

  - name: three-equal-pixels
    why: Three squares are divided by the whole area of 9, which is also what a window of channels gives here.
    rules: [lrn.within-divisor]
    matrix: {alpha: [1, 9]}
    layer: {type: LRN, lrn_param: {local_size: 3, alpha: $alpha, beta: 0.75, norm_region: WITHIN_CHANNEL}}
    bottoms: [[[[[2, 2], [2, 0]]]]]
    expect: {bottom_diffs: [null]}

  - name: squares-of-pixels
    why: Windows smaller and larger than the plane.
    rules: [lrn.within-channel, lrn.window]
    matrix: {size: [3, 5, 7], alpha: [0.00005, 2], shape: [[2, 2, 4, 5], [1, 1, 8, 3], [1, 3, 1, 6]]}
    layer: {type: LRN, lrn_param: {local_size: $size, alpha: $alpha, beta: 0.75, norm_region: WITHIN_CHANNEL}}
    bottoms: [{shape: $shape, normal: {std: 20}}]

  - name: k-is-ignored
    why: WITHIN_CHANNEL averages over a square of pixels and always adds one, whatever k says.
    rules: [lrn.within-ignores-k]
    layer: 'type: "LRN" lrn_param { local_size: 3 alpha: 9 beta: 1 k: 2 norm_region: WITHIN_CHANNEL }'
    bottoms:
      - [[[[1.0, 2.0]]]]
    top_diffs:
      - [[[[0.1, 0.43]]]]
    expect:
      tops:
        - [[[[0.16666667, 0.33333334]]]]
      bottom_diffs:
        - [[[[-0.03666667, -0.034999996]]]]

  - name: any-k-is-ignored
    why: Not even a k of 0 is read.
    rules: [lrn.within-ignores-k]
    matrix: {k: [0, 2], size: [1, 3]}
    layer: {type: LRN, lrn_param: {local_size: $size, alpha: 1, beta: 0.75, k: $k, norm_region: WITHIN_CHANNEL}}
    bottoms: [{shape: [1, 1, 3, 3], normal: {std: 2}}]

  - name: zero-or-negative
    why: No parameter is checked.
    rules: [lrn.any-sign]
    matrix:
      region: [ACROSS_CHANNELS, WITHIN_CHANNEL]
      odd:
        - {id: zero-alpha, alpha: 0, beta: 0.75}
        - {id: negative-alpha, alpha: -0.1, beta: 0.75}
        - {id: zero-beta, alpha: 1, beta: 0}
        - {id: negative-beta, alpha: 1, beta: -0.5}
        - {id: power-one, alpha: 1, beta: -1}
        - {id: power-two, alpha: 1, beta: -2}
    layer: {type: LRN, lrn_param: {local_size: 3, alpha: $odd.alpha, beta: $odd.beta, norm_region: $region}}
    bottoms: [{shape: [1, 4, 2, 2], uniform: {min: -2, max: 2}}]

  - name: length-normalisation
    why: With k 0 and beta 0.5 a wide window divides by the length of the vector.
    rules: [lrn.any-sign, lrn.k]
    layer: {type: LRN, lrn_param: {local_size: 7, alpha: 7, beta: 0.5, k: 0}}
    bottoms: [{shape: [2, 4, 1, 2], normal: {std: 2}}]

  - name: negative-scale
    why: A negative scale has whole powers only.
    rules: [lrn.any-sign]
    matrix: {beta: [1, 0.75]}
    layer: {type: LRN, lrn_param: {local_size: 1, alpha: 1, beta: $beta, k: -2}}
    bottoms: [[[[[1, 2]]]]]

  - name: scale-of-minus-infinity
    why: C's pow has a value at -inf, where a square root has none.
    rules: [lrn.any-sign, lrn.non-finite]
    matrix: {beta: [0.5, -0.5]}
    layer: {type: LRN, lrn_param: {local_size: 3, alpha: -0.1, beta: $beta}}
    bottoms: [[[[[1]], [[.inf]]]]]

  - name: non-finite-last-channel
    why: The first channel's window does not hold the last.
    rules: [lrn.non-finite]
    matrix: {value: [.nan, .inf]}
    layer: {type: LRN, lrn_param: {local_size: 3, alpha: 1, beta: 0.75}}
    bottoms: [[[[[1]], [[2]], [[3]], [[4]], [[$value]]]]]

  - name: non-finite-pixel
    why: Pixels beyond the window are untouched.
    rules: [lrn.non-finite]
    matrix: {value: [.nan, -.inf]}
    layer: {type: LRN, lrn_param: {local_size: 3, alpha: 1, beta: 0.75, norm_region: WITHIN_CHANNEL}}
    bottoms: [[[[[$value, 1, 2, 3, 4]]]]]

  - name: even-size
    why: A window needs a centre.
    rules: [lrn.odd-size]
    matrix: {size: [0, 2, 4], region: [ACROSS_CHANNELS, WITHIN_CHANNEL]}
    layer: {type: LRN, lrn_param: {local_size: $size, norm_region: $region}}
    bottoms: [{shape: [1, 4, 2, 2], normal: {std: 2}}]
    expect: rejected

  - name: other-ranks
    why: Not even a matrix of channels is accepted.
    rules: [lrn.four-axes]
    matrix: {shape: [[2, 5], [2, 5, 3], [1, 5, 2, 2, 2]], region: [ACROSS_CHANNELS, WITHIN_CHANNEL]}
    layer: {type: LRN, lrn_param: {norm_region: $region}}
    bottoms: [{shape: $shape, normal: {std: 2}}]
    expect: rejected

  - name: cudnn
    why: The engine chooses an implementation. A port may refuse it, but must not answer differently.
    rules: [lrn.forward]
    layer: {type: LRN, lrn_param: {engine: CUDNN}}
    bottoms: [{shape: [1, 4, 1, 1], normal: {std: 2}}]
