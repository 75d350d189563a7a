cases:
  - name: one-box
    why: The box is centred in its cell and has the anchor's size, which here stands out of the image.
    rules: [yolo_detection_output.forward]
    layer: &one
      type: YoloDetectionOutput
      yolo_detection_output_param: {num_classes: 1, num_box: 1, biases: [0.5, 1.5]}
    bottoms: [{shape: [1, 6, 1, 1], fill: 0}]
    expect: {tops: [[[[[0, 1, 0.5, 0.25, -0.25, 0.75, 1.25]]]]]}

  - name: nothing
    why: Without a detection, each image has a row of -1.
    rules: [yolo_detection_output.forward]
    matrix: {images: [1, 3]}
    layer: *one
    bottoms: [{shape: [$images, 6, 2, 2], fill: -6}]

  - name: equal-scores
    why: Boxes with the same score may come in any order, and either of two equal classes may win.
    rules: [yolo_detection_output.classes]
    layer: {type: YoloDetectionOutput, yolo_detection_output_param: {num_classes: 2, num_box: 1, biases: [0.5, 1.5]}}
    bottoms: [{shape: [1, 7, 2, 2], fill: 0}]

  - name: thresholds
    why: The thresholds decide how many of these overlapping boxes are left. At an overlap of 0 that is only the best.
    rules: [yolo_detection_output.forward]
    matrix: {confidence: [null, 0.5], nms: [null, 0, 0.2, 0.7, 1.5]}
    layer:
      type: YoloDetectionOutput
      yolo_detection_output_param:
        {num_classes: 1, num_box: 2, biases: [3.5, 4, 5, 3], confidence_threshold: $confidence, nms_threshold: $nms}
    bottoms: [{shape: [1, 12, 4, 4], normal: {std: 0.6}}]

  - name: unread-fields
    why: The grid's side comes from the bottom, and a box always has four coordinates.
    rules: [yolo_detection_output.forward]
    layer:
      type: YoloDetectionOutput
      yolo_detection_output_param: {num_classes: 1, num_box: 1, biases: [1, 2], side: 7, coords: 5, label_map_file: ""}
    bottoms: [{shape: [1, 6, 2, 2], normal: {}}]

  - name: classes
    why: Boxes of different classes suppress each other. Even without suppression a box has one class.
    rules: [yolo_detection_output.classes]
    matrix: {nms: [null, 1.5]}
    layer:
      type: YoloDetectionOutput
      yolo_detection_output_param: {num_classes: 3, num_box: 1, biases: [4, 3.5], nms_threshold: $nms}
    bottoms: [{shape: [1, 8, 4, 4], normal: {std: 0.5}}]

  - name: two-grids
    why: The second bottom has the same anchors, in its own cells.
    rules: [yolo_detection_output.several-bottoms]
    layer: *one
    bottoms: [{shape: [1, 6, 2, 2], normal: {}}, {shape: [1, 6, 4, 4], normal: {}}]

  - name: three-grids
    why: The third bottom is not read.
    rules: [yolo_detection_output.several-bottoms]
    layer: *one
    bottoms: [{shape: [1, 6, 1, 1], normal: {}}, {shape: [1, 6, 2, 2], normal: {}}, {shape: [1, 6, 3, 3], normal: {}}]

  - name: oblong-grid
    why: Only as many rows are read as there are columns. A missing axis has size 1.
    rules: [yolo_detection_output.oblong-grid]
    matrix: {shape: [[1, 6, 4, 2], [1, 6, 3]]}
    layer: *one
    bottoms: [{shape: $shape, normal: {}}]

  - name: batch
    why: The images suppress each other's boxes.
    rules: [yolo_detection_output.batch]
    layer: *one
    bottoms: [{shape: [3, 6, 2, 2], normal: {std: 0.4}}]

  - name: spare-channels
    why: Each anchor has eight channels, of which the last is not read.
    rules: [yolo_detection_output.spare-channels]
    layer: {type: YoloDetectionOutput, yolo_detection_output_param: {num_classes: 2, num_box: 2, biases: [1, 2, 2, 1]}}
    bottoms: [{shape: [1, 16, 2, 2], normal: {}}]

  - name: yolov2
    why: YOLOv2's five anchors for 20 classes, with a few boxes above the threshold or with many.
    rules: [yolo_detection_output.classes]
    matrix:
      s:
        - {id: few, confidence: 0.3, shape: [1, 125, 13, 13]}
        - {id: many, confidence: 0.1, shape: [1, 125, 11, 11]}
        - {id: default, shape: [1, 125, 7, 7]}
    layer:
      type: YoloDetectionOutput
      yolo_detection_output_param:
        num_classes: 20
        coords: 4
        confidence_threshold: $s.confidence
        nms_threshold: 0.45
        biases: [1.08, 1.19, 3.42, 4.41, 6.63, 11.38, 9.42, 5.11, 16.62, 10.52]
    bottoms: [{shape: $s.shape, normal: {std: 1.2}}]

  - name: no-classes
    why: The default of 20 classes is never used.
    rules: [yolo_detection_output.needs-classes]
    layer: {type: YoloDetectionOutput, yolo_detection_output_param: {num_box: 1, biases: [1, 2]}}
    bottoms: [{shape: [1, 25, 1, 1], normal: {}}]
    expect: rejected
