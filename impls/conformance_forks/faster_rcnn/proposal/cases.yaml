cases:
  - name: anchors
    why: Without deltas the regions are the anchors, each one pixel longer. The second half of the scores ranks them.
    rules: [proposal.scales]
    layer: &small
      type: Python
      python_param: {module: rpn.proposal_layer, layer: ProposalLayer, param_str: "{feat_stride: 16, scales: [2]}"}
    bottoms:
      - {shape: [1, 6, 1, 1], values: [0.8, 0.1, 0.5, 0.2, 0.9, 0.5]}
      - {shape: [1, 12, 1, 1], values: [1, 2, 0, 0, 1, 1, 0, 0, 3, 1, 0, 0]}
      - [[200, 200, 1]]
    expect: {tops: [[[0, 24, 24, 56, 56], [0, 63, 30, 85, 74], [0, 31, 44, 77, 68]]]}

  - name: one-cell
    why: The nine default anchors are moved, clipped at all four edges and suppressed.
    rules: [proposal.forward]
    matrix: {im_info: [[600, 1000, 1], [150, 90, 1]], std: [0.1, 0.5]}
    layer: &usual
      type: Python
      python_param: {module: rpn.proposal_layer, layer: ProposalLayer, param_str: "'feat_stride': 16"}
    bottoms: [{shape: [1, 18, 1, 1], uniform: {}}, {shape: [1, 36, 1, 1], normal: {std: $std}}, [$im_info]]

  - name: overlap-counts-pixels
    why: These boxes of 32x32 are 5.75 apart. Their overlap is 0.703 with the last pixel, and 0.695 without it.
    rules: [proposal.forward]
    layer: *small
    bottoms:
      - {shape: [1, 6, 1, 2], values: [0, 0, 0, 0, 0, 0, 0.1, 0.2, 0.9, 0.8, 0.3, 0.4]}
      - shape: [1, 12, 1, 2]
        values: [0, 0, 0, 0, -9, -9, 0, 0, 1, 0.6796875, 1, 1, 0, 0, 0, 0, 0, 0, 0, 0, -9, -9, 0, 0]
      - [[200, 200, 1]]
    expect: {tops: [[[0, 24, 24, 56, 56]]]}

  - name: equal-scores
    why: Either of two boxes with the same score may come first.
    rules: [proposal.forward]
    layer: *small
    bottoms:
      - {shape: [1, 6, 1, 1], fill: 0.5}
      - {shape: [1, 12, 1, 1], values: [1, 2, 0, 0, 1, 1, 0, 0, 3, 1, 0, 0]}
      - [[200, 200, 1]]

  - name: grid
    why: The stride moves the anchors, and does not change them.
    rules: [proposal.grid]
    matrix: {stride: [4, 16, 32, 2.5]}
    layer:
      type: Python
      python_param: {module: rpn.proposal_layer, layer: ProposalLayer, param_str: "{feat_stride: $stride, scales: [2]}"}
    bottoms: [{shape: [1, 6, 2, 3], uniform: {}}, {shape: [1, 12, 2, 3], normal: {std: 0.2}}, [[64, 96, 1]]]

  - name: image-scale
    why: The shorter sides are 25, 33 and 23, so the scale decides how many boxes are left, and there may be none.
    rules: [proposal.image-scale]
    matrix: {scale: [0.5, 1.5, 2, 3]}
    layer: *small
    bottoms:
      - {shape: [1, 6, 1, 1], uniform: {}}
      - {shape: [1, 12, 1, 1], values: [1, 2, 0, 0, 1, 1, 0, 0, 3, 1, 0, 0]}
      - [[200, 200, $scale]]

  - name: scores-top
    why: The second top has the score of each region.
    rules: [proposal.scores-top]
    matrix: {scale: [1, 50]}
    layer: *usual
    tops: 2
    bottoms: [{shape: [1, 18, 1, 2], uniform: {}}, {shape: [1, 36, 1, 2], normal: {std: 0.2}}, [[300, 400, $scale]]]

  - name: pyramid
    why: The levels of a feature pyramid have strides and scales of their own.
    rules: [proposal.scales, proposal.grid]
    matrix:
      level:
        - {id: p2, text: "{'feat_stride': 4, 'scales': [2, 4, 8]}", im_info: [20, 28, 0.5]}
        - {id: p3, text: "{'feat_stride': 8, 'scales': [4, 8, 16]}", im_info: [140, 156, 1.6]}
        - {id: p5, text: "{'feat_stride': 32, 'scales': [16, 32, 64]}", im_info: [600, 800, 1.6]}
    layer:
      type: Python
      python_param: {module: rpn.proposal_layer, layer: ProposalLayer, param_str: $level.text}
    tops: 2
    bottoms: [{shape: [1, 18, 5, 7], uniform: {}}, {shape: [1, 36, 5, 7], normal: {std: 0.3}}, [$level.im_info]]

  - name: limit
    why: More than 300 of these boxes survive, so the phase decides how many are kept.
    rules: [proposal.many-boxes]
    matrix: {phase: [TEST, TRAIN]}
    phase: $phase
    layer:
      type: Python
      python_param: {module: rpn.proposal_layer, layer: ProposalLayer, param_str: "{feat_stride: 64, scales: [3]}"}
    bottoms: [{shape: [1, 6, 8, 13], uniform: {}}, {shape: [1, 12, 8, 13], normal: {std: 0.1}}, [[512, 832, 1]]]

  - name: crowded
    why: Fewer than 300 boxes survive, so it shows how many candidates were let in.
    rules: [proposal.many-candidates]
    matrix: {s: [{id: test, phase: TEST, height: 33}, {id: train, phase: TRAIN, height: 61}]}
    phase: $s.phase
    layer:
      type: Python
      python_param: {module: rpn.proposal_layer, layer: ProposalLayer, param_str: "'feat_stride': 2"}
    bottoms:
      - {shape: [1, 18, $s.height, 35], uniform: {}}
      - {shape: [1, 36, $s.height, 35], normal: {std: 0.15}}
      - [[130, 150, 1.6]]

  - name: faster-r-cnn
    why: The sizes of Faster R-CNN on a photograph of 375x500, in both phases.
    rules: [proposal.many-boxes, proposal.many-candidates]
    matrix: {phase: [TEST, TRAIN]}
    phase: $phase
    layer: *usual
    bottoms:
      - {shape: [1, 18, 38, 50], normal: {mean: 0, std: 0.16}}
      - {shape: [1, 36, 38, 50], normal: {std: 0.25}}
      - [[600, 800, 1.6]]

  - name: non-finite
    why: The first box grows to the whole image, and the second is dropped.
    rules: [proposal.non-finite]
    layer: *small
    bottoms:
      - {shape: [1, 6, 1, 1], uniform: {}}
      - {shape: [1, 12, 1, 1], values: [0, 0, 100, inf, 1, nan, 0, 0, 3, 1, 0, 0]}
      - [[200, 300, 1]]

  - name: ignored-keys
    why: The ratios stay 0.5, 1 and 2, and the base size 16.
    rules: [proposal.ignored-keys]
    layer:
      type: Python
      python_param:
        module: rpn.proposal_layer
        layer: ProposalLayer
        param_str: "{feat_stride: 16, scales: [4], ratios: [1, 2, 3], base_size: 8}"
    bottoms: [{shape: [1, 6, 1, 2], uniform: {}}, {shape: [1, 12, 1, 2], normal: {std: 0.2}}, [[100, 100, 1]]]

  - name: other-ratios
    why: The bottoms are made for two ratios, as those of PVANet are for seven, and the layer takes three.
    rules: [proposal.shapes]
    layer:
      type: Python
      python_param:
        {module: rpn.proposal_layer, layer: ProposalLayer, param_str: "{feat_stride: 16, scales: [4], ratios: [1, 2]}"}
    bottoms: [{shape: [1, 4, 1, 2], uniform: {}}, {shape: [1, 8, 1, 2], normal: {}}, [[100, 100, 1]]]
    expect: rejected

  - name: im-info
    why: The layer reads three values from the first row of im_info.
    rules: [proposal.shapes]
    matrix: {shape: [[3], [1, 2]]}
    layer: *small
    bottoms: [{shape: [1, 6, 1, 1], uniform: {}}, {shape: [1, 12, 1, 1], normal: {}}, {shape: $shape, fill: 50}]
    expect: rejected

  - name: two-images
    why: The layer takes one image at a time.
    rules: [proposal.one-image]
    layer: *small
    bottoms: [{shape: [2, 6, 1, 1], uniform: {}}, {shape: [2, 12, 1, 1], normal: {}}, [[50, 50, 1], [50, 50, 1]]]
    expect: rejected

  - name: param-str
    why: The stride has no default, and the scales are a list.
    rules: [proposal.param-str]
    matrix:
      s:
        - {id: empty, text: ""}
        - {id: no-stride, text: "scales: [2]"}
        - {id: bare-scale, text: "{feat_stride: 16, scales: 2}"}
        - {id: unclosed, text: "{feat_stride: 16"}
    layer: {type: Python, python_param: {module: rpn.proposal_layer, layer: ProposalLayer, param_str: $s.text}}
    bottoms: [{shape: [1, 6, 1, 1], uniform: {}}, {shape: [1, 12, 1, 1], normal: {}}, [[50, 50, 1]]]
    expect: rejected
