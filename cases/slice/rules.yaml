rules:
  - id: slice.forward
    level: core
    says: Without slice points the tops are equal, consecutive pieces along axis 1.
    fix: Divide the axis by the number of tops; torch.split takes a size, not a count.
    source: src/caffe/layers/slice_layer.cpp
  - id: slice.backward
    level: core
    check: backward
    says: The gradient is the top diffs joined in order along the same axis.
    fix: Concatenate the diffs.
    source: src/caffe/layers/slice_layer.cpp
  - id: slice.axis
    level: core
    says: slice_param.axis picks the axis to cut.
    fix: Read the axis from the layer; 0 cuts the batch.
    source: src/caffe/layers/slice_layer.cpp
  - id: slice.negative-axis
    level: core
    says: A negative axis counts from the end.
    fix: Add the rank to it.
    source: src/caffe/layers/slice_layer.cpp
  - id: slice.slice-dim
    level: core
    says: The older field slice_dim names the axis whenever it is present, even as 0.
    fix: Use slice_dim if HasField("slice_dim"), and axis otherwise.
    source: src/caffe/layers/slice_layer.cpp
  - id: slice.points
    level: core
    says: A slice_point starts the next top, and the last top takes the rest.
    fix: Cut at the points instead of into equal pieces.
    source: src/caffe/layers/slice_layer.cpp
  - id: slice.positions
    level: core
    says: Each of several slice points counts from the start of the axis, not from the point before it.
    fix: Turn the positions into sizes by their differences before calling Split in Torch or ONNX.
    source: src/caffe/layers/slice_layer.cpp
  - id: slice.many-tops
    level: core
    says: Slice has any number of tops.
    fix: Cut call.top_count pieces, each starting where the one before ends.
    source: src/caffe/layers/slice_layer.cpp
  - id: slice.one-top
    level: edge
    says: With one top, the top is the bottom.
    fix: Accept it and pass the values and the diff through.
    source: src/caffe/layers/slice_layer.cpp
  - id: slice.axis-and-dim
    level: edge
    says: Giving both axis and slice_dim is rejected, even when they agree.
    fix: Raise when both fields are present.
    source: src/caffe/layers/slice_layer.cpp
  - id: slice.point-count
    level: edge
    says: Slice points, if given, must be one fewer than the tops.
    fix: Raise for any other number.
    source: src/caffe/layers/slice_layer.cpp
  - id: slice.point-order
    level: edge
    says: Slice points must rise strictly and lie strictly inside the axis.
    fix: Raise instead of sorting or clamping them or returning an empty top.
    source: src/caffe/layers/slice_layer.cpp
  - id: slice.divisible
    level: edge
    says: Without slice points the number of tops must divide the axis.
    fix: Raise; torch.chunk and ONNX's Split return a shorter last piece.
    source: src/caffe/layers/slice_layer.cpp
