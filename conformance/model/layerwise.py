"""Checks a backend on a model: each layer is a case, fed with the golden's own activations."""

import time
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from conformance.backend import Array
from conformance.cases.case import Case
from conformance.cases.tensors import literal
from conformance.cases.write import write_cases
from conformance.errors import Rejected, Undefined
from conformance.gathering import Gathering, conclude
from conformance.model.feeds import Feeds
from conformance.model.net import Net, Node
from conformance.model.verify import guilty_note, no_usable_input
from conformance.pool import Pool
from conformance.results import BAD, Network, Result, Run, Step


def verify_backend(
    net: Net,
    feeds: Feeds,
    backend: str,
    *,
    backward: bool = False,
    timeout: float = 60.0,
    save: Path | None = None,
    progress: Callable[[str, int, int], None] | None = None,
) -> Run:
    """`save` is where the first guilty layer is written as a case file."""
    began, skipped = time.monotonic(), []
    names = _unique_names(net.nodes)
    outlines = {f"{name}[{label}]": node for node, name in names.items() for label in feeds}
    gathered = Gathering([Case(case_id, node.type, b"", ()) for case_id, node in outlines.items()], net.revision)
    order, first = list(outlines), None
    with closing(Pool(backend, 1, timeout)) as pool:
        name = gathered.add_backend(pool.info, backend)
        for turn, (label, values) in enumerate(feeds.items()):
            try:
                cases = {case.id: case for case in _cases(net, names, label, values, backward)}
            except Undefined as reason:
                skipped.append(f"Caffe has no answer to the input {label!r}: {reason}.")
                continue
            for done, verdict in enumerate(pool.judge(cases.values(), net.revision), 1):
                gathered.add(name, verdict)
                for result in verdict.results:
                    if result.status in BAD and (not first or order.index(result.case) < order.index(first.id)):
                        first = cases[result.case]
                if progress:
                    progress(name, turn * len(names) + done, len(order))
            del cases
    if len(skipped) == len(feeds):
        raise no_usable_input(skipped)

    if first and save:
        write_cases(save, [first])
        gathered.cases[first.id] = replace(first, path=save)
    run = gathered.run()
    # Only a saved case can be run again.
    results = tuple(r if first and save and r.case == first.id else replace(r, rerun=None) for r in run.results)
    by_node: dict[Node, list[Result]] = {node: [] for node in net.nodes}
    for result in results:
        by_node[outlines[result.case]].append(result)
    steps = tuple(_step(node, each) for node, each in by_node.items())
    notes = [*net.notes, *skipped]
    if unchecked := Counter(step.type for step in steps if step.status == "unsupported"):
        listed = ", ".join(f"{count} {kind}" for kind, count in unchecked.items())
        notes.append(f"The backend cannot run the whole model; these layers are not checked: {listed}.")
    if first:
        notes += [f"Saved as {save}." if save else "--save FILE writes the first failing layer as a case."]
        notes += [guilty_note(outlines[first.id])]
    networks, seconds = (Network(net.name, name, steps),), round(time.monotonic() - began, 2)
    return conclude(replace(run, results=results, networks=networks, notes=tuple(notes), seconds=seconds))


def _unique_names(nodes: Sequence[Node]) -> dict[Node, str]:
    counts = Counter(node.name for node in nodes)
    return {node: node.name if counts[node.name] == 1 else f"{node.name}#{i + 1}" for i, node in enumerate(nodes)}


def _cases(
    net: Net, names: Mapping[Node, str], label: str, feeds: Mapping[str, Array], backward: bool
) -> Iterator[Case]:
    values = {top: feeds[top.name] for top in net.inputs}
    for node, name in names.items():
        try:
            values |= node.run(values)
        except (Rejected, Undefined) as reason:
            raise Undefined(f"layer {node.name!r}: {reason}") from None
        yield Case(
            id=f"{name}[{label}]",
            type=node.type,
            layer=node.bare_layer().SerializeToString(),
            bottoms=tuple(literal(values[bottom]) for bottom in node.bottoms),
            blobs=tuple(map(literal, node.blobs)),
            top_count=len(node.tops),
            phase=node.definition.phase,
            revision=net.revision,
            why=f"The layer {node.name} of {net.name}, with the golden's activations for the input {label!r}.",
            forward_only=not backward,
        )


def _step(node: Node, results: Sequence[Result]) -> Step:
    """The layer's worst check, with its error as a share of the tolerance."""

    def share(result: Result) -> float | None:
        shares = [mismatch.share for mismatch in result.mismatches] or [result.share]
        return None if any(not isinstance(x, float) for x in shares) else max(map(float, shares))  # type: ignore[arg-type]

    worst = max(results, key=lambda r: (r.status in BAD, r.status != "pass", share(r) or 0))
    return Step(node.name, node.type, node.tops[0].name, worst.status, share(worst), 1.0, case=worst.case)
