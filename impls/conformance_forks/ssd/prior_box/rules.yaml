rules:
  - id: prior_box.forward
    level: core
    says: >-
      The top is (1, 2, 4 * priors) whatever the batch. Its first half holds (xmin, ymin, xmax, ymax) as shares of the
      image for a square of min_size on the middle of each cell, row by row. Its second half holds the variances, 0.1 by
      default. Boxes are not clipped by default.
    fix: Put the centres at (index + 0.5) * image size / map size, and divide the corners by the image size.
    source: src/caffe/layers/prior_box_layer.cpp
  - id: prior_box.order
    level: core
    says: >-
      For each min_size in turn, a cell has its square, then the square of side sqrt(min_size * max_size), then one box
      for each other aspect ratio.
    fix: Put the larger square second, and not after the aspect ratios.
    source: src/caffe/layers/prior_box_layer.cpp
  - id: prior_box.aspect-ratios
    level: core
    says: >-
      A ratio r gives the width min_size * sqrt(r) and the height min_size / sqrt(r). Unless flip is false, 1 / r
      follows it at once.
    fix: Flip by default, and keep each ratio next to its inverse.
    source: src/caffe/layers/prior_box_layer.cpp
  - id: prior_box.repeated-ratio
    level: core
    says: A ratio within 1e-6 of 1, or of one that is already listed or made by flipping, is left out.
    fix: Drop such ratios before counting the priors.
    source: src/caffe/layers/prior_box_layer.cpp
  - id: prior_box.whole-sizes
    level: core
    says: Each min_size and max_size loses its fraction, so that 30.4 gives boxes of 30 pixels.
    fix: Truncate the sizes to integers before using them.
    source: src/caffe/layers/prior_box_layer.cpp
  - id: prior_box.step
    level: core
    says: With step, or step_h and step_w, the centres are that many pixels apart whatever the size of the map.
    fix: Use the given step, and the image size over the map size only without one.
    source: src/caffe/layers/prior_box_layer.cpp
  - id: prior_box.offset
    level: core
    says: A centre is at (index + offset) * step.
    fix: Read offset instead of assuming 0.5.
    source: src/caffe/layers/prior_box_layer.cpp
  - id: prior_box.image-size
    level: core
    says: With img_size, or img_h and img_w, the size of the second bottom is not read.
    fix: Use the given size both for the default step and to divide the corners.
    source: src/caffe/layers/prior_box_layer.cpp
  - id: prior_box.clip
    level: core
    says: With clip, each corner is clamped to the range 0 to 1.
    fix: Clamp the corners, and not the centres and sizes.
    source: src/caffe/layers/prior_box_layer.cpp
  - id: prior_box.variances
    level: core
    says: One variance serves all four coordinates, and four are repeated for each prior.
    fix: Tile them over the second half of the top.
    source: src/caffe/layers/prior_box_layer.cpp
  - id: prior_box.sizes
    level: edge
    says: There must be a min_size, each must be positive, and max_size needs a greater value for each or none at all.
    fix: Raise on such sizes.
    source: src/caffe/layers/prior_box_layer.cpp
  - id: prior_box.variance-count
    level: edge
    says: There must be no variance, one or four, and each must be positive.
    fix: Raise on any other list.
    source: src/caffe/layers/prior_box_layer.cpp
  - id: prior_box.pairs
    level: edge
    says: The image size and the step are each given as one positive number or as a positive pair, and not as both.
    fix: Raise on half a pair, on a 0, and on both forms.
    source: src/caffe/layers/prior_box_layer.cpp
