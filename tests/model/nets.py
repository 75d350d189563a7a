"""Small nets for the tests, and ways to save them."""

import numpy as np

from conformance.model import load_model
from conformance.schema import NetParameter


def layer(name, kind, bottoms, tops=None, extra=""):
    wiring = [f'bottom: "{b}"' for b in bottoms.split()] + [
        f'top: "{t}"' for t in (name if tops is None else tops).split()
    ]
    return f'layer {{ name: "{name}" type: "{kind}" {" ".join(wiring)} {extra} }}\n'


def data(*shape, name="data"):
    return layer(name, "Input", "", extra=f"input_param {{ shape {{ dim: {list(shape)} }} }}")


def conv(name, bottom, outputs=8, extra="kernel_size: 3 pad: 1", spec=""):
    return layer(name, "Convolution", bottom, extra=f"{spec} convolution_param {{ num_output: {outputs} {extra} }}")


def fc(name, bottom, outputs=5, spec=""):
    return layer(name, "InnerProduct", bottom, extra=f"{spec} inner_product_param {{ num_output: {outputs} }}")


def pool(name, bottom, extra="pool: MAX kernel_size: 3 stride: 2"):
    return layer(name, "Pooling", bottom, extra=f"pooling_param {{ {extra} }}")


def block(n, bottom, relu=True):
    """Convolution, BatchNorm, Scale and ReLU, all on the blob convN."""
    top = f"conv{n}"
    text = conv(top, bottom) + layer(f"bn{n}", "BatchNorm", top, top)
    text += layer(f"scale{n}", "Scale", top, top, "scale_param { bias_term: true }")
    return text + layer(f"relu{n}", "ReLU", top, top) * relu


RESIDUAL = "".join(
    [
        data(2, 3, 10, 12) + block(1, "data") + pool("pool1", "conv1") + block(2, "pool1") + block(3, "conv2", False),
        layer("sum", "Eltwise", "pool1 conv3") + layer("relu4", "ReLU", "sum", "sum"),
        pool("pool2", "sum", "pool: AVE global_pooling: true") + fc("fc", "pool2") + layer("prob", "Softmax", "fc"),
    ]
)
CLASSIC = "".join(
    [
        data(2, 3, 10, 12) + conv("conv1", "data") + layer("relu1", "ReLU", "conv1", "conv1"),
        layer("norm1", "LRN", "conv1", extra="lrn_param { alpha: 0.0001 }") + pool("pool1", "norm1"),
        conv("left", "pool1", 4, "kernel_size: 1") + conv("right", "pool1", 4, "kernel_size: 3 pad: 1 group: 2"),
        layer("both", "Concat", "left right") + layer("prelu", "PReLU", "both", "both") + fc("fc6", "both", 16),
        layer("relu6", "ReLU", "fc6", "fc6") + layer("drop6", "Dropout", "fc6", "fc6") + fc("fc7", "fc6"),
        layer("prob", "Softmax", "fc7"),
    ]
)


def write(folder, text, name="net.prototxt"):
    (folder / name).write_text(text)
    return folder / name


def seeded_weights(prototxt, **options):
    net = load_model(prototxt, **options).net()
    return {node.name: [blob.copy() for blob in node.blobs] for node in net.nodes if node.blobs}


def caffemodel(weights, old=False, double=False):
    """`old` is the V1 format, with every blob on four axes."""
    net = NetParameter(name="saved")
    for name, blobs in weights.items():
        saved = (net.layers if old else net.layer).add(name=name)
        for values in map(np.asarray, blobs):
            blob = saved.blobs.add(**{"double_data" if double else "data": values.ravel().tolist()})
            if old:
                blob.num, blob.channels, blob.height, blob.width = (1,) * (4 - values.ndim) + values.shape
            else:
                blob.shape.dim.extend(values.shape)
    return net.SerializeToString()


def save(folder, text, weights=None, name="net", **form):
    """The paths of the prototxt and of the weights, which are seeded unless given."""
    prototxt, path = write(folder, text, f"{name}.prototxt"), folder / f"{name}.caffemodel"
    path.write_bytes(caffemodel(seeded_weights(prototxt) if weights is None else weights, **form))
    return prototxt, path
