rules:
  - id: faceboxes_prior_box.forward
    level: core
    says: The boxes are SSD's, but the square of each min_size is one pixel smaller.
    fix: Give it the side min_size - 1, and leave the other boxes as they are.
    source: src/caffe/layers/prior_box_layer.cpp
  - id: faceboxes_prior_box.dense
    level: core
    says: >-
      A min_size of 32 gives 4 x 4 squares, moved by -16, -8, 0 and 8 pixels, and one of 64 gives 2 x 2, moved by -16
      and 0. They go row by row. Three sizes must give 21 priors in all.
    fix: Use these shifts, which are not symmetric about the centre.
    source: src/caffe/layers/prior_box_layer.cpp
