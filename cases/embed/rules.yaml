rules:
  - id: embed.forward
    level: core
    says: Each index, counted from 0, picks one row of weights that are (input_dim, num_output).
    fix: Gather rows; the layout is the transpose of InnerProduct's.
    source: src/caffe/layers/embed_layer.cpp
  - id: embed.backward
    level: core
    check: backward
    says: Each row of the weights gets the diff of the place that picked it, and the indices get no gradient.
    fix: Scatter the diffs into zeros. No index is reserved for padding.
    source: src/caffe/layers/embed_layer.cpp
  - id: embed.bias
    level: core
    says: bias_term is true by default, and the second blob is then added once to each output.
    fix: Add the bias unless bias_term is present and false.
    source: src/caffe/layers/embed_layer.cpp
  - id: embed.no-bias
    level: core
    says: With bias_term false the layer has one blob and adds nothing.
    fix: Do not create, load or add a bias then.
    source: src/caffe/layers/embed_layer.cpp
  - id: embed.appended-axis
    level: core
    says: The top has all the axes of the bottom, those of size 1 too, followed by num_output.
    fix: Append the axis; do not flatten or squeeze the indices.
    source: src/caffe/layers/embed_layer.cpp
  - id: embed.repeated-indices
    level: core
    check: backward
    says: A row that is picked several times gets the sum of the diffs.
    fix: Accumulate with a scatter-add; in NumPy, gradient[indices] += diff keeps only one.
    source: src/caffe/layers/embed_layer.cpp
  - id: embed.truncation
    level: edge
    says: An index that is not whole is truncated toward zero; only a debug build rejects it.
    fix: Cast the index to an integer; do not round or floor it.
    source: src/caffe/layers/embed_layer.cpp
  - id: embed.non-finite
    level: edge
    says: Rows are copied, so NaN and infinities reach only the places that pick them.
    fix: Gather and scatter; a product with one-hot vectors spreads NaN.
    source: src/caffe/layers/embed_layer.cpp
  - id: embed.needs-sizes
    level: edge
    says: An input_dim or a num_output of 0, which are the defaults, is rejected.
    fix: Raise for either.
    source: src/caffe/layers/embed_layer.cpp
