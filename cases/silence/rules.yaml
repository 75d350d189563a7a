rules:
  - id: silence.forward
    level: core
    says: Silence reads nothing and has no top.
    fix: Return no tops, and leave its bottoms out of the outputs of a net.
    source: src/caffe/layers/silence_layer.cpp
  - id: silence.backward
    level: core
    check: backward
    says: The bottom gets a gradient of zero.
    fix: Return zeros in the shape of the bottom.
    source: src/caffe/layers/silence_layer.cpp
  - id: silence.many-bottoms
    level: core
    says: Silence takes any number of bottoms, of any shapes.
    fix: Accept them all and give each its own zeros.
    source: src/caffe/layers/silence_layer.cpp
