cases:
  - name: one-box
    why: Each corner moves by its variance times its offset, and the box may leave the image.
    rules: [detection_output.forward]
    layer: {type: DetectionOutput, detection_output_param: {num_classes: 2}}
    bottoms: [[[1, -2, 0.5, 1]], [[0.25, 0.75]], &one [[[0.25, 0.25, 0.75, 1], [0.1, 0.2, 0.3, 0.4]]]]
    expect: {tops: [[[[[0, 1, 0.75, 0.35, -0.15, 0.9, 1.4]]]]]}

  - name: center-size
    why: The first two offsets move the centre, and the others scale the sides.
    rules: [detection_output.center-size]
    layer: {type: DetectionOutput, detection_output_param: {num_classes: 2, code_type: CENTER_SIZE}}
    bottoms: [[[1, -2, 0.5, 1]], [[0.25, 0.75]], *one]

  - name: corner-size
    why: The offsets are shares of the prior's sides.
    rules: [detection_output.corner-size]
    layer: {type: DetectionOutput, detection_output_param: {num_classes: 2, code_type: CORNER_SIZE}}
    bottoms: [[[1, -2, 0.5, 1]], [[0.25, 0.75]], *one]
    expect: {tops: [[[[[0, 1, 0.75, 0.3, -0.05, 0.825, 1.3]]]]]}

  - name: variance-in-target
    why: The offsets are applied as they are.
    rules: [detection_output.variance-in-target]
    matrix: {code: [CORNER, CENTER_SIZE, CORNER_SIZE]}
    layer:
      type: DetectionOutput
      detection_output_param: {num_classes: 2, code_type: $code, variance_encoded_in_target: true}
    bottoms: [[[0.1, -0.2, 0.5, 0.3]], [[0.25, 0.75]], *one]

  - name: background
    why: Any class can be the background, or none.
    rules: [detection_output.background]
    matrix: {background: [1, 2, 3, -2]}
    layer: {type: DetectionOutput, detection_output_param: {num_classes: 3, background_label_id: $background}}
    bottoms: [[[1, -2, 0.5, 1]], [[0.2, 0.3, 0.5]], *one]

  - name: suppression
    why: The second box overlaps the first by 0.6, and the third by 0.33 and 0.14. A dropped box suppresses nothing.
    rules: [detection_output.suppression]
    matrix: {threshold: [null, 0, 0.45, 0.55, 0.7, 1]}
    layer: {type: DetectionOutput, detection_output_param: {num_classes: 2, nms_param: {nms_threshold: $threshold}}}
    bottoms:
      - &still {shape: [1, 16], fill: 0}
      - &falling [[0.1, 0.9, 0.2, 0.8, 0.3, 0.7, 0.4, 0.6]]
      - &four
        - - [0, 0, 0.4, 0.4, 0.1, 0, 0.5, 0.4, 0.3, 0, 0.7, 0.4, 0.5, 0.5, 0.9, 0.9]
          - [0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2]

  - name: equal-scores
    why: Saturated scores are equal. Caffe takes the first, and a port may take any.
    rules: [detection_output.suppression]
    layer: {type: DetectionOutput, detection_output_param: {num_classes: 2, nms_param: {top_k: 3}}}
    bottoms: [*still, [[0, 1, 0, 1, 0, 1, 0, 1]], *four]

  - name: unclipped-overlaps
    why: These boxes overlap by 0.25, and would be the same if they were clipped.
    rules: [detection_output.suppression]
    layer: {type: DetectionOutput, detection_output_param: {num_classes: 2}}
    bottoms:
      - {shape: [1, 8], fill: 0}
      - [[0.1, 0.9, 0.2, 0.8]]
      - [[[0, 0, 0.5, 0.5, -0.5, -0.5, 0.5, 0.5], [1, 1, 1, 1, 1, 1, 1, 1]]]

  - name: inverted-boxes
    why: The second box is the first turned around, and neither suppresses the other.
    rules: [detection_output.inverted-boxes]
    layer: {type: DetectionOutput, detection_output_param: {num_classes: 2}}
    bottoms:
      - {shape: [1, 8], fill: 0}
      - [[0.1, 0.9, 0.2, 0.8]]
      - [[[0.1, 0.1, 0.5, 0.5, 0.5, 0.5, 0.1, 0.1], [1, 1, 1, 1, 1, 1, 1, 1]]]

  - name: confidence-threshold
    why: Scores below it give no row, and without it even negative ones do.
    rules: [detection_output.suppression]
    matrix: {threshold: [null, -0.5]}
    layer: {type: DetectionOutput, detection_output_param: {num_classes: 2, confidence_threshold: $threshold}}
    bottoms: [*still, [[0, 0, 0, -3, 0, -0.25, 0, -2]], *four]

  - name: below-the-threshold
    why: The last box overlaps nothing, but its score is too low.
    rules: [detection_output.confidence-threshold]
    layer: {type: DetectionOutput, detection_output_param: {num_classes: 2, confidence_threshold: 0.65}}
    bottoms: [*still, *falling, *four]

  - name: on-the-threshold
    why: The last score equals the threshold, and is dropped.
    rules: [detection_output.on-the-threshold]
    layer: {type: DetectionOutput, detection_output_param: {num_classes: 2, confidence_threshold: 0.6}}
    bottoms: [*still, *falling, *four]

  - name: non-finite-scores
    why: Only the third and the fourth score count, so both have a place.
    rules: [detection_output.non-finite-scores]
    matrix: {top_k: [null, 2]}
    layer: {type: DetectionOutput, detection_output_param: {num_classes: 2, nms_param: {top_k: $top_k}}}
    bottoms: [*still, [[0, nan, 0, -inf, 0, 0.5, 0, inf]], *four]

  - name: top-k
    why: The second box is suppressed, but has used up one of the places.
    rules: [detection_output.top-k]
    matrix: {top_k: [1, 2, 3]}
    layer: {type: DetectionOutput, detection_output_param: {num_classes: 2, nms_param: {top_k: $top_k}}}
    bottoms: [*still, *falling, *four]

  - name: eta
    why: After the first box the threshold is below the overlap of 0.6, unless it started at 0.5 or less.
    rules: [detection_output.eta]
    matrix: {threshold: [0.7, 0.5], eta: [0.8, 0.4]}
    layer:
      type: DetectionOutput
      detection_output_param: {num_classes: 2, nms_param: {nms_threshold: $threshold, eta: $eta}}
    bottoms: [*still, *falling, *four]

  - name: order
    why: The rows go by image, label and falling score, and classes do not suppress each other.
    rules: [detection_output.order]
    layer: {type: DetectionOutput, detection_output_param: {num_classes: 3, keep_top_k: -1, nms_param: {top_k: -1}}}
    bottoms: [&moves {shape: [2, 16], normal: {std: 0.1}}, &scores {shape: [2, 12], uniform: {}}, *four]

  - name: keep-top-k
    why: Each image keeps its best rows, which are then ordered by label again.
    rules: [detection_output.keep-top-k]
    matrix: {keep: [1, 3, 5]}
    layer: {type: DetectionOutput, detection_output_param: {num_classes: 3, keep_top_k: $keep}}
    bottoms: [*moves, *scores, *four]

  - name: own-boxes
    why: Each class has its own offsets, the background too.
    rules: [detection_output.own-boxes]
    matrix: {background: [0, 1, -1]}
    layer:
      type: DetectionOutput
      detection_output_param:
        {num_classes: 3, share_location: false, background_label_id: $background, code_type: CENTER_SIZE}
    bottoms: [{shape: [2, 48], normal: {}}, *scores, *four]

  - name: nothing-found
    why: Each image gets a row of its index and -1.
    rules: [detection_output.nothing-found]
    matrix: {s: [{id: threshold, threshold: 2}, {id: top-k, top_k: 0}, {id: keep, keep: 0}]}
    layer:
      type: DetectionOutput
      detection_output_param:
        {num_classes: 3, confidence_threshold: $s.threshold, keep_top_k: $s.keep, nms_param: {top_k: $s.top_k}}
    bottoms: [*moves, *scores, *four]
    expect: {tops: [[[[[0, -1, -1, -1, -1, -1, -1], [1, -1, -1, -1, -1, -1, -1]]]]]}

  - name: only-background
    why: There is no class to detect.
    rules: [detection_output.nothing-found]
    layer: {type: DetectionOutput, detection_output_param: {num_classes: 1}}
    bottoms: [[[0, 0, 0, 0]], [[1]], *one]

  - name: one-image-is-empty
    why: An image without a detection has no row if another has one.
    rules: [detection_output.confidence-threshold]
    layer: {type: DetectionOutput, detection_output_param: {num_classes: 2, confidence_threshold: 0.5, keep_top_k: 2}}
    bottoms: [{shape: [3, 4], normal: {std: 0.1}}, [[0.9, 0.1], [0.2, 0.8], [0.7, 0.3]], *one]

  - name: ignored-settings
    why: Neither the image nor what is said about drawing and saving changes the top.
    rules: [detection_output.order]
    layer:
      type: DetectionOutput
      detection_output_param:
        num_classes: 3
        visualize: false
        visualize_threshold: 0.9
        save_file: boxes.avi
        save_output_param:
          {output_directory: "", output_name_prefix: test, output_format: VOC, label_map_file: "", name_size_file: "",
           num_test_image: 4}
    bottoms: [*moves, *scores, *four, {shape: [2, 3, 2, 2], normal: {}}]

  - name: detectors
    why: These are the settings of public detectors, with limits that so few priors can reach.
    rules: [detection_output.center-size, detection_output.suppression]
    matrix:
      s:
        - {id: voc, classes: 21, shape: [2, 3024], threshold: 0.01, nms: 0.45, top_k: 40, keep: 50}
        - {id: mobilenet, classes: 21, shape: [2, 3024], threshold: 0.99, nms: 0.45, top_k: 100, keep: 100}
        - {id: faces, classes: 2, shape: [2, 288], threshold: 0.01, nms: 0.45, top_k: 400, keep: 200}
        - {id: few-faces, classes: 2, shape: [2, 288], threshold: 0.1, nms: 0.15, top_k: 100, keep: 5}
        - {id: crowded, classes: 2, shape: [2, 288], threshold: 0.05, nms: 0.3, top_k: 33, keep: 750}
        - {id: adaptive, classes: 3, shape: [2, 432], threshold: 0.3, nms: 0.9, eta: 0.95, top_k: 60}
    layer:
      type: DetectionOutput
      detection_output_param:
        {num_classes: $s.classes, share_location: true, background_label_id: 0, code_type: CENTER_SIZE,
         confidence_threshold: $s.threshold, keep_top_k: $s.keep,
         nms_param: {nms_threshold: $s.nms, top_k: $s.top_k, eta: $s.eta}}
    bottoms:
      - {shape: [2, 576], normal: {}}
      - {shape: $s.shape, uniform: {}}
      - shape: [1, 2, 576]
        values: [
          -0.12, -0.12, 0.28, 0.28, -0.18, -0.18, 0.34, 0.34, -0.2, -0.06, 0.36, 0.22, -0.06, -0.2, 0.22, 0.36, 0.05,
          -0.12, 0.45, 0.28, -0.01, -0.18, 0.51, 0.34, -0.03, -0.06, 0.53, 0.22, 0.11, -0.2, 0.39, 0.36, 0.22, -0.12,
          0.62, 0.28, 0.16, -0.18, 0.68, 0.34, 0.14, -0.06, 0.7, 0.22, 0.28, -0.2, 0.56, 0.36, 0.38, -0.12, 0.78, 0.28,
          0.32, -0.18, 0.84, 0.34, 0.3, -0.06, 0.86, 0.22, 0.44, -0.2, 0.72, 0.36, 0.55, -0.12, 0.95, 0.28, 0.49, -0.18,
          1.01, 0.34, 0.47, -0.06, 1.03, 0.22, 0.61, -0.2, 0.89, 0.36, 0.72, -0.12, 1.12, 0.28, 0.66, -0.18, 1.18, 0.34,
          0.64, -0.06, 1.2, 0.22, 0.78, -0.2, 1.06, 0.36, -0.12, 0.05, 0.28, 0.45, -0.18, -0.01, 0.34, 0.51, -0.2, 0.11,
          0.36, 0.39, -0.06, -0.03, 0.22, 0.53, 0.05, 0.05, 0.45, 0.45, -0.01, -0.01, 0.51, 0.51, -0.03, 0.11, 0.53,
          0.39, 0.11, -0.03, 0.39, 0.53, 0.22, 0.05, 0.62, 0.45, 0.16, -0.01, 0.68, 0.51, 0.14, 0.11, 0.7, 0.39, 0.28,
          -0.03, 0.56, 0.53, 0.38, 0.05, 0.78, 0.45, 0.32, -0.01, 0.84, 0.51, 0.3, 0.11, 0.86, 0.39, 0.44, -0.03, 0.72,
          0.53, 0.55, 0.05, 0.95, 0.45, 0.49, -0.01, 1.01, 0.51, 0.47, 0.11, 1.03, 0.39, 0.61, -0.03, 0.89, 0.53, 0.72,
          0.05, 1.12, 0.45, 0.66, -0.01, 1.18, 0.51, 0.64, 0.11, 1.2, 0.39, 0.78, -0.03, 1.06, 0.53, -0.12, 0.22, 0.28,
          0.62, -0.18, 0.16, 0.34, 0.68, -0.2, 0.28, 0.36, 0.56, -0.06, 0.14, 0.22, 0.7, 0.05, 0.22, 0.45, 0.62, -0.01,
          0.16, 0.51, 0.68, -0.03, 0.28, 0.53, 0.56, 0.11, 0.14, 0.39, 0.7, 0.22, 0.22, 0.62, 0.62, 0.16, 0.16, 0.68,
          0.68, 0.14, 0.28, 0.7, 0.56, 0.28, 0.14, 0.56, 0.7, 0.38, 0.22, 0.78, 0.62, 0.32, 0.16, 0.84, 0.68, 0.3, 0.28,
          0.86, 0.56, 0.44, 0.14, 0.72, 0.7, 0.55, 0.22, 0.95, 0.62, 0.49, 0.16, 1.01, 0.68, 0.47, 0.28, 1.03, 0.56,
          0.61, 0.14, 0.89, 0.7, 0.72, 0.22, 1.12, 0.62, 0.66, 0.16, 1.18, 0.68, 0.64, 0.28, 1.2, 0.56, 0.78, 0.14,
          1.06, 0.7, -0.12, 0.38, 0.28, 0.78, -0.18, 0.32, 0.34, 0.84, -0.2, 0.44, 0.36, 0.72, -0.06, 0.3, 0.22, 0.86,
          0.05, 0.38, 0.45, 0.78, -0.01, 0.32, 0.51, 0.84, -0.03, 0.44, 0.53, 0.72, 0.11, 0.3, 0.39, 0.86, 0.22, 0.38,
          0.62, 0.78, 0.16, 0.32, 0.68, 0.84, 0.14, 0.44, 0.7, 0.72, 0.28, 0.3, 0.56, 0.86, 0.38, 0.38, 0.78, 0.78,
          0.32, 0.32, 0.84, 0.84, 0.3, 0.44, 0.86, 0.72, 0.44, 0.3, 0.72, 0.86, 0.55, 0.38, 0.95, 0.78, 0.49, 0.32,
          1.01, 0.84, 0.47, 0.44, 1.03, 0.72, 0.61, 0.3, 0.89, 0.86, 0.72, 0.38, 1.12, 0.78, 0.66, 0.32, 1.18, 0.84,
          0.64, 0.44, 1.2, 0.72, 0.78, 0.3, 1.06, 0.86, -0.12, 0.55, 0.28, 0.95, -0.18, 0.49, 0.34, 1.01, -0.2, 0.61,
          0.36, 0.89, -0.06, 0.47, 0.22, 1.03, 0.05, 0.55, 0.45, 0.95, -0.01, 0.49, 0.51, 1.01, -0.03, 0.61, 0.53, 0.89,
          0.11, 0.47, 0.39, 1.03, 0.22, 0.55, 0.62, 0.95, 0.16, 0.49, 0.68, 1.01, 0.14, 0.61, 0.7, 0.89, 0.28, 0.47,
          0.56, 1.03, 0.38, 0.55, 0.78, 0.95, 0.32, 0.49, 0.84, 1.01, 0.3, 0.61, 0.86, 0.89, 0.44, 0.47, 0.72, 1.03,
          0.55, 0.55, 0.95, 0.95, 0.49, 0.49, 1.01, 1.01, 0.47, 0.61, 1.03, 0.89, 0.61, 0.47, 0.89, 1.03, 0.72, 0.55,
          1.12, 0.95, 0.66, 0.49, 1.18, 1.01, 0.64, 0.61, 1.2, 0.89, 0.78, 0.47, 1.06, 1.03, -0.12, 0.72, 0.28, 1.12,
          -0.18, 0.66, 0.34, 1.18, -0.2, 0.78, 0.36, 1.06, -0.06, 0.64, 0.22, 1.2, 0.05, 0.72, 0.45, 1.12, -0.01, 0.66,
          0.51, 1.18, -0.03, 0.78, 0.53, 1.06, 0.11, 0.64, 0.39, 1.2, 0.22, 0.72, 0.62, 1.12, 0.16, 0.66, 0.68, 1.18,
          0.14, 0.78, 0.7, 1.06, 0.28, 0.64, 0.56, 1.2, 0.38, 0.72, 0.78, 1.12, 0.32, 0.66, 0.84, 1.18, 0.3, 0.78, 0.86,
          1.06, 0.44, 0.64, 0.72, 1.2, 0.55, 0.72, 0.95, 1.12, 0.49, 0.66, 1.01, 1.18, 0.47, 0.78, 1.03, 1.06, 0.61,
          0.64, 0.89, 1.2, 0.72, 0.72, 1.12, 1.12, 0.66, 0.66, 1.18, 1.18, 0.64, 0.78, 1.2, 1.06, 0.78, 0.64, 1.06, 1.2,
          0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1,
          0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2,
          0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1,
          0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2,
          0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1,
          0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2,
          0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1,
          0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2,
          0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1,
          0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2,
          0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1,
          0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2,
          0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1,
          0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2,
          0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1,
          0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2,
          0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1,
          0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2,
          0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1,
          0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2,
          0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1,
          0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2,
          0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1,
          0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2,
          0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1,
          0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2,
          0.1, 0.1, 0.2, 0.2]

  - name: many-priors
    why: There are more candidates than a block of a kernel holds, and most of these random boxes are inverted.
    rules: [detection_output.inverted-boxes, detection_output.top-k]
    layer:
      type: DetectionOutput
      detection_output_param: {num_classes: 2, confidence_threshold: 0.01, nms_param: {nms_threshold: 0.2, top_k: 600}}
    bottoms:
      - {shape: [1, 4004], normal: {std: 0.1}}
      - {shape: [1, 2002], uniform: {}}
      - {shape: [1, 2, 4004], uniform: {}}

  - name: prior-count
    why: The priors, the offsets and the scores must fit each other.
    rules: [detection_output.prior-count]
    matrix:
      s:
        - {id: priors, offsets: [1, 32], scores: [1, 16]}
        - {id: offsets, offsets: [1, 12], scores: [1, 8]}
        - {id: scores, offsets: [1, 16], scores: [1, 12]}
        - {id: unflattened, offsets: [1, 16], scores: [1, 4, 2]}
        - {id: batch, offsets: [2, 16], scores: [1, 8]}
    layer: {type: DetectionOutput, detection_output_param: {num_classes: 2}}
    bottoms: [{shape: $s.offsets, fill: 0}, {shape: $s.scores, fill: 0.5}, *four]
    expect: rejected

  - name: bad-settings
    why: Caffe checks these when it sets the layer up.
    rules: [detection_output.settings]
    matrix:
      s:
        - {id: no-classes}
        - {id: negative, classes: 2, nms: -0.1}
        - {id: eta-0, classes: 2, eta: 0}
        - {id: eta-2, classes: 2, eta: 2}
    layer:
      type: DetectionOutput
      detection_output_param: {num_classes: $s.classes, nms_param: {nms_threshold: $s.nms, eta: $s.eta}}
    bottoms: [*still, *falling, *four]
    expect: rejected

  - name: empty-prior
    why: The prior has no width, although its score would not pass.
    rules: [detection_output.empty-prior]
    matrix: {code: [CENTER_SIZE, CORNER_SIZE]}
    layer:
      type: DetectionOutput
      detection_output_param: {num_classes: 2, code_type: $code, confidence_threshold: 0.9}
    bottoms: [[[0, 0, 0, 0]], [[0.5, 0.5]], [[[1, 0, 1, 1], [1, 1, 1, 1]]]]
    expect: rejected
