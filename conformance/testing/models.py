"""`assert_matches`: checks a user's port of a whole model against Caffe's."""

import warnings
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from conformance.errors import InputError
from conformance.model.read.load import load_model
from conformance.model.verify.callables import verify_callable
from conformance.model.verify.detectors import UNSEEDED
from conformance.model.verify.inputs import read_inputs
from conformance.results import Run
from conformance.testing.reporting import report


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
    out: str | Path | None = None,
    **options: Any,
) -> Run:
    """Raise `AssertionError`, naming each guilty layer and its cause, unless `port` computes what the model does.

    It is called with the net's inputs in order: tensors for an `nn.Module`, and arrays otherwise. A module runs in
    eval mode, or in training mode under `phase="TRAIN"`. It returns the output, a sequence of them, or a mapping by
    blob name. Every tensor that Torch computes on the way is compared too, and so is any further array that the
    port returns. Unless `fixed_size` is set, other sizes of each axis are tried as well; a port that raises there is
    taken to be of a fixed size. `inputs` holds arrays or the paths of images, `conventions` the values of
    `--convention`, and `options` those of `load_model`, such as `outputs=["fc8"]`. With `backward`, a module's
    gradients are checked too. `out` is a folder for the report.
    """
    __tracebackhide__ = True
    model = load_model(prototxt, weights, **options)
    if model.weights.path is None:
        raise InputError("a port cannot know seeded weights; give the caffemodel")
    given = read_inputs(model, shapes or {}, list((inputs or {}).items()), conventions)
    run, raised = verify_callable(port, model, given, fixed_size=fixed_size, backward=backward)
    where = report(run, out)
    if run.exit_status:
        raise AssertionError("\n".join([*_explanation(run, model.name), *where])) from raised
    for words in run.networks[0].unchecked:
        if UNSEEDED in words:  # A passing test prints nothing, and this is more than a size that was left out.
            warnings.warn(f"Not checked: {words}.", stacklevel=2)
    return run


def _explanation(run: Run, model: str) -> list[str]:
    """The lines of the failure's message: the faults first, since pytest's summary shows only the start."""
    [port] = run.backends
    failures = [result for result in run.results if result.failure]
    faults = [failure.note for failure in failures if failure.note]
    if any(failure.check == "backward" for failure in failures):
        return [f"{port.name} does not have the gradients of the model {model}.", *faults]
    untold = [failure for failure in failures if not any(str(failure.message) in note for note in run.notes)]
    return [
        f"{port.name} is not {'shown to be ' if port.gaps else ''}the model {model}.",
        *(f"Not checked: {gap}." for gap in port.gaps),
        *faults,
        *(note for note in run.notes if note not in faults),
        *(f"{failure.case}: {failure.message}" for failure in untold),
    ]
