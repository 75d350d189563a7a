"""Reads a solver's prototxt, and the training net that it names."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from conformance.errors import InputError, Rejected, Undefined
from conformance.layers.fork import Fork, load_forks
from conformance.layers.solver_settings import SolverSettings, read_settings
from conformance.model.read.load import Choices, build_model
from conformance.model.read.model import Model
from conformance.model.read.prototxt import blocks_named, parse_net, places_of, read_text
from conformance.model.read.weights import Supplied
from conformance.model.read.written import WrittenNet
from conformance.schema import Message, SolverParameter, enum_name
from conformance.schema.convert import FieldError, parse_prototxt

_NET_FIELDS = ("net", "train_net", "net_param", "train_net_param")
# Forks' fields that concern only the test nets.
_FOR_TESTING = re.compile(r"(?<!\S)(?:eval_type|ap_version|show_per_class_result)[ \t]*+:[ \t]*+[\w\"']++")


@dataclass(frozen=True)
class SolverFile:
    path: Path
    param: Message  # With an inline net left empty.
    inline_net: str  # Its text, on the lines that it has in the file.

    def settings(self, decay_mults: Iterable[float] = (), revision: str = "1.0") -> SolverSettings:
        try:
            return read_settings(self.param, decay_mults, revision)
        except (Rejected, Undefined) as error:
            raise InputError(f"{self.path}: {error}") from None

    def model(
        self,
        weights: str | Path | None = None,
        net: str | Path | None = None,
        revision: str | None = None,
        forks: Sequence[str | Path] | str | Path = (),
        blobs: Supplied | None = None,
    ) -> Model:
        """The training net, in the state that the net and `train_state` give. `net` replaces the one that is named."""
        path, text = (Path(net), read_text(Path(net))) if net else self._net_source()
        loaded_forks = load_forks(forks)

        def read(forks: Sequence[Fork]) -> WrittenNet:
            return parse_net(text, path, forks)

        state = read(loaded_forks).outer.state
        state.MergeFrom(self.param.train_state)
        phase = enum_name(state, "phase") if state.HasField("phase") else "TRAIN"
        choices = Choices((), phase, tuple(state.stage), state.level, revision, loaded_forks)
        return build_model(path, read, choices, Path(weights) if weights else self._own_weights(), blobs or {})

    def _net_source(self) -> tuple[Path, str]:
        named = [field for field in _NET_FIELDS if self.param.HasField(field)]
        if not named:
            raise InputError(f"{self.path}: it names no net; add one of {', '.join(_NET_FIELDS)}, or give net=")
        if len(named) > 1:
            raise InputError(f"{self.path}: it names its net twice, by {' and '.join(named)}, which Caffe refuses")
        if named[0].endswith("_param"):
            return self.path, self.inline_net
        path = self._find(getattr(self.param, named[0]), "net")
        return path, read_text(path)

    def _own_weights(self) -> Path | None:
        names = [name.strip() for entry in self.param.weights for name in entry.split(",")]
        if len(names) > 1:
            raise InputError(f"{self.path}: it names {len(names)} files of weights; merge them, and give that file")
        return self._find(names[0], "weights") if names else None

    def _find(self, name: str, keyword: str) -> Path:
        places = places_of(name, self.path)
        for place in places:
            if place.is_file():
                return place
        tried = ", ".join(map(str, places))
        raise InputError(f"{self.path}: its {keyword} {name!r} is missing (tried {tried}); give the path as {keyword}=")


def read_solver(path: str | Path) -> SolverFile:
    """Inline nets are cut out first, since their layers may be a fork's."""
    path = Path(path)
    text, inline_net = read_text(path), ""
    if any(next(blocks_named(name, text, path), None) for name in ("layer", "layers")):
        raise InputError(f"{path}: this is a net's prototxt; give the solver's")
    for field in ("net_param", "train_net_param", "test_net_param"):
        for start, end in reversed(list(blocks_named(field, text, path))):
            if field != "test_net_param":
                inline_net = "\n" * text.count("\n", 0, start) + text[start:end]
            text = text[:start] + "\n" * text.count("\n", start, end) + text[end:]
    try:
        param = parse_prototxt(_FOR_TESTING.sub("", text), SolverParameter())
    except FieldError as error:
        advice = ""
        if "has no field" in str(error):
            advice = "\nOnly BVLC's solvers are known, and a fork's field may change the updates. If not, remove it."
        raise InputError(f"{path}:{error.line}: {error}{advice}") from None
    solver = SolverFile(path, param, inline_net)
    solver.settings()
    return solver
