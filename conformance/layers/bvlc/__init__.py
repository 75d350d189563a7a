"""The definitions of BVLC Caffe's layers: one file each, holding a `Definition` named after the layer's type."""
