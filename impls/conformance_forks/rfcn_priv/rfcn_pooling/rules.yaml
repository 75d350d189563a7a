rules:
  - id: rfcn_pooling.forward
    level: core
    says: The windows and their values are those of BVLC's Pooling. ceil_mode is true by default.
    fix: Pool as for BVLC's layer, and round the number of windows up unless ceil_mode is false.
    source: caffe-priv/src/caffe/layers/pooling_layer.cpp
  - id: rfcn_pooling.backward
    level: core
    check: backward
    says: The diffs go back as in BVLC's Pooling, and a cell that no window holds gets 0.
    fix: Use the windows of the forward pass.
    source: caffe-priv/src/caffe/layers/pooling_layer.cpp
  - id: rfcn_pooling.floor
    level: core
    says: With ceil_mode false the top has floor((size + 2 * pad - kernel) / stride) + 1 windows.
    fix: Round down. In a binary file this is field 13, where master's round_mode gives 0 the opposite sense.
    source: caffe-priv/src/caffe/layers/pooling_layer.cpp
