"""Checks a Python callable, such as a hand-ported `nn.Module`, against a model."""

import sys
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from conformance.backends.registry import load_entry_point
from conformance.errors import CannotRun, InputError, describe
from conformance.layers.tolerance import PRECISIONS
from conformance.model.locate.trace import Trace
from conformance.model.read.model import Model
from conformance.model.train.fault import TrainingFault
from conformance.model.train.gradients import check_gradients
from conformance.model.verify.feeds import first_feed
from conformance.model.verify.inputs import Inputs
from conformance.model.verify.port import ModelPort, choose_port
from conformance.model.verify.sizes import other_sizes
from conformance.model.verify.transforms import caffes_transforms, set_up_each, ways_to_feed
from conformance.model.verify.verdict import verify_port
from conformance.results import BackendInfo, Run
from conformance.schema.blobs import Array


def verify_callable(
    port: Callable[..., Any], model: Model, given: Inputs, *, fixed_size: bool, backward: bool
) -> tuple[Run, Exception | None]:
    """The run, and what the port raised at the declared size, if it did.

    With `backward`, a port whose forward pass is right has its gradients checked too.
    """
    info = BackendInfo(getattr(port, "__name__", type(port).__name__), device="cpu")
    errors: list[Exception] = []

    def trace(feeds: Mapping[str, Array], is_declared: bool, channels_last: bool = False) -> Trace:
        if channels_last:
            feeds = {name: np.moveaxis(x, 1, -1).copy() if x.ndim == 4 else x for name, x in feeds.items()}
        found, error = _trace(port, feeds, training=model.phase == "TRAIN")
        if error and not is_declared:
            raise CannotRun(describe(error)) from error
        errors[:] = [error] if error else []
        return found

    def set_up(way: Inputs) -> ModelPort:
        net = model.net(way.net_shapes())
        others = () if fixed_size else other_sizes(model, net, way.may_vary)
        return ModelPort(info, net, way, trace, others, transforms=caffes_transforms(model, way))

    ports = set_up_each(ways_to_feed(model, given, {}), set_up)
    feeds = first_feed(ports[-1].net, ports[-1].inputs)
    if trace(feeds, True).failure and not trace(feeds, True, channels_last=True).failure:
        last, note = partial(trace, channels_last=True), "The port takes its images with the channels last."
        ports = [replace(each, trace=last, channels_last=True, notes=[note]) for each in ports]
    chosen = choose_port(ports)
    run = verify_port(chosen)
    if backward and not run.exit_status:
        run = _with_gradients(run, port, model, chosen)
    return run, next(iter(errors), None)


def _with_gradients(run: Run, module: Any, model: Model, port: ModelPort) -> Run:
    if port.inputs.conventions or port.channels_last:
        raise InputError("backward=True needs a module that takes the net's own inputs, without conventions")
    try:
        note = check_gradients(module, model, port.net, port.make_feeds(port.net, port.inputs))
    except TrainingFault as fault:
        return replace(run, results=(*run.results, fault.result(port.info.name)), notes=(*run.notes, str(fault)))
    return replace(run, notes=(*run.notes, note))


def _trace(port: Callable[..., Any], feeds: Mapping[str, Array], training: bool) -> tuple[Trace, Exception | None]:
    """What the port computes, and the exception that ended it early, if one did."""
    tensors = {f"input {name}": values for name, values in feeds.items()}
    arguments = [values.copy() for values in feeds.values()]
    recording = (
        load_entry_point("conformance.frameworks", "torch").OperatorRecorder(tensors)
        if "torch" in sys.modules
        else None
    )
    error = None
    try:
        returned = recording.call(port, arguments, training) if recording else port(*arguments)
    except Exception as raised:
        returned, error = {}, raised
    if not isinstance(returned, Mapping):
        several = returned if isinstance(returned, list | tuple) else [returned]
        returned = {f"output {index}": values for index, values in enumerate(several)}
    tensors |= {str(name): _as_array(values) for name, values in returned.items()}
    order = {name: index for index, name in enumerate(tensors)}
    trace = Trace(tensors, [str(name) for name in returned], lambda later, earlier: order[later] > order[earlier])
    formats = {str(getattr(values, "dtype", "")) for values in returned.values()}
    if recording:
        trace.places, trace.constants_of = recording.places, recording.constants_of
        formats |= recording.formats
    trace.precision = next((PRECISIONS[name] for name in ("bfloat16", "float16") if name in formats), trace.precision)
    if error:
        place = f" in {recording.place}" if recording and recording.place else ""
        trace.failure = f"the port raised{place}: {describe(error)}"
    return trace, error


def _as_array(values: Any) -> Array:
    return np.asarray(values.detach().cpu().float() if hasattr(values, "detach") else values, np.float32, order="C")
