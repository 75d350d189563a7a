rules:
  - id: textboxes_detection_output.forward
    level: core
    says: The rows are SSD's, with each corner clamped to the range 0 to 1 after suppression.
    fix: Suppress the unclipped boxes, and then clip those that are kept.
    source: src/caffe/layers/detection_output_layer.cpp
  - id: textboxes_detection_output.nothing-found
    level: core
    says: If the whole batch has no detection, the top is one row of seven times -1.
    fix: Return that row, and not SSD's row for each image.
    source: src/caffe/layers/detection_output_layer.cpp
