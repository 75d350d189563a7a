cases:
  - name: floor
    why: The probability is floored at FLT_MIN, so one sample's loss stops at 87.3365 while its gradient stays whole.
    rules: [softmax_with_loss.floor, softmax_with_loss.gradient-past-floor]
    layer: {type: SoftmaxWithLoss}
    bottoms: [[[0, 120]], [0]]
    expect: {tops: [87.33655], bottom_diffs: [[[-1, 1]], null]}

  - name: around-the-floor
    why: The loss equals the gap up to 87.3365 and no further; the usual epsilons bite far earlier.
    rules: [softmax_with_loss.floor]
    matrix: {score: [-10, -14, -17, -20, -30, -50, -70, -85, -87, -87.3, -87.4, -88, -95, -104, -800]}
    layer: {type: SoftmaxWithLoss}
    bottoms: [[[0, $score]], [1]]

  - name: gradient-past-the-floor
    why: Autograd through a clamp gives 0 here, and through the logarithm of a vanished probability NaN.
    rules: [softmax_with_loss.gradient-past-floor]
    matrix: {score: [-90, -200]}
    layer: {type: SoftmaxWithLoss}
    bottoms: [[[0, $score, 1]], [1]]

  - name: floor-per-position
    why: The cap applies to each position, not to their sum or mean.
    rules: [softmax_with_loss.floor]
    matrix: {mode: [null, NONE]}
    layer: {type: SoftmaxWithLoss, loss_param: {normalization: $mode}}
    bottoms: [[[0, -150], [0, -60], [1, 2], [0, -100]], [1, 1, 1, 1]]

  - name: floor-of-the-probability
    why: The floor applies after the division by the sum, which here is 3.
    rules: [softmax_with_loss.floor]
    matrix: {score: [-86, -87, -100]}
    layer: {type: SoftmaxWithLoss}
    bottoms: [[[0, $score, 0, 0]], [1]]

  - name: both-sides-of-the-floor
    why: Pixels above and below the floor, and ignored ones, in one batch.
    rules: [softmax_with_loss.floor, softmax_with_loss.gradient-past-floor]
    matrix: {mode: [VALID, FULL, BATCH_SIZE, NONE]}
    layer: {type: SoftmaxWithLoss, loss_param: {ignore_label: 255, normalization: $mode}}
    bottoms:
      - {shape: [2, 4, 3, 4], uniform: {min: -120, max: 25}}
      - {shape: [2, 3, 4], labels: {classes: 4, ignore: 255, share: 0.2}}

  - name: confident
    why: The loss all but vanishes, yet the rival's gradient is exp(-gap).
    rules: [softmax_with_loss.small-gradients]
    matrix: {score: [-10, -15, -20, -30, -50, -75, -200]}
    layer: {type: SoftmaxWithLoss}
    bottoms: [[[$score, 0]], [1]]

  - name: improbable-bystander
    why: A class that is neither the label nor the best keeps its tiny gradient.
    rules: [softmax_with_loss.small-gradients]
    layer: {type: SoftmaxWithLoss}
    bottoms: [[[1, 0, -12, -25, -60]], [1]]

  - name: large-scores
    why: Without the shift, exp overflows or vanishes in float32 from 89 and in float64 from 710.
    rules: [softmax_with_loss.large-scores]
    matrix: {row: [[52, 50], [101, 100], [-110, -111], [801.5, 800], [-800, -802], [1000, 997, 1000]]}
    layer: {type: SoftmaxWithLoss}
    bottoms: [[$row], [1]]

  - name: huge-scores
    why: The best of some huge scores takes everything, so they cannot be clipped or masked by a fixed value.
    rules: [softmax_with_loss.large-scores]
    matrix: {row: [[20000, 30000], [-3.0e+9, -2.0e+9], [1.0e+30, 2.0e+30, 0], [-3.0e+38, -2.0e+38]]}
    layer: {type: SoftmaxWithLoss}
    bottoms: [[$row], [1]]

  - name: shifted
    why: A common offset changes nothing.
    rules: [softmax_with_loss.large-scores]
    matrix: {mean: [90, -120, 750, -800]}
    layer: {type: SoftmaxWithLoss}
    bottoms: [{shape: [2, 3, 2], normal: {mean: $mean}}, [[1, 2], [2, 1]]]

  - name: rows-far-apart
    why: Under one maximum for the batch, the lower row would vanish.
    rules: [softmax_with_loss.max-per-position]
    matrix: {rows: [[[1, 0], [122, 120]], [[901, 900], [3, 1]], [[-500, -501], [502, 500]]]}
    layer: {type: SoftmaxWithLoss}
    bottoms: [$rows, [1, 1]]

  - name: pixels-far-apart
    why: Under one maximum for the image, or for a line of it, the lower pixels would vanish.
    rules: [softmax_with_loss.max-per-position]
    layer: {type: SoftmaxWithLoss}
    bottoms: [[[[[501, -500], [-400, 450]], [[500, -502], [-399, 450.5]]]], [[[1, 1], [1, 1]]]]

  - name: columns-far-apart
    why: The maximum follows the chosen axis.
    rules: [softmax_with_loss.max-per-position, softmax_with_loss.axis]
    layer: {type: SoftmaxWithLoss, softmax_param: {axis: 0}}
    bottoms: [[[501, -500], [500, -502]], [1, 1]]

  - name: late-maximum
    why: The maximum of the first block of classes is far below that of all.
    rules: [softmax_with_loss.large-scores, softmax_with_loss.many-classes]
    layer: {type: SoftmaxWithLoss}
    bottoms: [{shape: [6, 2500], normal: {std: 250}}, {shape: [6], labels: {classes: 2500}}]

  - name: nan-score
    why: On the CPU the FLT_MIN floor does not hide a NaN score, so the loss is NaN and not 87.3365.
    rules: [softmax_with_loss.non-finite]
    layer: {type: SoftmaxWithLoss}
    bottoms: [[[.nan, 1]], [1]]
    expect: {tops: [.nan], bottom_diffs: [[[.nan, .nan]], null]}

  - name: masked-class
    why: A rival at -inf drops out, and adds no 0 * inf.
    rules: [softmax_with_loss.non-finite]
    matrix: {row: [[-.inf, 1], [1, 2, -.inf]]}
    layer: {type: SoftmaxWithLoss}
    bottoms: [[$row], [1]]

  - name: masked-label
    why: A label at -inf costs the cap, not infinity.
    rules: [softmax_with_loss.floor, softmax_with_loss.non-finite]
    layer: {type: SoftmaxWithLoss}
    bottoms: [[[1, -.inf, 2]], [1]]

  - name: spoilt-row
    why: NaN, +inf or nothing but -inf makes the loss NaN, but the next row keeps its gradient.
    rules: [softmax_with_loss.non-finite]
    matrix: {row: [[1, .nan], [.inf, 1], [1, .inf], [.inf, .inf], [-.inf, -.inf]]}
    layer: {type: SoftmaxWithLoss}
    bottoms: [[$row, [1, 2]], [1, 1]]
