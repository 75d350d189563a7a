"""Serves pycaffe over the protocol of docs/protocol.md. Runs in Caffe's own Python, 3.7 or newer.

A failed check aborts Caffe, so a forked child answers calls until one kills it. The parent then answers
that call from the child's log, and forks again.
"""

from __future__ import annotations

import glob
import json
import os
import re
import resource
import signal
import sys
import tempfile
from typing import Any, BinaryIO

import caffe
import numpy as np
from google.protobuf import text_format

MASTER = "Swish" in list(caffe.layer_type_list())
# Those that decide the updates or can be refused. The others name nets, tests and snapshots.
SOLVER_FIELDS = {
    *("type", "solver_type", "base_lr", "lr_policy", "gamma", "power", "stepsize", "stepvalue", "max_iter"),
    *("momentum", "momentum2", "rms_decay", "delta", "weight_decay", "regularization_type", "clip_gradients"),
    *("iter_size", "average_loss"),
}


def send(pipe: BinaryIO, header: dict[str, Any], arrays: list[Any]) -> None:
    pipe.write(json.dumps(header).encode() + b"\n")
    for array in arrays:
        pipe.write(np.ascontiguousarray(array, "<f4").data)
    pipe.flush()


def receive(pipe: BinaryIO, shapes: list[list[int]]) -> list[Any]:
    return [np.frombuffer(pipe.read(4 * int(np.prod(shape))), "<f4").reshape(shape) for shape in shapes]


def shape_text(shape: list[int]) -> str:
    return "shape { " + " ".join(f"dim: {size}" for size in shape) + " }"


def make_net(request: dict[str, Any], scratch: str, learn: bool) -> Any:
    """A net of one source per bottom and then the layer, as the call gives it unless `learn` is set."""
    wanted = request["gradient_bottoms"]
    layer = request["layer"].replace("engine: CUDNN", "engine: CAFFE")  # The authority is Caffe's own CPU code.
    # force_backward aborts the layers that have index bottoms. Parameter sources and loss weights ask
    # for the same gradients, but need a top to put the weight on.
    force = learn and all(wanted)
    lines = ["force_backward: true"] if force else []
    for i, shape in enumerate(request["bottoms"]):
        kind = "Parameter" if learn and not force and wanted[i] else "Input"
        param = f"{kind.lower()}_param {{ {shape_text(shape)} }}"
        lines.append(f'layer {{ name: "b{i}" type: "{kind}" top: "b{i}" {param} }}')
    wiring = [f'bottom: "b{i}"' for i in range(len(wanted))]
    wiring += [f'top: "t{i}"' for i in range(request["top_count"])]
    if learn and not force:
        layer = re.sub(r"(?ms)^(loss_weight: .*?|propagate_down: .*?|param \{.*?^\})$", "", layer)
        wiring += ["loss_weight: 1"] * len(request["top_diffs"])
    lines.append(f"layer {{ name: 'layer' {' '.join(wiring)}\n{layer} }}")
    with open(scratch, "w", encoding="utf-8") as file:
        file.write("\n".join(lines))
    return caffe.Net(scratch, getattr(caffe, request["phase"]))


def load_blobs(net: Any, own: list[Any], blobs: list[Any], scratch: str) -> None:
    if [tuple(blob.shape) for blob in own] != [blob.shape for blob in blobs]:
        # Let Caffe judge them, as it does when it loads a caffemodel.
        model = caffe.proto.caffe_pb2.NetParameter()
        layer = model.layer.add(name="layer")
        for blob in blobs:
            layer.blobs.add(data=blob.ravel().tolist()).shape.dim.extend(blob.shape)
        with open(scratch, "wb") as file:
            file.write(model.SerializeToString())
        net.copy_from(scratch)
    for blob, values in zip(own, blobs):
        blob.data[...] = values


def values_of(blob: Any, part: str) -> Any:
    return np.array(getattr(blob, part)) if blob.count else np.zeros(tuple(blob.shape), np.float32)


def answer(request: dict[str, Any], inputs: dict[str, list[Any]], scratch: str) -> dict[str, list[Any]]:
    learn = request["top_diffs"] is not None
    net = make_net(request, scratch, learn=False)
    if learn:  # The layer as given is accepted, so it may now be wired for gradients.
        net = make_net(request, scratch, learn=True)
    at = list(net._layer_names).index("layer")
    everything, own = list(net._blobs), list(net.layers[at].blobs)
    bottoms = [everything[i] for i in net._bottom_ids(at)]
    tops = [everything[i] for i in net._top_ids(at)]
    for blob, values in zip(bottoms, inputs["bottoms"]):
        if values.size:
            blob.data[...] = values
    load_blobs(net, own, inputs["blobs"], scratch)

    net._forward(at, at)
    outputs = {"tops": [values_of(top, "data") for top in tops]}
    outputs["blobs"] = [values_of(blob, "data") for blob in own]
    if learn:
        for top, diff in zip(tops, inputs["top_diffs"]):
            top.diff[...] = diff
        net._backward(at, at)
        wanted = request["gradient_bottoms"]
        outputs["bottom_diffs"] = [values_of(b, "diff") if wanted[i] else None for i, b in enumerate(bottoms)]
        outputs["blob_diffs"] = [values_of(blob, "diff") for blob in own]
    return outputs


def fields_text(fields: dict[str, Any]) -> str:
    """A message without messages inside as prototxt."""
    lines = []
    for name, values in fields.items():
        for value in values if isinstance(values, list) else [values]:
            is_text = name in ("type", "lr_policy", "regularization_type")
            lines.append(f"{name}: {json.dumps(value) if is_text else value}")
    return " ".join(lines)


def train(request: dict[str, Any], inputs: dict[str, list[Any]], scratch: str) -> dict[str, list[Any]]:
    """Run a solver on a net of one Parameter for each blob, whose diffs are set just before each update."""
    fields, runs = request["fields"], inputs["bottoms"]
    settings = {name: value for name, value in fields.get("solver_param", {}).items() if name in SOLVER_FIELDS}
    lines = [fields_text(settings), "solver_mode: CPU", "net_param {"]
    specs = fields.get("param", [])
    for i, run in enumerate(runs):
        # Surplus entries go to the last layer, for Caffe to refuse.
        own = specs[i : i + 1] if i + 1 < len(runs) else specs[i:]
        multipliers = [{name: value for name, value in spec.items() if name.endswith("_mult")} for spec in own]
        params = " ".join(f"param {{ {fields_text(each)} }}" for each in multipliers)
        shape = f"parameter_param {{ {shape_text(run.shape[1:])} }}"
        lines.append(f'layer {{ name: "b{i}" type: "Parameter" top: "t{i}" {params} {shape} }}')
    with open(scratch, "w", encoding="utf-8") as file:
        file.write("\n".join([*lines, "}"]))
    solver = caffe.get_solver(scratch)
    blobs = [layer.blobs[0] for layer in solver.net.layers]
    for blob, values in zip(blobs, inputs["blobs"]):
        blob.data[...] = values

    def set_diffs() -> None:
        for blob, run in zip(blobs, runs):
            blob.diff[...] = run[solver.iter]

    solver.add_callback(lambda: None, set_diffs)
    after = []
    for _ in runs[0]:
        solver.step(1)
        after.append([values_of(blob, "data") for blob in blobs])
    return {"tops": [np.stack(values) for values in zip(*after)]}


def fill(request: dict[str, Any], inputs: dict[str, list[Any]], scratch: str) -> dict[str, list[Any]]:
    """DummyData fills its top with a filler."""
    filler = fields_text(request["fields"].get("filler_param", {}))
    param = f"dummy_data_param {{ data_filler {{ {filler} }} {shape_text(request['bottoms'][0])} }}"
    with open(scratch, "w", encoding="utf-8") as file:
        file.write(f'layer {{ name: "layer" type: "DummyData" top: "t" {param} }}')
    net = caffe.Net(scratch, caffe.TRAIN)
    net.forward()
    return {"tops": [values_of(net.blobs["t"], "data")]}


EXTRAS = {"Solver": train, "Filler": fill}


def knows(layer: str) -> bool:
    """Whether this build has a layer's type and all of its fields."""
    try:
        message = text_format.Parse(layer, caffe.proto.caffe_pb2.LayerParameter())
    except text_format.ParseError:
        return False
    return message.type in list(caffe.layer_type_list()) and message.type != "Python"


def serve(pipe: BinaryIO, scratch: str) -> None:
    for line in iter(sys.stdin.buffer.readline, b""):
        request = json.loads(line)
        inputs = {key: receive(sys.stdin.buffer, request[key] or []) for key in ("bottoms", "blobs", "top_diffs")}
        if (request["revision"] == "master") != MASTER:
            send(pipe, {"unsupported": f"this Caffe is not the revision {request['revision']}"}, [])
            continue
        if request["fork"] and not knows(request["layer"]):
            send(pipe, {"unsupported": f"this Caffe is not the fork {request['fork']}"}, [])
            continue
        outputs = EXTRAS.get(request["fields"].get("type"), answer)(request, inputs, scratch)
        keys: list[str] = [key for key in ("tops", "blobs", "bottom_diffs", "blob_diffs") if key in outputs]
        header = {key: [None if x is None else x.shape for x in outputs[key]] for key in keys}
        send(pipe, header, [x for key in keys for x in outputs[key] if x is not None])


def build() -> str:
    packages = glob.glob(os.path.join(sys.prefix, "conda-meta", "caffe-*.json"))
    packaged = packages and caffe.__file__.startswith(os.path.join(sys.prefix, ""))
    return os.path.basename(packages[0])[len("caffe-") : -len(".json")] if packaged else "own build"


def main() -> None:
    pipe = os.fdopen(os.dup(1), "wb")
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    caffe.set_mode_cpu()
    version = "master" if MASTER else caffe.__version__  # Master still calls itself 1.0.0.
    send(pipe, {"protocol": 1, "extras": list(EXTRAS), "versions": {"caffe": version, "build": build()}}, [])
    # Files without a name, so that nothing is left behind when this process is killed.
    with tempfile.TemporaryFile() as log, tempfile.TemporaryFile() as scratch:
        while True:
            log.seek(0)
            log.truncate()
            child = os.fork()
            if child == 0:
                os.dup2(log.fileno(), 1)
                os.dup2(log.fileno(), 2)
                serve(pipe, f"/dev/fd/{scratch.fileno()}")
                os._exit(0)
            status = os.waitpid(child, 0)[1]
            if status == 0:
                return
            log.seek(0)
            text = log.read().decode(errors="replace")
            check = re.search(r"(?m)^F\d{4} \S+ +\d+ (.*)$", text)
            if check:
                send(pipe, {"error": check.group(1)}, [])
            else:
                cause = signal.Signals(os.WTERMSIG(status)).name if os.WIFSIGNALED(status) else text[-500:]
                send(pipe, {"crash": f"Caffe died without a failed check: {cause}"}, [])


if __name__ == "__main__":
    main()
