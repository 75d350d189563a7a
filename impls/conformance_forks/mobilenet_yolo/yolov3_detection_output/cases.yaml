cases:
  - name: one-box
    why: The box is centred in its cell and has the anchor's size, which here stands out of the image.
    rules: [yolov3_detection_output.forward]
    layer: &one
      type: Yolov3DetectionOutput
      yolov3_detection_output_param:
        {num_classes: 1, num_box: 1, mask_group_num: 1, mask: [0], biases: [16, 48], anchors_scale: [32]}
    bottoms: [{shape: [1, 6, 1, 1], fill: 0}]
    expect: {tops: [[[[[0, 1, 0.25, 0.25, -0.25, 0.75, 1.25]]]]]}

  - name: nothing
    why: Without a detection, each image has a row of -1.
    rules: [yolov3_detection_output.forward]
    matrix: {images: [1, 3]}
    layer: *one
    bottoms: [{shape: [$images, 6, 2, 2], fill: -4}]

  - name: equal-scores
    why: Boxes with the same score may come in any order.
    rules: [yolov3_detection_output.forward]
    layer: *one
    bottoms: [{shape: [1, 6, 2, 2], fill: 0}]

  - name: thresholds
    why: The thresholds decide how many of these overlapping boxes are left. At an overlap of 0 that is only the best.
    rules: [yolov3_detection_output.forward]
    matrix: {confidence: [null, 0.3], nms: [null, 0, 0.2, 0.7, 1.5]}
    layer:
      type: Yolov3DetectionOutput
      yolov3_detection_output_param:
        num_classes: 1
        num_box: 2
        mask_group_num: 1
        mask: [0, 1]
        biases: [60, 70, 90, 50]
        anchors_scale: [16]
        confidence_threshold: $confidence
        nms_threshold: $nms
        gaussian_box: false
    bottoms: [{shape: [1, 12, 4, 4], normal: {std: 0.6}}]

  - name: classes
    why: Boxes of different classes suppress each other. Only without suppression does a box keep several classes.
    rules: [yolov3_detection_output.classes]
    matrix: {nms: [null, 1.5]}
    layer:
      type: Yolov3DetectionOutput
      yolov3_detection_output_param:
        num_classes: 3
        num_box: 1
        mask_group_num: 1
        mask: [0]
        biases: [90, 80]
        anchors_scale: [32]
        confidence_threshold: 0.2
        nms_threshold: $nms
    bottoms: [{shape: [1, 8, 3, 3], normal: {std: 0.7}}]

  - name: mask
    why: The mask picks the anchors, and entries beyond num_box are not used.
    rules: [yolov3_detection_output.mask]
    matrix: {mask: [[2, 0], [1, 1], [2, 1, 0]]}
    layer:
      type: Yolov3DetectionOutput
      yolov3_detection_output_param:
        {num_classes: 1, num_box: 2, mask_group_num: 1, mask: $mask, biases: [9, 14, 23, 27, 37, 58], anchors_scale: [32]}
    bottoms: [{shape: [1, 12, 2, 2], normal: {}}]

  - name: two-grids
    why: Each bottom has its own stride and its share of the mask.
    rules: [yolov3_detection_output.several-bottoms]
    matrix: {mask: [[0, 1], [1, 0], [1, 1, 0, 1, 1]]}
    layer:
      type: Yolov3DetectionOutput
      yolov3_detection_output_param:
        {num_classes: 1, num_box: 1, mask: $mask, biases: [40, 30, 25, 45], anchors_scale: [32, 16]}
    bottoms: [{shape: [1, 6, 2, 2], normal: {std: 0.5}}, {shape: [1, 6, 4, 4], normal: {std: 0.5}}]

  - name: oblong-grid
    why: The rows and the columns each have their own count. A missing axis has size 1.
    rules: [yolov3_detection_output.oblong-grid]
    matrix: {shape: [[1, 6, 2, 5], [1, 6, 4, 3], [1, 6, 3]]}
    layer: *one
    bottoms: [{shape: $shape, normal: {}}]

  - name: batch
    why: The images suppress each other's boxes.
    rules: [yolov3_detection_output.batch]
    layer: *one
    bottoms: [{shape: [3, 6, 2, 2], normal: {std: 0.4}}]

  - name: spare-channels
    why: The last three channels are not read.
    rules: [yolov3_detection_output.spare-channels]
    layer: *one
    bottoms: [{shape: [1, 9, 2, 2], normal: {}}]

  - name: mobilenet-yolov3
    why: The two grids of MobileNet-YOLOv3 for 20 classes, with a few boxes above the threshold or with many.
    rules: [yolov3_detection_output.several-bottoms, yolov3_detection_output.mask, yolov3_detection_output.classes]
    matrix:
      s:
        - {id: few, confidence: 0.6, coarse: [1, 75, 10, 10], fine: [1, 75, 20, 20]}
        - {id: many, confidence: 0.3, coarse: [1, 75, 5, 7], fine: [1, 75, 10, 14]}
        - {id: default, coarse: [1, 75, 2, 3], fine: [1, 75, 4, 6]}
    layer:
      type: Yolov3DetectionOutput
      yolov3_detection_output_param:
        num_classes: 20
        confidence_threshold: $s.confidence
        nms_threshold: 0.45
        biases: [10, 14, 23, 27, 37, 58, 81, 82, 135, 169, 344, 319]
        anchors_scale: [32, 16]
        mask_group_num: 2
        mask: [3, 4, 5, 0, 1, 2]
    bottoms: [{shape: $s.coarse, normal: {mean: -0.3}}, {shape: $s.fine, normal: {mean: -0.3}}]

  - name: three-grids
    why: The three grids of YOLOv3 for 80 classes.
    rules: [yolov3_detection_output.several-bottoms, yolov3_detection_output.mask]
    layer:
      type: Yolov3DetectionOutput
      yolov3_detection_output_param:
        num_classes: 80
        confidence_threshold: 0.65
        biases: [10, 13, 16, 30, 33, 23, 30, 61, 62, 45, 59, 119, 116, 90, 156, 198, 373, 326]
        anchors_scale: [32, 16, 8]
        mask_group_num: 3
        mask: [6, 7, 8, 3, 4, 5, 0, 1, 2]
    bottoms:
      - {shape: [1, 255, 3, 3], normal: {}}
      - {shape: [1, 255, 6, 6], normal: {}}
      - {shape: [1, 255, 12, 12], normal: {}}

  - name: no-classes
    why: The default of 20 classes is never used.
    rules: [yolov3_detection_output.needs-classes]
    layer:
      type: Yolov3DetectionOutput
      yolov3_detection_output_param: {num_box: 1, mask_group_num: 1, mask: [0], biases: [16, 48], anchors_scale: [32]}
    bottoms: [{shape: [1, 25, 1, 1], normal: {}}]
    expect: rejected

  - name: group-count
    why: The default of mask_group_num asks for two bottoms.
    rules: [yolov3_detection_output.group-count]
    layer:
      type: Yolov3DetectionOutput
      yolov3_detection_output_param: {num_classes: 1, num_box: 1, mask: [0], biases: [16, 48], anchors_scale: [32]}
    bottoms: [{shape: [1, 6, 1, 1], normal: {}}]
    expect: rejected
