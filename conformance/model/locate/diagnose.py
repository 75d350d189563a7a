"""Says what is wrong with one layer or input, and how the golden must be patched to go wrong in the same way."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from conformance.model.convention import Convention
from conformance.model.locate import describe
from conformance.model.locate.alignment import Alignment
from conformance.model.locate.causes import Cause, find_causes
from conformance.model.locate.explain import Culprit, Version, earliest_versions
from conformance.model.locate.few_bits import not_finite_within, out_of_range
from conformance.model.locate.hidden import port_continues_from
from conformance.model.locate.suspects import is_opaque
from conformance.model.locate.tops import Patch
from conformance.model.locate.trace import View
from conformance.model.locate.weights import other_weights
from conformance.model.net import Node, Top
from conformance.results import Mismatch, Step


@dataclass(eq=False)
class LayerFault:
    """What is wrong with one layer, or with one input if `node` is None."""

    step: Step
    node: Node | None
    lines: list[str]
    mismatch: Mismatch | None = None
    cause: str | None = None
    rule: str | None = None
    place: str | None = None  # Where the port computes it, in the user's names.
    repeats: list[Node] = field(default_factory=list)  # The later layers with the same cause.
    convention: Convention | None = None
    is_located: bool = True  # False if the port shows too little to say where it goes wrong.
    where: str = ""  # The input on which it was seen.
    region: frozenset[Node] = frozenset()  # The layers that the port computes as one with it.
    doubt: tuple[float, ...] = ()  # Of two views of one fault, that with less of this says more.


def fault_of_input(
    alignment: Alignment, culprit: Culprit, top: Top, convention: Convention, under_convention: Alignment
) -> LayerFault:
    first = alignment.net.maker(culprit.chain[0])
    cause = f"the port computes the model on its input {convention.words() or 'as it is'}"
    if under_convention.trace.may_be_transposed:
        cause += ", as it does if it transposes every kernel"
    differs = describe.mismatch(alignment, culprit)
    lines = [f"it first shows in {first.name}", *([str(differs)] if differs else [])]
    step = Step(top.name, "Input", top.name, "fail", case=top.name)
    return LayerFault(step, None, lines, differs, cause, convention=convention)


def diagnose(
    alignment: Alignment, culprit: Culprit, tries_mistakes: bool = True
) -> tuple[LayerFault, Cause | None, Mapping[Node, Patch]]:
    """The fault, the mistake that causes it if one does, and the patches with which the golden has the fault too."""
    if culprit.cause:
        return _fault(alignment, culprit, culprit.cause), None, {}
    causes = find_causes(alignment, culprit) if culprit.wrong and tries_mistakes else []
    if causes:
        cause = causes[0]
        return _fault_with_cause(alignment, culprit, causes), cause, dict.fromkeys(cause.nodes, cause.patch())
    if is_opaque(alignment) and alignment.wrong_outputs and not culprit.fits:
        return _fault_of_output(alignment, culprit), None, {}

    words = describe.fit_in_words(culprit) if culprit.fits else out_of_range(alignment, culprit)
    if not words and (found := other_weights(alignment, culprit)):
        node, view, words = found
        culprit = replace(culprit, group=(node,), top=node.tops[0], view=view)
    if not words and (earlier := _earlier_version(alignment, culprit)):
        culprit = _ending_at(alignment, culprit, *earlier)
    version = _version_in_use(alignment, culprit)
    if version and not culprit.view:
        culprit = _ending_at(alignment, culprit, *version)
    fault = _fault(alignment, culprit, words or not_finite_within(alignment, culprit))
    return fault, None, _adopting(alignment, *version) if version else {}


def _fault_with_cause(alignment: Alignment, culprit: Culprit, causes: Sequence[Cause]) -> LayerFault:
    """The fault that the first cause explains, with a line on those that fit as well."""
    cause, view = causes[0], causes[0].match.view
    has_caffes_size = alignment.trace.tensors[view.name].size == alignment.values[cause.top].size
    shown = _ending_at(alignment, culprit, cause.top, view if has_caffes_size else None)
    fault = _fault(alignment, replace(shown, fits=(), tensor=view.name), cause.words, cause.nodes[0])
    fault.rule, fault.repeats = cause.mistake.rule or None, list(cause.nodes[1:])
    fault.lines += [f"it would look the same if, in {other.nodes[0].name}, {other.words}" for other in causes[1:3]]
    return fault


def _fault_of_output(alignment: Alignment, culprit: Culprit) -> LayerFault:
    """The fault of a port that shows nothing but its outputs, so that no layer can be blamed."""
    top = alignment.wrong_outputs[0]
    view = next(iter(alignment.offered(top)), None)
    output = Culprit((alignment.net.maker(top),), top, view, wrong=culprit.wrong)
    fault = replace(_fault(alignment, output, None), is_located=False)
    right = [each.name for each in alignment.matches if each not in alignment.net.inputs]
    if right:
        fault.lines.append(f"it has the right values of {', '.join(dict.fromkeys(right))}")
    return fault


def _ending_at(alignment: Alignment, culprit: Culprit, top: Top, view: View | None) -> Culprit:
    """The culprit with another top as the one that shows the fault."""
    tops = culprit.chain[: culprit.chain.index(top) + 1] if top in culprit.chain else (top,)
    return replace(culprit, group=tuple(map(alignment.net.maker, tops)), top=top, view=view)


def _fault(alignment: Alignment, culprit: Culprit, cause: str | None, node: Node | None = None) -> LayerFault:
    node = node or culprit.guilty
    differs = describe.mismatch(alignment, culprit)
    lines = list(describe.reasons(alignment, culprit, node, differs))
    place = describe.place(alignment, node, culprit.view.name if culprit.view else culprit.tensor)
    return LayerFault(
        describe.guilty_step(alignment, node, culprit),
        node,
        lines,
        differs,
        cause,
        place=place,
        region=frozenset([node, *culprit.group]),
    )


def _earlier_version(alignment: Alignment, culprit: Culprit) -> Version | None:
    """An earlier top of the culprit's group that the port goes on from, so that it has not fused the whole group.

    After a large fault, the first tensor that is near Caffe's may come layers later, as the sum of a shortcut does.
    """
    if culprit.view is None or culprit.top not in culprit.chain:
        return None
    for top, view in earliest_versions(alignment, culprit.chain[: culprit.chain.index(culprit.top)]):
        is_before = view.name != culprit.view.name and alignment.trace.follows(culprit.view.name, view.name)
        if is_before and port_continues_from(alignment, top, alignment.read(top, view), view):
            return top, view
    return None


def _version_in_use(alignment: Alignment, culprit: Culprit) -> Version | None:
    """A wrong top and the port's version of it: one that the port is seen to go on from, or else the likeliest."""
    if not culprit.wrong:
        return None
    likeliest = [(culprit.top, culprit.view)] if culprit.view else []
    versions = likeliest + earliest_versions(alignment, culprit.chain)
    for top in reversed(culprit.chain):
        versions += [(top, view) for view in alignment.first_unexplained(top, 4)]
    for top, view in versions:
        if port_continues_from(alignment, top, alignment.read(top, view), view):
            return top, view
    if likeliest:
        return likeliest[0]
    for top in culprit.chain:
        if top in alignment.net.outputs:
            for view in alignment.only_unexplained(alignment.offered(top)):
                return top, view
    return None


def _adopting(alignment: Alignment, top: Top, view: View) -> dict[Node, Patch]:
    """A patch that makes a layer give the port's version of one of its tops."""
    node = alignment.net.maker(top)
    tops = [alignment.read(each, view) if each is top else alignment.values[each] for each in node.tops]
    return {node: lambda call: tops}
