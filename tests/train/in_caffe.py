"""Runs in Caffe's Python: in_caffe.py FOLDER...

Each folder has solver.prototxt, start.caffemodel and batches.npz, whose arrays are (steps * iter_size, ...). It gets
caffe.npz with the blobs after each step, unless Caffe aborts.
"""

import os
import sys

import caffe
import numpy as np


def train():
    solver = caffe.get_solver("solver.prototxt")
    net, batches, fed = solver.net, dict(np.load("batches.npz")), []
    net.copy_from("start.caffemodel")

    def feed(layer):
        if layer == 0:
            for name, values in batches.items():
                net.blobs[name].data[...] = values[len(fed)]
            fed.append(True)

    net.before_forward(feed)
    history = {}
    while len(fed) < len(next(iter(batches.values()))):
        solver.step(1)
        for name, blobs in net.params.items():
            for index, blob in enumerate(blobs):
                history.setdefault(f"{name}/{index}", []).append(blob.data.copy())
    np.savez("caffe.npz", **history)


for folder in sys.argv[1:]:
    if not os.fork():
        os.chdir(folder)
        train()
        os._exit(0)
    os.wait()
