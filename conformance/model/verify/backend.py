"""Checks a backend on a model: each layer is a case, fed with the golden's own activations."""

import time
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path

from conformance.cases.case import Case, layer_fields
from conformance.cases.tensors import literal
from conformance.cases.write import write_cases
from conformance.check.diagnose.diagnoser import Diagnoser
from conformance.check.judge import Terms
from conformance.errors import InputError, plural, suggestion
from conformance.model.net import Net, Node, Top
from conformance.model.read.model import Model
from conformance.model.verify.feeds import each_usable, make_feeds, seeded_scores
from conformance.model.verify.findings import guilty_note
from conformance.model.verify.inputs import Inputs
from conformance.model.verify.sizes import other_sizes
from conformance.model.verify.transforms import omitting, with_raw_shapes
from conformance.model.verify.verdict import only_at_other_size
from conformance.results import BAD, Network, Result, Run, Step
from conformance.results.conclusion import conclude
from conformance.running.builder import RunBuilder
from conformance.running.pool import Pool
from conformance.running.runner import Progress
from conformance.schema.blobs import Array

_BATCH = 2  # Enough to show a port that mixes up the items of a batch.


def verify_backend(
    model: Model,
    backend: str,
    inputs: Inputs | None = None,
    *,
    backward: bool = False,
    skip: Sequence[str] = (),
    fixed_size: bool = False,
    timeout: float = 60.0,
    save: Path | None = None,
    files: Sequence[Path] = (),
    progress: Progress | None = None,
) -> Run:
    """`skip` lists layers to leave out, by name or type.

    The first guilty layer is written to `save` as a case file, but never over one of `files`.
    """
    began, inputs = time.monotonic(), omitting(model, with_raw_shapes(model, inputs or Inputs(), {}))
    net = model.net(inputs.shapes)
    notes, size_in_words = list(net.notes), inputs.size_in_words
    if not inputs.shapes and net.batch > _BATCH and (smaller := model.at_batch(net, _BATCH)):
        notes.append(f"The batch size is {_BATCH}, not {net.batch}; --shape sets it.")
        net = smaller
    with closing(Pool(backend, 1, timeout)) as pool:
        checker = _LayerChecker(pool, net, _positions_to_check(net, skip), backward, progress)
        notes += each_usable(make_feeds(net, inputs), partial(checker.check, net))[1]
        is_wrong_as_declared = checker.first_failure is not None
        for other in () if fixed_size or is_wrong_as_declared else other_sizes(model, net):
            each_usable(make_feeds(other, Inputs()), partial(checker.check, other), first_only=True)
            if checker.first_failure:
                notes.append(only_at_other_size(size_in_words(net), size_in_words(other)))
                break

    builder = checker.builder
    if first := checker.first_failure:
        if save:
            write_cases(save, [first], files)
            builder.cases[first.id] = replace(first, path=save)
        notes.append(f"Saved as {save}." if save else "--save FILE writes the first failing layer as a case.")
    run = builder.run()
    by_node: dict[Node, list[Result]] = defaultdict(list)
    for result in sorted(run.results, key=lambda result: checker.positions[result.case]):
        is_saved = bool(builder.cases[result.case].path)  # Only then can the case be run again by itself.
        by_node[net.nodes[checker.positions[result.case]]].append(result if is_saved else replace(result, rerun=None))
    for node, failure, note in _faults(by_node):
        by_node[node] = [replace(result, note=note) if result is failure else result for result in by_node[node]]
        notes.append(note)
    unchecked = checker.unchecked + ([f"the layers that --skip names: {', '.join(skip)}"] if skip else [])
    if not backward:
        unchecked.append("gradients, which --backward adds")
    steps = tuple(_step(node, by_node.get(node, [])) for node in net.nodes)
    run = replace(
        run,
        results=tuple(result for own in by_node.values() for result in own),
        backends=(replace(run.backends[0], profile=None, gaps=_gaps(by_node, backward)),),
        networks=(Network(net.name, checker.name, steps, tuple(checker.sizes), tuple(unchecked)),),
        notes=tuple(notes),
        seconds=round(time.monotonic() - began, 2),
    )
    return conclude(run)


class _LayerChecker:
    """Runs a net's layers on a backend for one input after another, and keeps the results."""

    def __init__(self, pool: Pool, net: Net, wanted: list[int], backward: bool, progress: Progress | None) -> None:
        self._pool, self._net, self._wanted, self._backward, self._progress = pool, net, wanted, backward, progress
        self.builder = RunBuilder([], net.revision, "strict", pool.timeout)
        self.name = self.builder.add_backend(pool.info, pool.spec)
        self._diagnoser = Diagnoser(pool, Terms(net.revision))
        self.positions: dict[str, int] = {}  # For each case, its layer's position in the net.
        self.first_failure: Case | None = None  # The one nearest to the input.
        self._enlivened: set[int] = set()
        self.sizes: list[str] = []
        self.unchecked: list[str] = []

    def check(self, net: Net, label: str, inputs: Mapping[str, Array]) -> None:
        """At another size than the declared one, a layer that raises is of a fixed size, and not wrong."""
        is_declared, size = net is self._net, Inputs().size_in_words(net)
        if not is_declared:
            label += "," + "+".join("x".join(map(str, top.shape)) for top in net.inputs)
        values, names, cases = net.activations(inputs), _unique_names(net.nodes), {}
        for position in self._wanted:
            node = net.nodes[position]
            own = [_case(net, node, f"{names[node]}[{label}]", values, self._backward)]
            # A detector may find nothing in the net's own scores, which would show nothing of how it selects.
            if node.definition.makes_choices and position not in self._enlivened:
                self._enlivened.add(position)
                for name, scores in seeded_scores(net, node, values):
                    own.append(_case(net, node, f"{names[node]}[{name}]", {**values, **scores}, self._backward))
            for case in own:
                cases[case.id], self.positions[case.id] = case, position
                self.builder.cases[case.id] = replace(case, bottoms=(), blobs=())  # So that its values can be freed.

        cannot_run, outcomes = [], []
        for done, outcome in enumerate(self._pool.judge(cases.values(), Terms(net.revision)), 1):
            if not is_declared and outcome.results[0].status in ("error", "unsupported"):
                cannot_run.append(names[net.nodes[self.positions[outcome.case]]])
                continue
            if not is_declared:
                ran = tuple(result for result in outcome.results if result.status not in ("error", "unsupported"))
                outcome = replace(outcome, results=ran)
            outcomes.append(outcome)
            if any(result.failure for result in outcome.results):
                failing = filter(None, [self.first_failure, cases[outcome.case]])
                self.first_failure = min(failing, key=lambda case: self.positions[case.id])
            if self._progress:
                self._progress(f"{self.name}, input {label}", done, len(cases))
        for outcome in self._diagnoser.explain(cases, outcomes):
            self.builder.add(self.name, outcome)
        if cannot_run:
            self.unchecked.append(
                f"{size}, at which {plural(len(cannot_run), 'layer')} cannot run, first {cannot_run[0]}"
            )
        elif size not in self.sizes:
            self.sizes.append(size)


def _faults(by_node: Mapping[Node, Sequence[Result]]) -> Iterator[tuple[Node, Result, str]]:
    """The first failing layer of each type and cause, with its clearest failure and the note that tells of it."""
    alike: dict[tuple[str, str | None], list[Node]] = defaultdict(list)
    clearest = {}
    for node, results in by_node.items():
        if failures := [result for result in results if result.failure]:
            clearest[node] = max(failures, key=lambda failure: (bool(failure.cause), _share(failure) or 0))
            alike[node.type, clearest[node].cause].append(node)
    for number, ((layer_type, cause), (first, *repeats)) in enumerate(alike.items()):
        yield first, clearest[first], guilty_note(first.name, layer_type, cause, number == 0, None, repeats)


def _positions_to_check(net: Net, skip: Sequence[str]) -> list[int]:
    known = [word for node in net.nodes for word in (node.name, node.type)]
    for word in skip:
        if word not in known:
            raise InputError(f"--skip: the net has no layer of the name or type {word!r}{suggestion(word, known)}")
    wanted = [i for i, node in enumerate(net.nodes) if node.name not in skip and node.type not in skip]
    if not wanted:
        raise InputError("--skip leaves no layer to check")
    return wanted


def _gaps(by_node: Mapping[Node, Sequence[Result]], backward: bool) -> tuple[str, ...]:
    """The layers and gradients that the backend was asked for and did not compute on any input."""
    without_forward, without_backward = Counter[str](), Counter[str]()
    asked_for_gradients = False
    for node, results in by_node.items():
        asked = {result.check for result in results}
        ran = {result.check for result in results if result.status != "unsupported"}
        asked_for_gradients |= "backward" in asked
        if "forward" not in ran:
            without_forward[node.type] += 1
        elif "backward" in asked - ran:
            without_backward[node.type] += 1
    gaps = []
    for what, counts in (("layers", without_forward), ("gradients", without_backward)):
        if counts:
            listed = ", ".join(f"{count} {kind}" for kind, count in counts.items())
            gaps.append(f"it does not support these {what}, which --skip would leave out: {listed}")
    if backward and not asked_for_gradients:
        gaps.append("--backward found no layer that has a gradient")
    return tuple(gaps)


def _unique_names(nodes: Sequence[Node]) -> dict[Node, str]:
    counts = Counter(node.name for node in nodes)
    return {node: node.name if counts[node.name] == 1 else f"{node.name}#{i + 1}" for i, node in enumerate(nodes)}


def _case(net: Net, node: Node, case_id: str, values: Mapping[Top, Array], backward: bool) -> Case:
    return Case(
        id=case_id,
        **layer_fields(node.definition.layer),
        bottoms=tuple(literal(values[bottom]) for bottom in node.bottoms),
        blobs=tuple(map(literal, node.blobs)),
        top_count=len(node.tops),
        phase=node.definition.phase,
        revision=net.revision,
        why=f"The layer {node.name} of {net.name}, on the golden's activations.",
        forward_only=not backward,
    )


def _share(result: Result) -> float | None:
    """Of the tolerance, if there is a finite measure."""
    shares = [mismatch.share for mismatch in result.mismatches] or [result.share]
    finite = [share for share in shares if isinstance(share, float)]
    return max(finite) if len(finite) == len(shares) else None


def _step(node: Node, results: Sequence[Result]) -> Step:
    """The layer's check that a note tells of, or else its worst. Its error is a share of the tolerance."""
    if not results:
        return Step(node.name, node.type, node.tops[0].name, "skipped")
    worst = max(results, key=lambda r: (bool(r.note), r.status in BAD, r.status == "pass", _share(r) or 0))
    return Step(node.name, node.type, node.tops[0].name, worst.status, _share(worst), 1.0, case=worst.case)
