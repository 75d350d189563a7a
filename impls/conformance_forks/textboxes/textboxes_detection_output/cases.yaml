cases:
  - name: one-box
    why: The box is clipped to the image.
    rules: [textboxes_detection_output.forward]
    layer: {type: DetectionOutput, detection_output_param: {num_classes: 2}}
    bottoms: [[[1, -2, 0.5, 1]], [[0.25, 0.75]], &one [[[0.25, 0.25, 0.75, 1], [0.1, 0.2, 0.3, 0.4]]]]
    expect: {tops: [[[[[0, 1, 0.75, 0.35, 0, 0.9, 1]]]]]}

  - name: clipped-last
    why: These boxes overlap by 0.25, so both are kept, and then they are the same.
    rules: [detection_output.suppression]
    layer: {type: DetectionOutput, detection_output_param: {num_classes: 2}}
    bottoms:
      - {shape: [1, 8], fill: 0}
      - [[0.1, 0.9, 0.2, 0.8]]
      - [[[0, 0, 0.5, 0.5, -0.5, -0.5, 0.5, 0.5], [1, 1, 1, 1, 1, 1, 1, 1]]]

  - name: nothing-found
    why: One row stands for the whole batch.
    rules: [textboxes_detection_output.nothing-found]
    layer: {type: DetectionOutput, detection_output_param: {num_classes: 2, confidence_threshold: 0.5}}
    bottoms: [{shape: [2, 4], fill: 0}, [[0.9, 0.1], [0.8, 0.2]], *one]
    expect: {tops: [[[[[-1, -1, -1, -1, -1, -1, -1]]]]]}

  - name: detector
    why: The first settings are those of the published model.
    rules: [detection_output.suppression]
    matrix:
      s:
        - {id: published, classes: 2, scores: [2, 54], offsets: [2, 108], top_k: 400, keep: 200}
        - {id: limits, classes: 4, scores: [2, 108], offsets: [2, 108], top_k: 9, keep: 11}
        - {id: own-boxes, classes: 2, scores: [2, 54], offsets: [2, 216], share: false, background: -1, encoded: true}
      code: [CENTER_SIZE, CORNER]
    layer:
      type: DetectionOutput
      detection_output_param:
        {num_classes: $s.classes, code_type: $code, confidence_threshold: 0.01, keep_top_k: $s.keep,
         share_location: $s.share, background_label_id: $s.background, variance_encoded_in_target: $s.encoded,
         nms_param: {nms_threshold: 0.45, top_k: $s.top_k}}
    bottoms:
      - {shape: $s.offsets, uniform: {min: -0.15, max: 0.15}}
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
