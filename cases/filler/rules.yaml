rules:
  - id: filler.forward
    level: core
    says: A filler gives a blob of the shape that is asked for. The default type is constant, whose value defaults to 0.
    fix: Fill every cell with value.
    source: include/caffe/filler.hpp
  - id: filler.uniform
    level: core
    says: The filler uniform draws from min to max, which default to 0 and 1.
    fix: Use both bounds as they are.
    source: include/caffe/filler.hpp
  - id: filler.gaussian
    level: core
    says: The filler gaussian draws from a normal distribution with mean and std, which default to 0 and 1.
    fix: Do not truncate the distribution, and do not take std for the variance.
    source: include/caffe/filler.hpp
  - id: filler.sparse
    level: core
    says: With sparse, a gaussian value is kept with the chance sparse / shape[0], and is 0 otherwise.
    fix: Divide by the size of the first axis, and do not rescale what is kept.
    source: include/caffe/filler.hpp
  - id: filler.xavier
    level: core
    says: The filler xavier is uniform within sqrt(3 / n) of 0, where n is by default the fan-in alone.
    fix: Do not average the fans as xavier_uniform_ does. kaiming_uniform_ with nonlinearity="linear" is the same.
    source: include/caffe/filler.hpp
  - id: filler.msra
    level: core
    says: The filler msra is normal with the mean 0 and the deviation sqrt(2 / n).
    fix: Use kaiming_normal_, not a uniform or a truncated distribution.
    source: include/caffe/filler.hpp
  - id: filler.fan-in
    level: core
    says: The fan-in is count / shape[0], whatever the axes mean, and even for a blob of one axis.
    fix: Work it out from the blob in Caffe's layout, kernel included.
    source: include/caffe/filler.hpp
  - id: filler.variance-norm
    level: core
    says: FAN_OUT makes n count / shape[1], and AVERAGE the mean of the two fans.
    fix: Read variance_norm. A blob of one axis has its count as its fan-out.
    source: include/caffe/filler.hpp
  - id: filler.positive-unitball
    level: core
    says: The filler positive_unitball draws from 0 to 1, and divides each item of the first axis by its sum.
    fix: Normalize by the sum, over all axes but the first.
    source: include/caffe/filler.hpp
  - id: filler.independent
    level: core
    says: Each value of a random filler is drawn on its own.
    fix: Draw the whole blob; do not repeat a row or a kernel.
    source: include/caffe/filler.hpp
  - id: filler.bilinear
    level: core
    says: The filler bilinear puts the kernel of a bilinear upsampling into every plane.
    fix: With f = ceil(size / 2), use 1 - abs(i - centre) / f along each axis, in every plane and without normalizing.
    source: include/caffe/filler.hpp
  - id: filler.bilinear-centre
    level: core
    says: In 1.0 the kernel peaks at (2f - 1 - f % 2) / 2, which is off the middle if size % 4 is 2 or 3. Master peaks at (size - 1) / 2.
    fix: Take the centre of the revision that the net was made with.
    source: include/caffe/filler.hpp
