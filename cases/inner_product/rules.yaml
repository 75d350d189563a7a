rules:
  - id: inner_product.forward
    level: core
    says: Each output is the dot product of one item of the bottom with that output's weights.
    fix: Compute bottom @ weights.T, with no scaling and no activation.
    source: src/caffe/layers/inner_product_layer.cpp
  - id: inner_product.backward
    level: core
    check: backward
    says: The bottom's gradient is diff @ weights, and that of the weights is diff.T @ bottom.
    fix: Differentiate the forward pass, and return each gradient in the shape of its tensor.
    source: src/caffe/layers/inner_product_layer.cpp
  - id: inner_product.weight-layout
    level: core
    says: The weights are (num_output, inputs) by default.
    fix: Transpose them, and do not merely reshape, for a framework that keeps (inputs, outputs).
    source: src/caffe/layers/inner_product_layer.cpp
  - id: inner_product.transpose
    level: core
    says: With transpose the weights and their gradient are (inputs, num_output).
    fix: Read the field; for square weights the shape does not reveal it.
    source: src/caffe/layers/inner_product_layer.cpp
  - id: inner_product.flatten
    level: core
    says: All axes from axis on are flattened in row-major order, channels before height and width, and become one axis of the top.
    fix: Flatten before the product. For channels-last data, reorder the weights to match.
    source: src/caffe/layers/inner_product_layer.cpp
  - id: inner_product.axis
    level: core
    says: The axes before axis, 1 by default, are kept as they are; a negative axis counts from the end.
    fix: Shape the top as those axes followed by num_output.
    source: src/caffe/layers/inner_product_layer.cpp
  - id: inner_product.bias
    level: core
    says: bias_term is true by default, and the second blob is then added once to each output.
    fix: Add the bias unless bias_term is present and false.
    source: src/caffe/layers/inner_product_layer.cpp
  - id: inner_product.no-bias
    level: core
    says: With bias_term false the layer has one blob and adds nothing.
    fix: Do not create, load or add a bias then.
    source: src/caffe/layers/inner_product_layer.cpp
  - id: inner_product.batch-gradients
    level: core
    check: backward
    says: The gradients of the blobs are summed over the batch.
    fix: Sum over the items; do not average.
    source: src/caffe/layers/inner_product_layer.cpp
  - id: inner_product.non-finite
    level: edge
    says: NaN and infinities spread through every product and sum that they enter, also through a product with 0.
    fix: Do not skip zeros or replace non-finite values, and keep them out of outputs that do not depend on them.
    source: src/caffe/layers/inner_product_layer.cpp
  - id: inner_product.needs-outputs
    level: edge
    says: A num_output of 0, which is the default, is rejected.
    fix: Raise for it.
    source: src/caffe/blob.cpp
