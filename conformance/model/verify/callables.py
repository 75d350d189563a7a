"""Checks a Python callable, such as a hand-ported `nn.Module`, against a model."""

import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from conformance.backends.registry import load_entry_point
from conformance.errors import CannotRun, InputError, describe
from conformance.layers.tolerance import PRECISIONS
from conformance.model.locate.trace import Trace
from conformance.model.read.load import load_model
from conformance.model.train.gradients import assert_gradients_match
from conformance.model.verify.feeds import first_feed
from conformance.model.verify.inputs import Inputs, read_inputs
from conformance.model.verify.port import ModelPort, choose_port, verify_port
from conformance.model.verify.sizes import other_sizes
from conformance.model.verify.transforms import caffes_transforms, set_up_each, ways_to_feed
from conformance.results import BAD, BackendInfo, Run
from conformance.schema.blobs import Array


def assert_matches(
    port: Callable[..., Any],
    prototxt: str | Path,
    weights: str | Path | None = None,
    *,
    shapes: Mapping[str, Sequence[int]] | None = None,
    inputs: Mapping[str, Any] | None = None,
    conventions: Sequence[str] | str = (),
    fixed_size: bool = False,
    backward: bool = False,
    **options: Any,
) -> Run:
    """Raise `AssertionError`, naming each guilty layer and its cause, unless `port` computes what the model does.

    It is called with the net's inputs in order: tensors for an `nn.Module`, and arrays otherwise. A module runs in
    eval mode, or in training mode under `phase="TRAIN"`. It returns the output, a sequence of them, or a mapping by
    blob name. Every tensor that Torch computes on the way is compared too, and so is any further array that the
    port returns. Unless `fixed_size` is set, other sizes of each axis are tried as well; a port that raises there is
    taken to be of a fixed size. `inputs` holds arrays or the paths of images, `conventions` the values of
    `--convention`, and `options` those of `load_model`, such as `outputs=["fc8"]`. With `backward`, a module's
    gradients are checked too.
    """
    __tracebackhide__ = True
    model = load_model(prototxt, weights, **options)
    if model.weights.path is None:
        raise InputError("a port cannot know seeded weights; give the caffemodel")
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

    given = read_inputs(model, shapes or {}, list((inputs or {}).items()), conventions)
    ports = set_up_each(ways_to_feed(model, given, {}), set_up)
    feeds = first_feed(ports[-1].net, ports[-1].inputs)
    if trace(feeds, True).failure and not trace(feeds, True, channels_last=True).failure:
        last, note = partial(trace, channels_last=True), "The port takes its images with the channels last."
        ports = [replace(each, trace=last, channels_last=True, notes=[note]) for each in ports]
    chosen = choose_port(ports)
    run = verify_port(chosen)
    if run.exit_status:
        gaps = [f"Not checked: {gap}." for gap in run.backends[0].gaps]
        failures = [f"{result.case}: {result.message}" for result in run.results if result.status in BAD]
        guilty = [note for note in run.notes if note.startswith(("First guilty", "Also wrong"))]
        notes = [*guilty, *(note for note in run.notes if note not in guilty)]
        headline = f"{info.name} is not {'shown to be ' if gaps else ''}the model {model.name}."
        raise AssertionError("\n".join([headline, *gaps, *notes, *failures])) from next(iter(errors), None)
    if backward:
        if chosen.inputs.conventions or chosen.channels_last:
            raise InputError("backward=True needs a module that takes the net's own inputs, without conventions")
        note = assert_gradients_match(port, model, chosen.net, chosen.make_feeds(chosen.net, chosen.inputs))
        return replace(run, notes=(*run.notes, note))
    return run


def _trace(port: Callable[..., Any], feeds: Mapping[str, Array], training: bool) -> tuple[Trace, Exception | None]:
    """What the port computes, and the exception that ended it early, if one did."""
    tensors = {f"input {name}": values for name, values in feeds.items()}
    arguments = [values.copy() for values in feeds.values()]
    recording = (
        load_entry_point("conformance.frameworks", "torch").Recording(tensors) if "torch" in sys.modules else None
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
