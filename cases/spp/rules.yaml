rules:
  - id: spp.forward
    level: core
    says: Level l pools each plane into 2^l by 2^l bins, by default with MAX, and the levels are joined from coarse to fine.
    fix: Use 1, 2, 4, ... bins a side, not 1, 2, 3, and return (num, features).
    source: src/caffe/layers/spp_layer.cpp
  - id: spp.backward
    level: core
    check: backward
    says: The gradient is the sum of the gradients of the levels' poolings.
    fix: Split the diff by level, and add up what each pooling passes back.
    source: src/caffe/layers/spp_layer.cpp
  - id: spp.order
    level: core
    says: Each level is flattened with all its channels before the levels are joined.
    fix: Flatten each level to (num, channels * bins), then concatenate; do not join the bins of each channel.
    source: src/caffe/layers/spp_layer.cpp
  - id: spp.bins
    level: core
    says: A level's kernel and stride are ceil(size / bins), and its pad is (kernel * bins - size + 1) / 2 rounded down.
    fix: Use ordinary pooling with these numbers; adaptive pooling has other bins.
    source: src/caffe/layers/spp_layer.cpp
  - id: spp.average
    level: core
    says: spp_param.pool AVE averages each bin.
    fix: Read the method, and use it on every level.
    source: src/caffe/layers/spp_layer.cpp
  - id: spp.average-padding
    level: core
    says: AVE counts a bin's padding in its divisor.
    fix: Divide every bin by the kernel's area.
    source: src/caffe/layers/spp_layer.cpp
  - id: spp.one-level
    level: edge
    says: With pyramid_height 1 the top has the shape (num, channels, 1, 1).
    fix: Do not flatten a single level.
    source: src/caffe/layers/spp_layer.cpp
  - id: spp.ties
    level: core
    check: backward
    says: Among a bin's equal maxima the first in row-major order takes the whole diff.
    fix: Replace the best only for a strictly greater value.
    source: src/caffe/layers/spp_layer.cpp
  - id: spp.non-finite
    level: edge
    says: As in Pooling, MAX passes over NaN and gives at least -FLT_MAX, while AVE passes NaN on.
    fix: Replace NaN and -inf by -FLT_MAX before MAX.
    source: src/caffe/layers/spp_layer.cpp
  - id: spp.engine
    level: edge
    says: spp_param.engine is never read, so CUDNN is accepted.
    fix: Ignore the field.
    source: src/caffe/layers/spp_layer.cpp
  - id: spp.no-height
    level: edge
    says: A pyramid_height that is absent or 0 is rejected.
    fix: Raise; there is no default.
    source: src/caffe/layers/spp_layer.cpp
  - id: spp.pad-limit
    level: edge
    says: A size for which some level's pad reaches its kernel is rejected, such as 5 with three levels.
    fix: Check pad < kernel on each level and axis.
    source: src/caffe/layers/spp_layer.cpp
  - id: spp.four-axes
    level: edge
    says: A bottom without exactly four axes is rejected.
    fix: Raise for any other rank.
    source: src/caffe/layers/spp_layer.cpp
