cases:
  - name: similar-pair
    why: Half the squared distance, and both gradients.
    rules: [contrastive_loss.forward, contrastive_loss.backward]
    layer: {type: ContrastiveLoss}
    bottoms: [[[1, 2]], [[0, 4]], [1]]

  - name: dissimilar-pair
    why: The pair is inside the default margin.
    rules: [contrastive_loss.dissimilar]
    layer: {type: ContrastiveLoss}
    bottoms: [[[0.25, 0.5]], [[0.125, 0]], [0]]

  - name: far-apart
    why: A dissimilar pair beyond the margin costs nothing.
    rules: [contrastive_loss.dissimilar]
    layer: {type: ContrastiveLoss}
    bottoms: [[[1, 2]], [[0, 4]], [0]]

  - name: legacy
    why: The squared distance is compared with the margin.
    rules: [contrastive_loss.legacy-version]
    layer: {type: ContrastiveLoss, contrastive_loss_param: {legacy_version: true}}
    bottoms: [[[0.25, 0.5]], [[0.125, 0]], [0]]

  - name: margin
    why: At distance 1.5 the default margin would cost nothing.
    rules: [contrastive_loss.margin]
    matrix: {legacy: [false, true]}
    layer: {type: ContrastiveLoss, contrastive_loss_param: {margin: 3, legacy_version: $legacy}}
    bottoms: [[[1.5]], [[0]], [0]]

  - name: two-pairs
    why: The loss is averaged over the pairs.
    rules: [contrastive_loss.batch]
    layer: {type: ContrastiveLoss}
    bottoms: [[[1], [5]], [[0], [2]], [1, 1]]

  - name: siamese
    why: Pairs of both kinds, inside and outside the margin.
    rules: [contrastive_loss.margin]
    matrix: {channels: [1, 3, 16], margin: [0.5, 2.5, 0, -1], legacy: [false, true]}
    layer: {type: ContrastiveLoss, contrastive_loss_param: {margin: $margin, legacy_version: $legacy}}
    bottoms:
      - {shape: [8, $channels], normal: {std: 0.4}}
      - {shape: [8, $channels], normal: {std: 0.4}}
      - [0, 1, 0, 0, 1, 0, 0, 0]

  - name: close-pair
    why: At distance 1e-4 the gradient is half the derivative.
    rules: [contrastive_loss.gradient-guard]
    matrix: {distance: [1e-4, 0.01]}
    layer: {type: ContrastiveLoss}
    bottoms: [[[$distance]], [[0]], [0]]

  - name: equal-features
    why: The loss is at its largest, and the gradient 0.
    rules: [contrastive_loss.zero-distance]
    matrix: {legacy: [false, true]}
    layer: {type: ContrastiveLoss, contrastive_loss_param: {legacy_version: $legacy}}
    bottoms: [[[0.25, 0.5]], [[0.25, 0.5]], [0]]

  - name: on-the-margin
    why: The squared distance is exactly 1.
    rules: [contrastive_loss.on-the-margin]
    layer: {type: ContrastiveLoss, contrastive_loss_param: {legacy_version: true}}
    bottoms: [[[1]], [[0]], [0]]

  - name: other-labels
    why: Only the truncated label counts.
    rules: [contrastive_loss.label-truncation]
    matrix: {label: [-1, 2, 0.9, -0.9]}
    layer: {type: ContrastiveLoss}
    bottoms: [[[0.25, 0.5]], [[0.125, 0]], [$label]]

  - name: trailing-axes
    why: Axes of 1 change nothing.
    rules: [contrastive_loss.loose-shapes]
    matrix: {shape: [[3, 2], [3, 2, 1, 1]], labels: [[3, 1], [3, 1, 1, 1]]}
    layer: {type: ContrastiveLoss}
    bottoms:
      - {shape: [3, 2, 1, 1], normal: {std: 0.3}}
      - {shape: $shape, normal: {std: 0.3}}
      - {shape: $labels, values: [1, 0, 0]}

  - name: vectors
    why: Each value of a vector is a feature of one channel.
    rules: [contrastive_loss.loose-shapes]
    layer: {type: ContrastiveLoss}
    bottoms: [[0.5, 2], [0.25, 0], [0, 1]]

  - name: labels-are-not-counted
    why: One pair takes the first of more labels, or a scalar.
    rules: [contrastive_loss.loose-shapes]
    matrix: {labels: [[1, 0], 1]}
    layer: {type: ContrastiveLoss}
    bottoms: [[[0.25, 0.5]], [[0.125, 0]], $labels]

  - name: loss-weight
    why: The weight scales the gradient and leaves the top alone.
    rules: [contrastive_loss.loss-weight]
    matrix: {weight: [0.25, -2, 0]}
    layer: {type: ContrastiveLoss, loss_weight: $weight}
    bottoms: [[[0.25, 0.5]], [[0.125, 0]], [1]]

  - name: top-diff
    why: The gradient follows the diff of the top.
    rules: [contrastive_loss.loss-weight]
    layer: {type: ContrastiveLoss}
    bottoms: [[[0.25, 0.5]], [[0.125, 0]], [1]]
    top_diffs: [3]

  - name: loss-param-is-not-read
    why: Neither the ignore label nor the normalization has an effect.
    rules: [contrastive_loss.no-loss-param]
    matrix: {mode: [NONE, FULL]}
    layer: {type: ContrastiveLoss, loss_param: {ignore_label: 1, normalization: $mode}}
    bottoms: [[[0.25, 0.5]], [[0.125, 0]], [1]]

  - name: non-finite
    why: Only a similar pair passes it on to the gradient.
    rules: [contrastive_loss.non-finite]
    matrix: {x: [inf, nan], label: [0, 1], legacy: [false, true]}
    layer: {type: ContrastiveLoss, contrastive_loss_param: {legacy_version: $legacy}}
    bottoms: [[[$x, 1]], [[0.125, 0]], [$label]]

  - name: other-batch
    why: Nothing broadcasts.
    rules: [contrastive_loss.same-batch]
    layer: {type: ContrastiveLoss}
    bottoms: [{shape: [2, 2], normal: {std: 1}}, [[0.125, 0]], [1, 1]]
    expect: rejected

  - name: other-features
    why: The channels must agree, and there is no spatial form.
    rules: [contrastive_loss.feature-shape]
    matrix:
      s:
        - {id: channels, a: [1, 2], b: [1, 3]}
        - {id: height, a: [1, 2, 2], b: [1, 2, 2]}
        - {id: width, a: [1, 2, 1, 2], b: [1, 2, 1, 2]}
    layer: {type: ContrastiveLoss}
    bottoms: [{shape: $s.a, normal: {std: 1}}, {shape: $s.b, normal: {std: 1}}, [1]]
    expect: rejected

  - name: two-labels-a-pair
    why: The labels may not have channels.
    rules: [contrastive_loss.label-count]
    layer: {type: ContrastiveLoss}
    bottoms: [[[0.25, 0.5]], [[0.125, 0]], [[1, 0]]]
    expect: rejected

  - name: five-axes
    why: Even axes of 1 are limited to four.
    rules: [layer.four-axes]
    layer: {type: ContrastiveLoss}
    bottoms: [{shape: [1, 2, 1, 1, 1], normal: {std: 1}}, [[0.125, 0]], [1]]
    expect: rejected

  - name: no-labels
    why: The labels are required.
    rules: [layer.blob-counts]
    layer: {type: ContrastiveLoss}
    bottoms: [[[0.25, 0.5]], [[0.125, 0]]]
    expect: rejected

  - name: loss-param-is-not-read-in-a-batch
    why: The loss is divided by the batch size, whatever the normalization says.
    rules: [contrastive_loss.no-loss-param]
    matrix: {mode: [NONE, FULL, VALID]}
    layer: {type: ContrastiveLoss, loss_param: {ignore_label: 1, normalization: $mode}}
    bottoms: [[[0.25, 0.5], [1, 2]], [[0.125, 0], [0.5, 1.75]], [1, 0]]
