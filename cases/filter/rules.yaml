rules:
  - id: filter.forward
    level: core
    says: The top holds, in their order, the rows whose value in the last bottom is 1, and not those where it is 0.
    fix: Remove the dropped rows instead of zeroing them, and read the selector from the last bottom.
    source: src/caffe/layers/filter_layer.cpp
  - id: filter.backward
    level: core
    check: backward
    says: A kept row gets its row of the top diff, and a dropped row gets zero.
    fix: Scatter the diff into zeros at the positions of the kept rows.
    source: src/caffe/layers/filter_layer.cpp
  - id: filter.any-non-zero
    level: core
    says: Any value but zero keeps a row, even a negative or a small one.
    fix: Test selector != 0, with no threshold and no cast to an integer.
    source: src/caffe/layers/filter_layer.cpp
  - id: filter.many-bottoms
    level: core
    says: One selector filters every other bottom, each into its own top.
    fix: Apply the same rows to all bottoms but the last; their other axes may differ.
    source: src/caffe/layers/filter_layer.cpp
  - id: filter.selector-axes
    level: core
    says: The selector may have further axes of size 1.
    fix: Flatten it before you use it as a mask.
    source: src/caffe/layers/filter_layer.cpp
  - id: filter.nan-selects
    level: edge
    says: NaN in the selector keeps its row.
    fix: Test selector != 0, not abs(selector) > 0.
    source: src/caffe/layers/filter_layer.cpp
  - id: filter.nothing-selected
    level: edge
    says: A selector of zeros gives tops with no rows.
    fix: Return the shape (0, ...) with the other axes unchanged.
    source: src/caffe/layers/filter_layer.cpp
  - id: filter.selector-shape
    level: edge
    says: A selector with more than one value per row is rejected.
    fix: Raise instead of masking single values.
    source: src/caffe/layers/filter_layer.cpp
  - id: filter.same-rows
    level: edge
    says: Every bottom must have as many rows as the selector.
    fix: Raise; np.compress and ONNX's Compress accept a shorter mask.
    source: src/caffe/layers/filter_layer.cpp
