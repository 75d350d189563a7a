rules:
  - id: reorg.forward
    level: core
    says: >-
      With stride s, the bottom's memory is read as an image of shape (N, C / s², H * s, W * s). The top is the
      space-to-depth of that image, reshaped to (N, C * s², H / s, W / s).
    fix: Reshape before and after the space-to-depth. On the bottom itself it gives the right shape in another order.
    source: include/caffe/layers/reorg_layer.hpp
  - id: reorg.backward
    level: core
    check: backward
    says: The gradient is 0, on a GPU too, because the fork reads a buffer that it never fills instead of the top diff.
    fix: To train as the fork does, stop the gradient at this layer.
    source: src/caffe/layers/reorg_layer.cpp
  - id: reorg.reverse
    level: core
    says: With reverse, channel (a * s + b) * C / s² + c goes to row a and column b of each square in channel c.
    fix: Use a depth-to-space in the mode DCR, and not a pixel shuffle.
    source: include/caffe/layers/reorg_layer.hpp
  - id: reorg.missing-axes
    level: edge
    says: A bottom with fewer than four axes has size 1 along the missing last ones, and the top has four.
    fix: Append axes of size 1.
    source: src/caffe/layers/reorg_layer.cpp
  - id: reorg.needs-stride
    level: edge
    says: A layer without a stride is rejected.
    fix: Raise instead of taking a default.
    source: src/caffe/layers/reorg_layer.cpp
