rules:
  - id: refinedet_detection_output.forward
    level: core
    says: With three bottoms, the layer is SSD's.
    fix: Follow SSD's DetectionOutput.
    source: src/caffe/layers/detection_output_layer.cpp
  - id: refinedet_detection_output.objectness
    level: core
    says: >-
      The fourth bottom has two scores for each prior. Where the second is below objectness_score, 0.01 by default,
      class 0 gets the score 1 and the others 0.
    fix: Replace those priors' scores before the threshold is applied, and leave the others as they are.
    source: src/caffe/util/bbox_util.cpp
  - id: refinedet_detection_output.on-the-objectness
    level: edge
    says: A prior whose objectness equals objectness_score keeps its scores.
    fix: Drop with <, and not with <=.
    source: src/caffe/util/bbox_util.cpp
  - id: refinedet_detection_output.two-steps
    level: core
    says: >-
      The fifth bottom's offsets are decoded first. The result takes the place of the priors, with the same variances,
      for the first bottom's offsets.
    fix: Decode twice, and do not add the offsets up.
    source: src/caffe/util/bbox_util.cpp
