"""Times whole models beside the real Caffe, on generated nets with the shapes of ResNet-50 and VGG-19.

Each measurement runs in a process of its own, so that its peak memory is its own.
"""

import json
import os
import sys
import tempfile
from pathlib import Path

from timing import header, row, time_command

from conformance.backends.caffe_install import caffe_python

CAFFE = """
import caffe, numpy as np
net, random = caffe.Net(prototxt, caffe.TEST), np.random.RandomState(0)
for layer in net.layers:
    for blob in layer.blobs:
        shape = tuple(blob.shape)
        spread = np.prod(shape[1:]) ** -0.5 if len(shape) > 1 else 0.1
        blob.data[...] = random.normal(0, spread, shape) + (layer.type in ("BatchNorm", "Scale"))
net.save(weights)
net.blobs["data"].data[...] = random.normal(size=net.blobs["data"].data.shape)
print(best(net.forward, 2))
"""
FEEDS = "import numpy as np; feeds = {'data': np.random.default_rng(0).standard_normal((1, 3, 224, 224), 'f4')}\n"
LOAD = "from conformance.model import load_model; net = load_model(prototxt, weights).net()\n"
GOLDEN = FEEDS + LOAD + "print(best(lambda: net.forward(feeds), 2))"
RUNTIME = (
    FEEDS
    + """
import onnxruntime, os
options = onnxruntime.SessionOptions()
options.intra_op_num_threads = int(os.environ.get("OMP_NUM_THREADS", 0))
session = onnxruntime.InferenceSession(graph, options)
print(best(lambda: session.run(None, feeds), 2))
"""
)
POLYGRAPHY = """
from polygraphy import constants
from polygraphy.backend.onnx import BytesFromOnnx, ModifyOutputs, OnnxFromPath
from polygraphy.backend.onnxrt import OnnxrtRunner, SessionFromOnnx
from polygraphy.comparator import Comparator, DataLoader
from polygraphy.logger import G_LOGGER
G_LOGGER.module_severity = G_LOGGER.ERROR
every_layer = BytesFromOnnx(ModifyOutputs(OnnxFromPath(graph), outputs=constants.MARK_ALL))
runners = [OnnxrtRunner(SessionFromOnnx(every_layer), name=name) for name in ("reference", "port")]
assert Comparator.compare_accuracy(Comparator.run(runners, data_loader=DataLoader(iterations=3)))
"""


def layer(kind, name, bottoms, top=None, params=""):
    wiring = " ".join(f'bottom: "{bottom}"' for bottom in bottoms.split())
    return f'layer {{ name: "{name}" type: "{kind}" {wiring} top: "{top or name}" {params} }}\n'


def conv(name, bottom, channels, kernel, stride=1, bias="true"):
    sizes = f"num_output: {channels} kernel_size: {kernel} pad: {kernel // 2} stride: {stride}"
    return layer("Convolution", name, bottom, params=f"convolution_param {{ {sizes} bias_term: {bias} }}")


def relu(blob):
    return layer("ReLU", f"{blob}_relu", blob, blob)


def pool(name, bottom, method, kernel, stride):
    return layer(
        "Pooling", name, bottom, params=f"pooling_param {{ pool: {method} kernel_size: {kernel} stride: {stride} }}"
    )


def fc(name, bottom, outputs):
    return layer("InnerProduct", name, bottom, params=f"inner_product_param {{ num_output: {outputs} }}")


def normalised(name, *convolution):
    scale = layer("Scale", f"{name}_scale", name, name, "scale_param { bias_term: true }")
    return conv(name, *convolution, bias="false") + layer("BatchNorm", f"{name}_bn", name, name) + scale


def resnet50():
    yield normalised("conv1", "data", 64, 7, 2) + relu("conv1") + pool("pool1", "conv1", "MAX", 3, 2)
    last = "pool1"
    for stage, blocks in enumerate((3, 4, 6, 3)):
        for block in range(blocks):
            name, width = f"res{stage + 2}_{block}", 64 * 2**stage
            stride = 2 if stage > 0 and block == 0 else 1
            shortcut = last
            if block == 0:
                shortcut = f"{name}_skip"
                yield normalised(shortcut, last, 4 * width, 1, stride)
            yield normalised(f"{name}a", last, width, 1, stride) + relu(f"{name}a")
            yield normalised(f"{name}b", f"{name}a", width, 3) + relu(f"{name}b")
            yield normalised(f"{name}c", f"{name}b", 4 * width, 1)
            yield layer("Eltwise", name, f"{shortcut} {name}c") + relu(name)
            last = name
    yield pool("pool5", last, "AVE", 7, 1) + fc("scores", "pool5", 1000)


def vgg19():
    last = "data"
    for stage, convolutions in enumerate((2, 2, 4, 4, 4), 1):
        for number in range(1, convolutions + 1):
            name = f"conv{stage}_{number}"
            yield conv(name, last, min(32 * 2**stage, 512), 3) + relu(name)
            last = name
        yield pool(f"pool{stage}", last, "MAX", 2, 2)
        last = f"pool{stage}"
    yield fc("fc6", last, 4096) + relu("fc6") + fc("fc7", "fc6", 4096) + relu("fc7") + fc("scores", "fc7", 1000)


def write_model(folder, layers, side=224):
    """Write the prototxt, and return the paths of the model's three files by the names that the scripts use."""
    files = {role: str(Path(folder, f"net.{role}")) for role in ("prototxt", "weights", "graph")}
    source = layer("Input", "data", "", params=f"input_param {{ shape {{ dim: [1, 3, {side}, {side}] }} }}")
    Path(files["prototxt"]).write_text(source + "".join(layers) + layer("Softmax", "prob", "scores"))
    return files


def time_script(python, code, files):
    """Measure one of the scripts above. It finds `best` and the paths in `files` among its globals."""
    script = f"from timing import best; globals().update({json.dumps(files)})\n{code}"
    return time_command(python, "-c", script, cwd=Path(__file__).parent, env={**os.environ, "GLOG_minloglevel": "2"})


def main():
    with tempfile.TemporaryDirectory() as folder:
        files = write_model(folder, resnet50())
        model, tool = (files["prototxt"], files["weights"]), (sys.executable, "-m", "conformance")
        caffe = float(time_script(caffe_python(), CAFFE, files).output)
        time_command(*tool, "export", *model, "-o", files["graph"])
        header("ResNet-50 forward, batch 1", "ms", "Caffe / this")
        row("Caffe", f"{caffe * 1e3:.0f}", "")
        for name, code in (("NumPy golden", GOLDEN), ("Exported graph on ONNX Runtime", RUNTIME)):
            seconds = float(time_script(sys.executable, code, files).output)
            row(name, f"{seconds * 1e3:.0f}", f"{caffe / seconds:.2f}")

        header("Task", "Seconds", "Peak MiB")
        for name, port in (("--onnx", ("--onnx", files["graph"])), ("-b torch", ("-b", "torch"))):
            run = time_command(*tool, "verify", *model, *port, "--out", folder)
            row(f"ResNet-50, `verify {name}`", f"{run.seconds:.1f}", f"{run.peak_mib:,.0f}")
        run = time_script(sys.executable, POLYGRAPHY, files)
        row("ResNet-50, Polygraphy on all layers", f"{run.seconds:.1f}", f"{run.peak_mib:,.0f}")
        write_model(folder, vgg19())
        time_script(caffe_python(), CAFFE, files)  # It saves the weights.
        run = time_script(sys.executable, LOAD, files)
        size = os.path.getsize(files["weights"]) / 2**20
        row(f"VGG-19, loading {size:.0f} MiB", f"{run.seconds:.1f}", f"{run.peak_mib:,.0f}")


if __name__ == "__main__":
    main()
