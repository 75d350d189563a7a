rules:
  - id: batch_reindex.forward
    level: core
    says: Row i of the top is the row of the first bottom at index i of the second.
    fix: Gather along axis 0; scattering would apply the inverse permutation.
    source: src/caffe/layers/batch_reindex_layer.cpp
  - id: batch_reindex.backward
    level: core
    check: backward
    says: Each row of the top diff goes back to the row that it came from.
    fix: Scatter the diff by the indices; do not gather it again.
    source: src/caffe/layers/batch_reindex_layer.cpp
  - id: batch_reindex.batch-size
    level: core
    says: The top has as many rows as there are indices.
    fix: Take its first size from the second bottom.
    source: src/caffe/layers/batch_reindex_layer.cpp
  - id: batch_reindex.repeated-rows
    level: core
    check: backward
    says: A row that is read several times gets the sum of their diffs.
    fix: Use np.add.at or index_add; an indexed assignment or += keeps only one.
    source: src/caffe/layers/batch_reindex_layer.cpp
  - id: batch_reindex.unused-rows
    level: core
    check: backward
    says: A row that is not read gets a gradient of zero.
    fix: Start from zeros in the shape of the first bottom.
    source: src/caffe/layers/batch_reindex_layer.cpp
  - id: batch_reindex.truncation
    level: edge
    says: A fractional index is truncated, so 2.9 reads row 2.
    fix: Cast to an integer without rounding.
    source: src/caffe/layers/batch_reindex_layer.cpp
  - id: batch_reindex.index-axes
    level: edge
    says: The indices must have exactly one axis.
    fix: Raise for any other rank instead of flattening them.
    source: src/caffe/layers/batch_reindex_layer.cpp
  - id: batch_reindex.index-range
    level: edge
    says: An index below 0, NaN or not below the number of rows is rejected, before it is truncated.
    fix: Check the range; NumPy and ONNX count a negative index from the end.
    source: src/caffe/layers/batch_reindex_layer.cpp
