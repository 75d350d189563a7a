rules:
  - id: faceboxes_lqy_prior_box.forward
    level: core
    says: >-
      With min_size, the boxes are SSD's. A fixed_size gives a square instead, whose minima are raised to 0 and whose
      maxima are lowered to 1 even without clip.
    fix: Clamp the boxes of a fixed_size on their outer sides.
    source: src/caffe/layers/prior_box_layer.cpp
  - id: faceboxes_lqy_prior_box.density
    level: core
    says: >-
      A density d gives d x d boxes, row by row. Their centres are moved by shift * (i + 0.5) - floor(size / 2), where
      shift is floor(size / d).
    fix: Round the shift and half the size down to whole pixels.
    source: src/caffe/layers/prior_box_layer.cpp
  - id: faceboxes_lqy_prior_box.ratios
    level: core
    says: >-
      Each aspect ratio, or the fixed_ratio in their place, has its own d x d boxes. Only the square that comes without
      a fixed_ratio loses the fraction of its size.
    fix: Finish one ratio before the next.
    source: src/caffe/layers/prior_box_layer.cpp
  - id: faceboxes_lqy_prior_box.settings
    level: edge
    says: Each fixed_size needs a density, both must be positive, and fixed_ratio excludes aspect_ratio.
    fix: Raise on such settings.
    source: src/caffe/layers/prior_box_layer.cpp
