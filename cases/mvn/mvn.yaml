cases:
  - name: one-plane
    why: The deviation is that of the population.
    rules: [mvn.forward, mvn.backward]
    layer: {type: MVN}
    bottoms: [[[[[1, 2, 6]]]]]

  - name: planes
    why: Each channel of each sample has its own statistics.
    rules: [mvn.forward, mvn.backward]
    matrix: {shape: [[2, 3, 2, 3], [1, 2, 5, 1], [3, 1, 4, 4], [1, 1, 30, 30]], stated: [null, true]}
    layer: {type: MVN, mvn_param: {normalize_variance: $stated}}
    bottoms: [{shape: $shape, normal: {mean: 1, std: 3}}]

  - name: two-channels-together
    why: Both channels share one mean and one deviation.
    rules: [mvn.across-channels]
    layer: {type: MVN, mvn_param: {across_channels: true}}
    bottoms: [[[[[1, 2]], [[4, 9]]]]]

  - name: samples
    why: The samples stay apart.
    rules: [mvn.across-channels]
    matrix: {shape: [[2, 3, 2, 3], [3, 4, 1, 1], [2, 1, 3, 2]], variance: [true, false]}
    layer: {type: MVN, mvn_param: {across_channels: true, normalize_variance: $variance}}
    bottoms: [{shape: $shape, normal: {std: 2}}]

  - name: mean-only
    why: Nothing is divided, not even by eps.
    rules: [mvn.mean-only]
    matrix: {eps: [null, 2], across: [null, false]}
    layer: {type: MVN, mvn_param: {normalize_variance: false, eps: $eps, across_channels: $across}}
    bottoms: [[[[[1, 2, 6]], [[0, 5, -1]]]]]

  - name: eps-is-read
    why: The divisor is 0.75 whether this eps is added inside the root or outside it, and 0.25 without it.
    rules: [mvn.eps]
    layer: {type: MVN, mvn_param: {eps: 0.5}}
    bottoms: [[[[[0, 0.5]]]]]

  - name: eps-is-added-to-the-deviation
    why: MVN adds eps to the deviation, not to the variance.
    rules: [mvn.eps-outside-root, mvn.eps]
    layer: 'type: "MVN" mvn_param { eps: 1 }'
    bottoms:
      - [[[[1.0, 3.0]]]]
    top_diffs:
      - [[[[0.1, 0.43]]]]
    expect:
      tops:
        - [[[[-0.5, 0.5]]]]
      bottom_diffs:
        - [[[[-0.061875004, 0.061875]]]]

  - name: eps-values
    why: The layer's eps replaces the default.
    rules: [mvn.eps]
    matrix: {eps: [0, 1.0e-5, 0.01, 3], across: [false, true]}
    layer: {type: MVN, mvn_param: {eps: $eps, across_channels: $across}}
    bottoms: [{shape: [2, 2, 2, 3], normal: {std: 0.3}}]

  - name: not-the-derivative
    why: Caffe gives 0.1875 where the derivative is 0.125.
    rules: [mvn.eps-gradient]
    layer: {type: MVN, mvn_param: {eps: 1}}
    bottoms: [[[[[0, 2]]]]]
    top_diffs: [[[[[1, 0]]]]]

  - name: faint-planes
    why: Inside the root, eps would swamp these variances.
    rules: [mvn.eps-outside-root]
    matrix: {std: [1.0e-2, 1.0e-4, 1.0e-6, 1.0e-9]}
    layer: {type: MVN}
    bottoms: [{shape: [1, 2, 2, 3], normal: {std: $std}}]

  - name: three-axes
    why: The top gains an axis of size 1.
    rules: [mvn.four-axis-top]
    matrix: {across: [false, true], variance: [true, false]}
    layer: {type: MVN, mvn_param: {across_channels: $across, normalize_variance: $variance}}
    bottoms: [{shape: [2, 3, 4], normal: {std: 2}}]

  - name: rows
    why: A matrix is normalised by row only with across_channels.
    rules: [mvn.four-axis-top, mvn.across-channels]
    layer: {type: MVN, mvn_param: {across_channels: true}}
    bottoms: [{shape: [2, 5], normal: {std: 2}}]

  - name: lone-values
    why: Each value is its own mean.
    rules: [mvn.one-value]
    matrix: {shape: [[], [3], [2, 3], [2, 3, 1, 1]], variance: [true, false]}
    layer: {type: MVN, mvn_param: {normalize_variance: $variance}}
    bottoms: [{shape: $shape, normal: {std: 2}}]

  - name: dead-plane
    why: A plane of zeros stays 0, and its diff is multiplied by a billion.
    rules: [mvn.constant]
    layer: {type: MVN}
    bottoms: [[[[[0, 0, 0, 0]], [[1, 2, 4, 8]]]]]

  - name: constant-plane
    why: The gradient is the centred diff over eps.
    rules: [mvn.constant]
    layer: {type: MVN, mvn_param: {eps: 0.5}}
    bottoms: [[[[[3, 3], [3, 3]]]]]

  - name: zeros-without-eps
    why: 0 over 0 is NaN.
    rules: [mvn.constant, mvn.eps]
    layer: {type: MVN, mvn_param: {eps: 0}}
    bottoms: [[[[[0, 0]], [[1, 2]]]]]

  - name: far-from-zero
    why: The mean of the squares would keep no digit of the variance.
    rules: [mvn.large-mean]
    matrix: {mean: [100, -1000]}
    layer: {type: MVN}
    bottoms: [{shape: [1, 3, 2, 4], normal: {mean: $mean, std: 0.7}}]

  - name: non-finite
    why: The second plane is untouched.
    rules: [mvn.non-finite]
    matrix: {value: [.nan, .inf], variance: [true, false]}
    layer: {type: MVN, mvn_param: {normalize_variance: $variance}}
    bottoms: [[[[[1, $value, 3]], [[1, 2, 4]]]]]

  - name: five-axes
    why: The bottom is read as four axes.
    rules: [layer.four-axes]
    layer: {type: MVN}
    bottoms: [{shape: [1, 2, 2, 2, 2], normal: {std: 2}}]
    expect: rejected
