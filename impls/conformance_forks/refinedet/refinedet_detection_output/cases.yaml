cases:
  - name: three-bottoms
    why: Without a first stage the layer is SSD's.
    rules: [refinedet_detection_output.forward]
    layer: {type: DetectionOutput, detection_output_param: {num_classes: 2, objectness_score: 0.9}}
    bottoms: [[[1, -2, 0.5, 1]], [[0.25, 0.75]], &one [[[0.25, 0.25, 0.75, 1], [0.1, 0.2, 0.3, 0.4]]]]
    expect: {tops: [[[[[0, 1, 0.75, 0.35, -0.15, 0.9, 1.4]]]]]}

  - name: objectness
    why: A prior that is ruled out has the scores (1, 0), which give a row if the settings let them.
    rules: [refinedet_detection_output.objectness]
    matrix:
      s: [{id: default, threshold: 0.1}, {id: given, threshold: 0.1, score: 0.5}, {id: zero}, {id: one, background: 1}]
    layer:
      type: DetectionOutput
      detection_output_param:
        {num_classes: 2, confidence_threshold: $s.threshold, objectness_score: $s.score,
         background_label_id: $s.background}
    bottoms:
      - &moves {shape: [3, 4], normal: {std: 0.3}}
      - &scores [[0.2, 0.8], [0.3, 0.7], [0.4, 0.6]]
      - *one
      - [[0.995, 0.005], [0.75, 0.25], [0.002, 0.998]]

  - name: on-the-objectness
    why: The second image's objectness equals the threshold, and counts.
    rules: [refinedet_detection_output.on-the-objectness]
    layer:
      type: DetectionOutput
      detection_output_param: {num_classes: 2, confidence_threshold: 0.1, objectness_score: 0.25}
    bottoms: [*moves, *scores, *one, [[0.9, 0.1], [0.75, 0.25], [0.1, 0.9]]]

  - name: two-steps
    why: The second offsets are shares of the refined prior, which differs between images.
    rules: [refinedet_detection_output.two-steps]
    matrix: {code: [CENTER_SIZE, CORNER, CORNER_SIZE], encoded: [false, true]}
    layer:
      type: DetectionOutput
      detection_output_param: {num_classes: 2, code_type: $code, variance_encoded_in_target: $encoded}
    bottoms: [*moves, *scores, *one, {shape: [3, 2], fill: 0.5}, {shape: [3, 4], uniform: {min: -0.2, max: 0.2}}]

  - name: inside-out
    why: The refined prior has a negative width.
    rules: [detection_output.empty-prior]
    layer: {type: DetectionOutput, detection_output_param: {num_classes: 2, code_type: CORNER_SIZE}}
    bottoms: [[[0, 0, 0, 0]], [[0.5, 0.5]], *one, [[0.5, 0.5]], [[0, 0, -9, 0]]]
    expect: rejected

  - name: detector
    why: The first settings are close to those of the published model.
    rules: [refinedet_detection_output.two-steps]
    matrix:
      s:
        - {id: published, classes: 21, scores: [2, 567], top_k: 1000, keep: 500, score: 0.01}
        - {id: limits, classes: 4, scores: [2, 108], top_k: 9, keep: 11, score: 0.03}
        - {id: adaptive, classes: 2, scores: [2, 54], eta: 0.9, score: 0.02}
    layer:
      type: DetectionOutput
      detection_output_param:
        {num_classes: $s.classes, share_location: true, code_type: CENTER_SIZE, confidence_threshold: 0.01,
         keep_top_k: $s.keep, objectness_score: $s.score,
         nms_param: {nms_threshold: 0.55, top_k: $s.top_k, eta: $s.eta}}
    bottoms:
      - {shape: [2, 108], normal: {}}
      - {shape: $s.scores, uniform: {}}
      - shape: [1, 2, 108]
        values: [
          -0.08, -0.08, 0.42, 0.42, -0.16, -0.16, 0.5, 0.5, -0.23, 0, 0.57, 0.34, 0.25, -0.08, 0.75, 0.42, 0.17, -0.16,
          0.83, 0.5, 0.1, 0, 0.9, 0.34, 0.58, -0.08, 1.08, 0.42, 0.5, -0.16, 1.16, 0.5, 0.43, 0, 1.23, 0.34, -0.08,
          0.25, 0.42, 0.75, -0.16, 0.17, 0.5, 0.83, -0.23, 0.33, 0.57, 0.67, 0.25, 0.25, 0.75, 0.75, 0.17, 0.17, 0.83,
          0.83, 0.1, 0.33, 0.9, 0.67, 0.58, 0.25, 1.08, 0.75, 0.5, 0.17, 1.16, 0.83, 0.43, 0.33, 1.23, 0.67, -0.08,
          0.58, 0.42, 1.08, -0.16, 0.5, 0.5, 1.16, -0.23, 0.66, 0.57, 1, 0.25, 0.58, 0.75, 1.08, 0.17, 0.5, 0.83, 1.16,
          0.1, 0.66, 0.9, 1, 0.58, 0.58, 1.08, 1.08, 0.5, 0.5, 1.16, 1.16, 0.43, 0.66, 1.23, 1, 0.1, 0.1, 0.2, 0.2, 0.1,
          0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2,
          0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1,
          0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2,
          0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1,
          0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2]
      - {shape: [2, 54], uniform: {min: 0, max: 0.1}}
      - {shape: [2, 108], normal: {}}
