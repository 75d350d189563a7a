"""Layers that a user writes as plain functions. docs/forks.md has an example."""

import inspect
import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from types import SimpleNamespace
from typing import Any, ClassVar

import numpy as np
import yaml

from conformance.errors import InputError, Rejected, Undefined, describe
from conformance.layers.custom_fields import FILLERS, schema_lines
from conformance.layers.definition import MANY, Call, Definition, Kind, Outputs
from conformance.layers.fork import Fork
from conformance.layers.tolerance import Rounding, largest
from conformance.schema.blobs import Array
from conformance.schema.convert import to_mapping

Function = Callable[..., Any]


def _as_list(values: Any) -> list[Any]:
    return list(values) if isinstance(values, list | tuple) else [values]


def _is_float(keyword: inspect.Parameter) -> bool:
    return keyword.annotation is float or isinstance(keyword.default, float)


@dataclass
class CustomLayer:
    """A forward function, which can still be called, and the further functions that its methods register."""

    forward: Function
    type: str
    param: str
    blob_shapes: Function | None
    top_shapes: Function | None
    labels: tuple[int, ...]
    rows_follow_values: bool
    functions: dict[str, Function] = field(default_factory=dict)

    def __call__(self, *arrays: Any, **parameters: Any) -> Any:
        return self.forward(*arrays, **parameters)

    def gradient(self, function: Function) -> Function:
        """`function(*bottoms, *blobs, *top_diffs)` returns a diff for each bottom but the labels, and each blob."""
        self.functions["gradient"] = function
        return function

    def onnx(self, function: Function) -> Function:
        """`function(g, *bottoms, *blobs)` adds operators to a `conformance_onnx.graph.Graph`, and returns the tops."""
        self.functions["onnx"] = function
        return function

    def torch(self, function: Function) -> Function:
        """`function(*bottoms, *blobs)` is the forward function on Torch tensors."""
        self.functions["torch"] = function
        return function

    def keywords(self) -> dict[str, inspect.Parameter]:
        """The layer's parameters, which are the forward function's keyword-only arguments."""
        parameters = inspect.signature(self.forward, eval_str=True).parameters
        return {name: each for name, each in parameters.items() if each.kind is each.KEYWORD_ONLY}

    def fields(self, position: int) -> list[str]:
        """What it adds to the schema as the layer at this position in its file. A Python layer adds nothing."""
        return [] if "." in self.type else list(schema_lines(self.param, self.keywords(), position))


class CustomDefinition(Definition):
    """What the harness knows of such a layer. The shapes of its tops come from running it on ones."""

    custom: ClassVar[CustomLayer]
    bottom_range = (1, MANY)
    top_range = (1, MANY)
    runs_in_place = True
    backward_runs_in_place = True

    def set_up(self) -> None:
        custom = self.custom
        self.parameters = self._parameters()
        self.has_backward = "gradient" in custom.functions
        self.label_bottoms, self.tops_follow_values = custom.labels, custom.rows_follow_values
        try:
            if custom.blob_shapes:
                self.blob_shapes = [tuple(shape) for shape in custom.blob_shapes(*self.shapes, **self.parameters)]
            if custom.top_shapes:
                self.top_shapes = [tuple(shape) for shape in custom.top_shapes(*self.shapes, **self.parameters)]
            else:
                inputs = [np.ones(shape, np.float32) for shape in self.shapes + self.blob_shapes]
                with np.errstate(all="ignore"):
                    self.top_shapes = [np.shape(top) for top in _as_list(custom(*inputs, **self.parameters))]
        except Rejected:
            raise
        except Exception as error:  # It must not count as Caffe's refusal, which a port would pass by raising.
            raise Undefined(f"{self._place()} raised {describe(error)} for the shapes {self.shapes}") from error
        if len(self.top_shapes) != self.top_count:
            raise Undefined(f"{self._place()} gives {len(self.top_shapes)} tops, and the layer has {self.top_count}")

    def _place(self) -> str:
        assert self.fork
        return f"the function for {self.custom.type} in {Path(self.fork.name).name}"

    def _parameters(self) -> dict[str, Any]:
        """The keyword arguments that the layer sets. The function's own defaults hold for the others."""
        keywords = self.custom.keywords()
        if not self.python_module:
            given = to_mapping(getattr(self.layer, self.custom.param))
        elif "param_str" in keywords:
            given = {"param_str": self.layer.python_param.param_str}
        else:
            given = self._read_param_str(keywords)
        ignored = [name for name in given if name not in keywords and name not in (*FILLERS, "engine")]
        if ignored:
            raise Undefined(f"it sets {ignored[0]}, for which {self._place()} has no keyword")
        return {name: value for name, value in given.items() if name in keywords}

    def _read_param_str(self, keywords: Mapping[str, inspect.Parameter]) -> dict[str, Any]:
        """A Python layer's parameters, which by custom are a YAML mapping."""
        try:
            given = yaml.safe_load(self.layer.python_param.param_str) or {}
        except (yaml.YAMLError, RecursionError):
            given = None
        if not isinstance(given, dict):
            raise Undefined(f"its param_str is no YAML mapping, so {self._place()} needs the keyword param_str")
        for name, value in given.items():  # To YAML 1.1, a number such as 1e-3 is a word.
            if isinstance(value, str) and name in keywords and _is_float(keywords[name]):
                with suppress(ValueError):
                    given[name] = float(value)
        return given

    def rounding(self, call: Call, answer: Outputs, output: str, index: int) -> Rounding:
        """Nothing is known of its arithmetic, so each value may be off by a few roundings of the largest."""
        return Rounding(64, largest(getattr(answer, output)[index]), 64)

    def top_shapes_for(self, call: Call) -> list[Any]:
        if not self.tops_follow_values:
            return self.top_shapes
        tops, _ = self.run(*call.bottoms, *call.blobs)
        return [top.shape for top in tops]

    def run(self, *inputs: Array) -> tuple[list[Array], Function | None]:
        """The user's functions in the form of a golden."""

        def backward(*diffs: Array) -> list[Array]:
            wanted = [self.shapes[i] for i in self.gradient_bottoms] + self.blob_shapes
            return self._checked(self.custom.functions["gradient"], [*inputs, *diffs], wanted)

        tops = self._checked(self.custom.forward, inputs, None if self.tops_follow_values else self.top_shapes)
        return tops, backward if self.has_backward else None

    def results_of(self, function: Function, *arguments: Any) -> list[Any]:
        """What one of the user's functions returns. Its faults are bad input."""
        try:
            returned = function(*arguments, **self.parameters)
        except Exception as error:
            raise InputError(f"{self._place()}: {function.__name__} raised {describe(error)}") from error
        if returned is None:
            raise InputError(f"{self._place()}: {function.__name__} returns nothing")
        return _as_list(returned)

    def _checked(self, function: Function, inputs: Sequence[Array], shapes: list[Any] | None) -> list[Array]:
        """Call a function on copies, which it may overwrite, and check the shapes of what it returns."""
        returned = self.results_of(function, *(values.copy() for values in inputs))
        try:
            results = [np.asarray(values, inputs[0].dtype) for values in returned]
        except (TypeError, ValueError) as error:
            raise InputError(f"{self._place()}: {function.__name__} must return arrays: {describe(error)}") from error
        found = [values.shape for values in results]
        if shapes is not None and found != shapes:
            hint = ""
            if function is self.custom.forward:
                hint = "; if its rows depend on the values, say rows_follow_values=True"
            raise InputError(f"{self._place()}: {function.__name__} returned the shapes {found}, not {shapes}{hint}")
        return results


class CustomLayers(Fork):
    """A user's own layers. `--fork FILE.py` takes a file that holds one of these, and so does an entry point."""

    def __init__(self) -> None:
        super().__init__()
        self._kinds: dict[str, type[CustomDefinition]] = {}

    def layer(
        self,
        layer_type: str,
        *,
        param: str | None = None,
        blob_shapes: Function | None = None,
        top_shapes: Function | None = None,
        labels: Sequence[int] = (),
        rows_follow_values: bool = False,
    ) -> Callable[[Function], CustomLayer]:
        """A decorator for `forward(*bottoms, *blobs, **parameters)` on NumPy arrays, which returns the top or a list.

        A Python layer's type is `module.Class`. `param` names the message with the parameters, and is by default the
        type in snake case and `_param`. `blob_shapes` and `top_shapes` take the bottoms' shapes and the parameters,
        and return a list of shapes. `labels` are the indices of the bottoms that get no gradient.
        """
        if not isinstance(layer_type, str):
            raise InputError('name the type of the layer, as in @layers.layer("HardSwish")')
        module, _, name = layer_type.rpartition(".")
        snake = re.sub(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", "_", name).lower()

        def register(forward: Function) -> CustomLayer:
            custom = CustomLayer(
                forward,
                layer_type,
                param or f"{snake}_param",
                blob_shapes,
                top_shapes,
                tuple(labels),
                rows_follow_values,
            )
            custom.fields(0)  # So that a parameter of no known type is reported at once.
            members = {"custom": custom, "fork": self, "python_module": module}
            self._kinds[layer_type] = type(name, (CustomDefinition,), members)
            self.layers = {**self.layers, layer_type: f"custom_{snake}"}
            return custom

        return register

    @property
    def folder(self) -> None:
        return None

    def fields(self) -> str:
        layers = enumerate(kind.custom for kind in self._kinds.values())
        return "\n".join(line for index, layer in layers for line in layer.fields(index))

    def definition_class(self, layer_type: str) -> Kind:
        return self._kinds[layer_type]

    def part(self, layer_type: str, name: str) -> Any:
        """The user's functions, in the form that each backend expects of a layer's module."""
        function = self._kinds[layer_type].custom.functions.get(name)
        if name == "golden":
            return CustomDefinition
        if function is None:
            return None
        if name == "onnx":
            return SimpleNamespace(build=lambda g, layer, *inputs: (layer.results_of(function, g, *inputs), None))
        return SimpleNamespace(run=lambda layer, *inputs: layer.results_of(function, *inputs))

    def describe(self) -> str:
        return f"as your functions in {Path(self.name).name} compute, which were not compared with any Caffe"
