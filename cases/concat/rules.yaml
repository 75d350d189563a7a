rules:
  - id: concat.forward
    level: core
    says: The top holds the bottoms in their order, joined along axis 1 by default.
    fix: Concatenate along axis 1, not 0 or the last, and keep the order of the bottoms.
    source: src/caffe/layers/concat_layer.cpp
  - id: concat.backward
    level: core
    check: backward
    says: Each bottom gets the part of the top diff that lies where its values went.
    fix: Split the diff along the same axis by the sizes of the bottoms.
    source: src/caffe/layers/concat_layer.cpp
  - id: concat.axis
    level: core
    says: concat_param.axis picks the axis to join along.
    fix: Read the axis from the layer; 0 joins the batches.
    source: src/caffe/layers/concat_layer.cpp
  - id: concat.negative-axis
    level: core
    says: A negative axis counts from the end.
    fix: Add the rank of the bottoms to it.
    source: src/caffe/layers/concat_layer.cpp
  - id: concat.concat-dim
    level: core
    says: The older field concat_dim names the axis whenever it is present, even as 0.
    fix: Use concat_dim if HasField("concat_dim"), and axis otherwise.
    source: src/caffe/layers/concat_layer.cpp
  - id: concat.unequal-sizes
    level: core
    says: The bottoms may have different sizes along the axis.
    fix: Keep a running offset, in both passes, instead of assuming equal parts.
    source: src/caffe/layers/concat_layer.cpp
  - id: concat.many-bottoms
    level: core
    says: Concat takes any number of bottoms.
    fix: Join all of them, not only the first two.
    source: src/caffe/layers/concat_layer.cpp
  - id: concat.one-bottom
    level: edge
    says: With one bottom, the top is that bottom.
    fix: Accept it and pass the values and the diff through.
    source: src/caffe/layers/concat_layer.cpp
  - id: concat.axis-and-dim
    level: edge
    says: Giving both axis and concat_dim is rejected, even when they agree.
    fix: Raise when both fields are present.
    source: src/caffe/layers/concat_layer.cpp
  - id: concat.same-shapes
    level: edge
    says: The bottoms must have the same rank and agree in every other axis.
    fix: Compare the shapes; do not broadcast, pad or crop.
    source: src/caffe/layers/concat_layer.cpp
