rules:
  - id: crop.forward
    level: core
    says: The top is the corner of the first bottom, with the sizes of the second from axis 2 on.
    fix: Start at index 0, not at the centre, and read only the shape of the reference.
    source: src/caffe/layers/crop_layer.cpp
  - id: crop.backward
    level: core
    check: backward
    says: The top diff goes into the window, and the rest of the first bottom gets zero.
    fix: Pad the diff with zeros, by the offset in front and by the remainder behind.
    source: src/caffe/layers/crop_layer.cpp
  - id: crop.axis
    level: core
    says: crop_param.axis is the first axis to crop.
    fix: Read the axis from the layer; 1 crops the channels too, and 0 the batch.
    source: src/caffe/layers/crop_layer.cpp
  - id: crop.negative-axis
    level: core
    says: A negative axis counts from the end of the first bottom.
    fix: Add the rank of the first bottom to it, not that of the reference.
    source: src/caffe/layers/crop_layer.cpp
  - id: crop.one-offset
    level: core
    says: A single offset applies to every cropped axis.
    fix: Repeat it for all axes from axis on, the channels included if they are cropped.
    source: src/caffe/layers/crop_layer.cpp
  - id: crop.offset-per-axis
    level: core
    says: Several offsets belong to the cropped axes in order, the first to axis.
    fix: Use offset[i - axis] for axis i, so the height comes before the width.
    source: src/caffe/layers/crop_layer.cpp
  - id: crop.leading-axes
    level: core
    says: The axes before axis keep their sizes, whatever those of the reference are.
    fix: Take sizes from the reference only from axis on, and do not compare the earlier ones.
    source: src/caffe/layers/crop_layer.cpp
  - id: crop.all-later-axes
    level: core
    says: Every axis from axis to the last is cropped, however many there are.
    fix: Loop over the axes instead of cropping a height and a width.
    source: src/caffe/layers/crop_layer.cpp
  - id: crop.longer-reference
    level: edge
    says: The reference may have more axes than the first bottom; the extra ones are ignored.
    fix: Match axes from the front, and do not require equal ranks.
    source: src/caffe/layers/crop_layer.cpp
  - id: crop.reference-axes
    level: edge
    says: A reference with fewer axes than the first bottom is rejected.
    fix: Raise instead of leaving the remaining axes whole.
    source: src/caffe/layers/crop_layer.cpp
  - id: crop.offset-count
    level: edge
    says: The offsets must be none, one, or exactly one per cropped axis.
    fix: Raise for any other number.
    source: src/caffe/layers/crop_layer.cpp
  - id: crop.overrun
    level: edge
    says: A window that reaches past the first bottom is rejected.
    fix: Check offset + size against each axis; a Python or ONNX slice would clamp silently.
    source: src/caffe/layers/crop_layer.cpp
