"""Checks a Python callable, such as a hand-ported `nn.Module`, against a model."""

import sys
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from conformance.backends.registry import load_entry_point
from conformance.errors import CannotRun, InputError, describe
from conformance.model.locate.trace import Trace
from conformance.model.read.load import load_model
from conformance.model.verify.feeds import as_input, input_shapes
from conformance.model.verify.port import ModelPort, verify_port
from conformance.model.verify.sizes import other_sizes
from conformance.results import BAD, BackendInfo, Run
from conformance.schema.blobs import Array


def assert_matches(
    port: Callable[..., Any],
    prototxt: str | Path,
    weights: str | Path | None = None,
    *,
    shapes: Mapping[str, Sequence[int]] | None = None,
    inputs: Mapping[str, Any] | None = None,
    fixed_size: bool = False,
    **options: Any,
) -> Run:
    """Raise `AssertionError`, naming the first guilty layer, unless `port` computes what the model does.

    It is called with the net's inputs in order: tensors for an `nn.Module`, and arrays otherwise. A module runs in
    eval mode, or in training mode under `phase="TRAIN"`. It returns the output, a sequence of them, or a mapping by
    blob name. Every tensor that Torch computes on the way is compared too, and so is any further array that the
    port returns. Unless `fixed_size` is set, other sizes of each axis are tried as well; a port that raises there is
    taken to be of a fixed size. `options` are those of `load_model`, such as `outputs=["fc8"]`.
    """
    __tracebackhide__ = True
    given = {name: [as_input(values, f"inputs[{name!r}]")] for name, values in (inputs or {}).items()}
    model = load_model(prototxt, weights, **options)
    if model.weights.path is None:
        raise InputError("a port cannot know seeded weights; give the caffemodel")
    net = model.net(input_shapes(model, shapes or {}, given))

    def trace(feeds: Mapping[str, Array], is_declared: bool) -> Trace:
        try:
            return _trace(port, feeds, training=model.phase == "TRAIN")
        except Exception as error:
            if is_declared:
                raise
            raise CannotRun(describe(error)) from error

    info = BackendInfo(getattr(port, "__name__", type(port).__name__), device="cpu")
    run = verify_port(ModelPort(info, trace), net, given, () if fixed_size else other_sizes(model, net))
    if run.exit_status:
        failures = [str(result.message) for result in run.results if result.status in BAD]
        raise AssertionError("\n".join([f"{info.name} is not the model {net.name}.", *reversed(run.notes), *failures]))
    return run


def _trace(port: Callable[..., Any], feeds: Mapping[str, Array], training: bool) -> Trace:
    tensors = {f"input {name}": values for name, values in feeds.items()}
    arguments = [values.copy() for values in feeds.values()]
    if "torch" in sys.modules:
        returned = load_entry_point("conformance.frameworks", "torch").call_recording(
            port, arguments, tensors, training
        )
    else:
        returned = port(*arguments)
    if not isinstance(returned, Mapping):
        several = returned if isinstance(returned, list | tuple) else [returned]
        returned = {f"output {index}": values for index, values in enumerate(several)}
    tensors |= {str(name): _as_array(values) for name, values in returned.items()}
    order = {name: index for index, name in enumerate(tensors)}
    return Trace(tensors, [str(name) for name in returned], lambda later, earlier: order[later] > order[earlier])


def _as_array(values: Any) -> Array:
    return np.asarray(values.detach().cpu().float() if hasattr(values, "detach") else values, np.float32, order="C")
