rules:
  - id: rfcn_interp.forward
    level: core
    says: The first bottom is resized as by PSPNet's Interp, bilinearly and with the corner cells aligned.
    fix: Resize with align_corners and without antialiasing.
    source: caffe-priv/src/caffe/util/interp.cpp
  - id: rfcn_interp.backward
    level: core
    check: backward
    says: Each diff goes back to its four cells of the first bottom. The other bottoms get no gradient.
    fix: Add up the diffs by the weights of the forward pass.
    source: caffe-priv/src/caffe/util/interp.cpp
  - id: rfcn_interp.blob-size
    level: core
    says: With use_blob_size the top has the second bottom's height and width, whatever the other fields say.
    fix: Read those two sizes on each call, and keep the first bottom's batch and channels.
    source: caffe-priv/src/caffe/layers/interp_layer.cpp
  - id: rfcn_interp.unread-bottoms
    level: edge
    says: Without use_blob_size a second bottom is accepted and not read, and a third never is read.
    fix: Look at use_blob_size, and not at the number of bottoms.
    source: caffe-priv/src/caffe/layers/interp_layer.cpp
  - id: rfcn_interp.missing-bottom
    level: edge
    says: use_blob_size without a second bottom is rejected.
    fix: Raise instead of falling back on the other fields.
    source: caffe-priv/src/caffe/layers/interp_layer.cpp
