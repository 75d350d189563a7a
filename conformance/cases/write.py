"""Writes cases as YAML that a person can read and `conformance run` reproduces."""

import io
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import yaml

from conformance.cases.case import Case
from conformance.cases.tensors import Recipe
from conformance.files import check_output, write_atomically
from conformance.layers.fork import is_file
from conformance.schema.convert import to_mapping

INLINE = 512  # A tensor with more values goes into a .npy file beside the YAML.


class _Inline:
    """Marks a value that is to be written in brackets, not as a block with one item a line."""

    def __init__(self, value: Any) -> None:
        self.value = value


class _Dumper(yaml.SafeDumper):
    """Writes `_Inline` values in flow style."""

    def inline(self, data: _Inline) -> yaml.Node:
        node = self.represent_data(data.value)
        if isinstance(node, yaml.CollectionNode):
            node.flow_style = True
        return node

    def ignore_aliases(self, data: Any) -> bool:
        return True


_Dumper.add_representer(_Inline, _Dumper.inline)


def write_cases(path: Path, cases: Sequence[Case], inputs: Sequence[Path] = ()) -> None:
    """Write a case file and the .npy files that it names, unless one of them would replace one of `inputs`."""
    files = case_file_contents(path, cases)
    for file in files:
        check_output(file, inputs)
    for file, content in files.items():
        write_atomically(file, content)


def case_file_contents(path: Path, cases: Sequence[Case]) -> dict[Path, bytes]:
    """The files that hold some cases. Every value is written out, so that it survives a change of a case's name."""
    files: dict[Path, bytes] = {}
    entries = [_entry(case, path, number, files) for number, case in enumerate(cases)]
    text = yaml.dump({"cases": entries}, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=120)
    return files | {path: text.encode(errors="backslashreplace")}


def _entry(case: Case, path: Path, number: int, files: dict[Path, bytes]) -> dict[str, Any]:
    """The mapping of one case. Its large tensors are added to `files`."""

    def tensor(recipe: Recipe | None, role: str, index: int) -> _Inline:
        if recipe is None:
            return _Inline(None)
        values = recipe.make(f"{case.id}/{role}/{index}")
        if values.size > INLINE:
            name = f"{path.stem}.{number}.{role.replace('/', '.')}{index}.npy"
            packed = io.BytesIO()
            np.save(packed, values)
            files[path.with_name(name)] = packed.getvalue()
            return _Inline({"file": name})
        if not values.size:
            return _Inline({"shape": list(values.shape), "fill": 0})
        shortest = np.array([_number(value) for value in values.flat], object).reshape(values.shape)
        return _Inline(shortest.tolist())

    def tensors(recipes: Sequence[Recipe | None] | None, role: str) -> list[_Inline] | None:
        return None if recipes is None else [tensor(recipe, role, i) for i, recipe in enumerate(recipes)]

    expect = {output: tensors(recipes, f"expect/{output}") for output, recipes in case.expect.items()}
    entry = {
        "name": case.id,
        "why": case.why or None,
        "rules": _Inline(list(case.rules)) if case.rules else None,
        "revision": case.revision,
        "fork": case.fork if case.fork and not is_file(case.fork) else None,
        "phase": case.phase if case.phase != "TEST" else None,
        "layer": _Inline(to_mapping(case.message())),
        "tops": case.top_count if case.top_count != 1 else None,
        "bottoms": None if case.type == "Filler" else tensors(case.bottoms, "bottoms"),
        "blobs": tensors(case.blobs or None, "blobs"),
        "top_diffs": tensors(case.top_diffs, "top_diffs"),
        "after": tensors(case.after, "after"),
        "tolerance": _Inline(vars(case.tolerance)) if case.tolerance else None,
        "expect": "rejected" if case.expects_rejection else expect or None,
    }
    if not case.kind.is_layer:
        entry = _in_own_words(case, entry)
    return {key: value for key, value in entry.items() if value is not None}


def _in_own_words(case: Case, entry: dict[str, Any]) -> dict[str, Any]:
    """The mapping of a solver's or a filler's case under its own keys."""
    fields = to_mapping(case.message())
    own: dict[str, Any] = {
        "filler": _Inline(fields.get("filler_param", {})),
        "shape": _Inline([*case.bottoms[0].shape]),
    }
    if case.type == "Solver":
        specs = _Inline(fields["param"]) if "param" in fields else None
        own = {"solver": _Inline(fields.get("solver_param", {})), "param": specs, "diffs": entry["bottoms"]}
    return {key: value for key, value in entry.items() if key not in ("layer", "bottoms", "tops", "phase")} | own


def _number(value: np.float32) -> float | int:
    """The shortest number that reads back as the same float32."""
    text = str(value)
    return int(float(text)) if text.endswith(".0") and text != "-0.0" else float(text)
