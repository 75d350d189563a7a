"""Times exported detectors on ONNX Runtime beside OpenCV 4's Caffe importer, and times `verify` on them.

    python benchmarks/detectors.py IMAGE PROTOTXT[,CAFFEMODEL]...

Both engines get one thread and the same pixels, less 128. A net without a caffemodel gets seeded weights.
"""

import sys
import tempfile
from pathlib import Path

import cv2
import numpy as np
from timing import best, header, row, time_command

from conformance.model import load_model
from conformance.schema import NetParameter
from conformance_onnx.session import ort


def save_weights(net, path):
    stored = NetParameter()
    for name, blobs in net.blobs.items():
        layer = stored.layer.add(name=name)
        for blob in blobs:
            layer.blobs.add(data=blob.ravel().tolist()).shape.dim.extend(blob.shape)
    path.write_bytes(stored.SerializeToString())
    return path


def measure(folder, image, prototxt, weights=None):
    net, graph, tool = load_model(prototxt, weights).net(), folder / "net.onnx", (sys.executable, "-m", "conformance")
    weights = weights or save_weights(net, folder / "net.caffemodel")
    time_command(*tool, "export", prototxt, weights, "-o", graph)
    verify = time_command(*tool, "verify", prototxt, weights, "--onnx", graph, "--out", folder / "report")

    source = net.inputs[0]
    pixels = cv2.dnn.blobFromImage(cv2.imread(image), size=source.shape[:1:-1], mean=(128, 128, 128))
    options = ort.SessionOptions()
    options.intra_op_num_threads = 1
    session, importer = ort.InferenceSession(graph, options), cv2.dnn.readNetFromCaffe(prototxt, str(weights))

    def on_opencv():
        importer.setInput(pixels)
        return importer.forward()

    rows = np.shape(session.run(None, {source.name: pixels})[0])[-2]
    theirs, ours = best(on_opencv, 2), best(lambda: session.run(None, {source.name: pixels}), 2)
    row(prototxt, rows, f"{theirs * 1e3:.1f}", f"{ours * 1e3:.1f}", f"{theirs / ours:.1f}", f"{verify.seconds:.1f}")


def main(image, *models):
    cv2.setNumThreads(1)
    header("Detector", "Rows", "OpenCV 4, ms", "Exported graph, ms", "Ratio", "`verify`, seconds")
    for model in models:
        with tempfile.TemporaryDirectory() as folder:
            measure(Path(folder), image, *model.split(","))


if __name__ == "__main__":
    main(*sys.argv[1:])
