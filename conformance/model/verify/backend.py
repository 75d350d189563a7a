"""Checks a backend on a model: each layer is a case, fed with the golden's own activations."""

import time
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from conformance.cases.case import Case, bare
from conformance.cases.tensors import literal
from conformance.cases.write import write_cases
from conformance.model.net import Net, Node, Top
from conformance.model.read.load import Model
from conformance.model.verify.feeds import Given, each_usable, make_feeds
from conformance.model.verify.port import guilty_note
from conformance.results import BAD, Network, Result, Run, Step
from conformance.results.conclusion import conclude
from conformance.running.builder import RunBuilder
from conformance.running.pool import Pool
from conformance.schema.blobs import Array, Shape

_BATCH = 2  # Enough to show a port that mixes up the items of a batch.


def verify_backend(
    model: Model,
    backend: str,
    shapes: Mapping[str, Shape],
    given: Given,
    *,
    backward: bool = False,
    timeout: float = 60.0,
    save: Path | None = None,
    progress: Callable[[str, int, int], None] | None = None,
) -> Run:
    """`save` is where the first guilty layer is written as a case file."""
    began, net = time.monotonic(), model.net(shapes)
    if not shapes and net.batch > _BATCH and (smaller := model.at_batch(net, _BATCH)):
        net = replace(smaller, notes=(*smaller.notes, f"The batch size is {_BATCH}, not {net.batch}; --shape sets it."))
    feeds, names = make_feeds(net, given), _unique_names(net.nodes)
    nodes = {f"{name}[{label}]": node for node, name in names.items() for label in feeds}
    gathered = RunBuilder([Case(case_id, node.type, b"", ()) for case_id, node in nodes.items()], net.revision)

    def judge(label: str, inputs: Mapping[str, Array]) -> Case | None:
        """Returns the first case that fails."""
        values = net.activations(inputs)
        cases = [_case(net, node, f"{names[node]}[{label}]", values, backward) for node in net.nodes]
        for done, verdict in enumerate(pool.judge(cases, net.revision), 1):
            gathered.add(name, verdict)
            if progress:
                progress(f"{name}, input {label}", done, len(cases))
        failed = {result.case for result in gathered.results if result.status in BAD}
        return next((case for case in cases if case.id in failed), None)

    with closing(Pool(backend, 1, timeout)) as pool:
        name = gathered.add_backend(pool.info, backend)
        firsts, skipped = each_usable(feeds, judge)
    first = min(filter(None, firsts), key=lambda case: net.nodes.index(nodes[case.id]), default=None)
    if first and save:
        write_cases(save, [first])
        gathered.cases[first.id] = replace(first, path=save)
    run = gathered.run()
    # Only a saved case can be run again.
    results = tuple(r if gathered.cases[r.case].path else replace(r, rerun=None) for r in run.results)
    steps = tuple(_step(node, [r for r in results if nodes[r.case] is node]) for node in net.nodes)
    notes = [*net.notes, *skipped]
    if unchecked := Counter(step.type for step in steps if step.status == "unsupported"):
        listed = ", ".join(f"{count} {kind}" for kind, count in unchecked.items())
        notes.append(f"The backend does not cover the whole model; these layers are not checked: {listed}.")
    if first:
        notes += [f"Saved as {save}." if save else "--save FILE writes the first failing layer as a case."]
        notes += [guilty_note(nodes[first.id])]
    networks, seconds = (Network(net.name, name, steps),), round(time.monotonic() - began, 2)
    return conclude(replace(run, results=results, networks=networks, notes=tuple(notes), seconds=seconds))


def _unique_names(nodes: Sequence[Node]) -> dict[Node, str]:
    counts = Counter(node.name for node in nodes)
    return {node: node.name if counts[node.name] == 1 else f"{node.name}#{i + 1}" for i, node in enumerate(nodes)}


def _case(net: Net, node: Node, case_id: str, values: Mapping[Top, Array], backward: bool) -> Case:
    return Case(
        id=case_id,
        type=node.type,
        layer=bare(node.definition.layer).SerializeToString(),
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
    """The layer's worst check. Its error is a share of the tolerance."""
    worst = max(results, key=lambda r: (r.status in BAD, r.status != "pass", _share(r) or 0))
    return Step(node.name, node.type, node.tops[0].name, worst.status, _share(worst), 1.0, case=worst.case)
