"""Runs in Caffe's Python: in_caffe.py PROTOTXT WEIGHTS ANSWER [STAGE...].

Loads the weights, or draws and saves them if the file is absent. Writes a forward pass as an .npz.
"""

import os
import sys

import caffe
import numpy as np

prototxt, weights, answer, *stages = sys.argv[1:]
net, random = caffe.Net(prototxt, caffe.TEST, stages=stages), np.random.RandomState(0)
if os.path.exists(weights):
    net.copy_from(weights)
else:
    for layer in net.layers:
        for blob in layer.blobs:
            shape = tuple(blob.shape)
            spread = np.prod(shape[1:]) ** -0.5 if len(shape) > 1 else 0.2
            blob.data[...] = random.normal(0, spread, shape) + (layer.type in ("BatchNorm", "Scale"))
    net.save(weights)
arrays = {"in " + name: random.normal(size=tuple(net.blobs[name].shape)).astype("f4") for name in net.inputs}
for name in net.inputs:
    net.blobs[name].data[...] = arrays["in " + name]
arrays.update(("out " + name, values) for name, values in net.forward().items())
np.savez(answer, **arrays)
