"""Times the real Caffe inside its own process. Speaks the backend protocol; the one top holds the seconds."""

from __future__ import annotations

import json
import runpy
import sys
import tempfile

import numpy as np
from timing import best

serve = runpy.run_path(sys.argv[1])


def measure(request, inputs, scratch):
    learn = request["top_diffs"] is not None
    net = serve["make_net"](request, scratch, learn)
    at = list(net._layer_names).index("layer")
    everything = list(net._blobs)
    for blob, values in zip([everything[i] for i in net._bottom_ids(at)], inputs["bottoms"]):
        blob.data[...] = values
    serve["load_blobs"](net, list(net.layers[at].blobs), inputs["blobs"], scratch)
    net._forward(at, at)
    for i, diff in zip(net._top_ids(at), inputs["top_diffs"]):
        everything[i].diff[...] = diff
    return best(lambda: (net._forward(at, at), learn and net._backward(at, at)))


if __name__ == "__main__":
    serve["send"](sys.stdout.buffer, {"protocol": 1}, [])
    with tempfile.NamedTemporaryFile() as scratch:
        for line in iter(sys.stdin.buffer.readline, b""):
            request = json.loads(line)
            roles = ("bottoms", "blobs", "top_diffs")
            inputs = {role: serve["receive"](sys.stdin.buffer, request[role] or []) for role in roles}
            serve["send"](sys.stdout.buffer, {"tops": [[]]}, [np.float32(measure(request, inputs, scratch.name))])
