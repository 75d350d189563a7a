rules:
  - id: yolo_detection_output.forward
    level: core
    says: >-
      Boxes whose scores reach confidence_threshold are suppressed at an overlap of nms_threshold, and give rows of
      (0, class + 1, score, xmin, ymin, xmax, ymax) by falling score. If there are none, each image has a row of its
      index and six times -1.
    fix: >-
      Take (cell + sigmoid(t)) / W for a centre and exp(t) * anchor / W for a side, where W is the bottom's width and
      not the field side. Multiply the class's probability by the sigmoid of the objectness. Do not clip the boxes.
    source: src/caffe/layers/yolo_detection_output_layer.cpp
  - id: yolo_detection_output.classes
    level: core
    says: A box has the best class of a softmax, and suppresses the boxes of every class.
    fix: Keep one class for each box, and run one suppression over all of them.
    source: src/caffe/layers/yolo_detection_output_layer.cpp
  - id: yolo_detection_output.several-bottoms
    level: core
    says: A second bottom has the same anchors, in its own cells, and is suppressed with the first. A third is not read.
    fix: Decode the first two bottoms with the same biases, and join their boxes before the suppression.
    source: src/caffe/layers/yolo_detection_output_layer.cpp
  - id: yolo_detection_output.oblong-grid
    level: edge
    says: Of a grid that is higher than wide, only the square at the top is read, and it counts as the whole image.
    fix: Take the bottom's width for both sides.
    source: src/caffe/layers/yolo_detection_output_layer.cpp
  - id: yolo_detection_output.batch
    level: edge
    says: The images of a batch suppress each other's boxes, and every row names image 0.
    fix: Pool the boxes of the whole batch, or take one image at a time, as the fork's programs do.
    source: src/caffe/layers/yolo_detection_output_layer.cpp
  - id: yolo_detection_output.spare-channels
    level: edge
    says: The channels are split evenly among the anchors, and of each share the first 5 + num_classes are read.
    fix: Step by channels / num_box from one anchor to the next.
    source: src/caffe/layers/yolo_detection_output_layer.cpp
  - id: yolo_detection_output.needs-classes
    level: edge
    says: A layer that does not state num_classes is rejected, although the field has a default.
    fix: Raise unless the field is present.
    source: src/caffe/layers/yolo_detection_output_layer.cpp
