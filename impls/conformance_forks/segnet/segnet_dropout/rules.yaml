rules:
  - id: segnet_dropout.forward
    level: core
    says: Without sample_weights_test the layer is BVLC's Dropout, so in the phase TEST the top is the bottom.
    fix: Return the bottom unchanged.
    source: src/caffe/layers/dropout_layer.cpp
  - id: segnet_dropout.backward
    level: core
    check: backward
    says: Without sample_weights_test the diff passes unchanged in the phase TEST.
    fix: Apply no mask and no scale to the diff.
    source: src/caffe/layers/dropout_layer.cpp
  - id: segnet_dropout.sampling
    level: core
    says: With sample_weights_test the layer drops and scales values in the phase TEST as it does in TRAIN.
    fix: Keep the layer in training mode, or remove the field from the net to make it deterministic.
    source: src/caffe/layers/dropout_layer.cpp
