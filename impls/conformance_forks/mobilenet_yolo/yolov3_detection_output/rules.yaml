rules:
  - id: yolov3_detection_output.forward
    level: core
    says: >-
      Boxes whose scores exceed confidence_threshold are suppressed at an overlap of nms_threshold, and give rows of
      (0, class + 1, score, xmin, ymin, xmax, ymax) by falling score. If there are none, each image has a row of its
      index and six times -1.
    fix: >-
      Take (cell + sigmoid(t)) / grid for a centre, exp(t) * anchor / (grid * anchors_scale) for a side, and the product
      of the sigmoids of the objectness and the class for a score. Do not clip the boxes.
    source: src/caffe/layers/yolov3_detection_output_layer.cpp
  - id: yolov3_detection_output.classes
    level: core
    says: Each class has a sigmoid of its own, and a box suppresses those of every class, its own other classes too.
    fix: Run one suppression over all classes together.
    source: src/caffe/layers/yolov3_detection_output_layer.cpp
  - id: yolov3_detection_output.mask
    level: core
    says: The mask is split evenly among the bottoms, and each entry picks a pair of biases.
    fix: Give box n of bottom t the anchor mask[t * (len(mask) // mask_group_num) + n].
    source: src/caffe/layers/yolov3_detection_output_layer.cpp
  - id: yolov3_detection_output.several-bottoms
    level: core
    says: Each bottom has its own grid and anchors_scale, and their boxes are suppressed together.
    fix: Decode each bottom on its own, and join the boxes before the suppression.
    source: src/caffe/layers/yolov3_detection_output_layer.cpp
  - id: yolov3_detection_output.oblong-grid
    level: core
    says: Each axis is divided by the grid's own size along it.
    fix: Divide x and the width by the columns, and y and the height by the rows.
    source: src/caffe/util/bbox_util.cpp
  - id: yolov3_detection_output.batch
    level: edge
    says: The images of a batch suppress each other's boxes, and every row names image 0.
    fix: Pool the boxes of the whole batch, or take one image at a time, as the fork's programs do.
    source: src/caffe/layers/yolov3_detection_output_layer.cpp
  - id: yolov3_detection_output.spare-channels
    level: edge
    says: The channels after the first num_box * (5 + num_classes) are not read.
    fix: Step by 5 + num_classes from one anchor to the next.
    source: src/caffe/layers/yolov3_detection_output_layer.cpp
  - id: yolov3_detection_output.needs-classes
    level: edge
    says: A layer that does not state num_classes is rejected, although the field has a default.
    fix: Raise unless the field is present.
    source: src/caffe/layers/yolov3_detection_output_layer.cpp
  - id: yolov3_detection_output.group-count
    level: edge
    says: It is rejected unless mask_group_num, which is 2 by default, is the number of bottoms.
    fix: Raise instead of counting the bottoms.
    source: src/caffe/layers/yolov3_detection_output_layer.cpp
