rules:
  - id: textboxes_prior_box.forward
    level: core
    says: Each of SSD's boxes is followed by a copy half a cell further down. Boxes are clipped by default.
    fix: Put each copy directly after its box, at (row + 1) * step, and clip unless clip is false.
    source: src/caffe/layers/prior_box_layer.cpp
  - id: textboxes_prior_box.fractions
    level: core
    says: Unlike in SSD, min_size and max_size keep their fractions.
    fix: Do not truncate the sizes.
    source: src/caffe/layers/prior_box_layer.cpp
