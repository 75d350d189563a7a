"""Finds the layer nearest the loss at which a port's gradients go wrong, and by experiment why."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from conformance.backends.registry import golden, known_mistakes
from conformance.cases.rules import is_basic
from conformance.errors import Rejected, Undefined, Unsupported
from conformance.layers.definition import Call, Outputs
from conformance.layers.mistake import Mistake
from conformance.layers.tolerance import Tolerance, largest
from conformance.model.net import Node, Top
from conformance.model.train.backward import Diffs, backward_call
from conformance.model.train.corruption import named
from conformance.model.train.flow import backward_flow, stopped_bottoms
from conformance.model.train.recording import as_trace
from conformance.model.train.reference import Reference
from conformance.model.train.training_net import keys_of
from conformance.schema.blobs import Array

_CLOSE = 1e-3  # An experiment reproduces a diff if it is within this share of the largest value, or within rounding.
_CLOSER = 0.02  # But it must leave no more than this share of the port's error.


class WrongGradients:
    """`theirs` are the port's diffs of blobs and inputs, and `inner` those of its other tensors, under any names."""

    def __init__(self, reference: Reference, theirs: Diffs, inner: dict[str, Array]) -> None:
        self.reference, self.theirs = reference, theirs
        self.wrong = reference.wrong(theirs)
        self._inner = as_trace(inner, [])

    def explain(self) -> tuple[Node, str, bool]:
        """The layer, a sentence about it, and whether that is a cause which was shown or only what was seen."""
        for node, cause in self._loss_factors():
            return node, cause, True
        for node, cause in self._ignored_stops():
            return node, cause, True
        suspects = self._suspects()
        for experiments in (self._layer_mistakes, self._bottom_factors):
            for node in suspects:
                for cause in experiments(node):
                    return node, cause, True
        node, *others = suspects
        wrong_blobs = [str(index) for index, key in enumerate(keys_of(node)) if key in self.wrong]
        what = f"its blob {wrong_blobs[0]}" if wrong_blobs else "its bottom"
        seen = f"the diff of {what} differs"
        if others:
            seen += f"; that bottom's diff also comes from {' and '.join(map(named, others))}"
        return node, f"{named(node)}: {seen}", False

    def _suspects(self) -> list[Node]:
        """Going from the wrong diffs towards the loss as far as the port lacks Caffe's diffs, the last layers.

        There are several if they read one top, whose diff is the sum of theirs.
        """
        reference = self.reference
        spoiled = {key for key in self.wrong if isinstance(key, Top)}  # With no right diff on the way to a wrong one.
        suspects: list[Node] = []
        for node in reference.net.nodes:
            runs = reference.flow.bottoms.get(node.definition, ())
            bottoms = [node.bottoms[index] for index in runs if node.bottoms[index] in spoiled]
            shown = [top for top in bottoms if top in reference.alignment.matches or top in reference.net.inputs]
            has_wrong_blob = any(key in self.wrong for key in keys_of(node))
            if bottoms or has_wrong_blob:
                spoiled.update(top for top in node.tops if top in reference.diffs and not self._has_diff(top))
            if has_wrong_blob:
                suspects = [node]
            elif shown:
                suspects = [node, *(other for other in suspects if set(shown).intersection(other.bottoms))]
        return suspects or [reference.net.nodes[-1]]

    def _has_diff(self, top: Top) -> bool:
        diff, allowed = self.reference.diffs[top], self.reference.allowed(top)
        views = (view for view in self._inner.views(diff, Tolerance(0, allowed)) if view.within)
        return any((np.abs(self._inner.read(view, diff.shape) - diff) <= allowed).all() for view in views)

    def _reproduces(self, diffs: Diffs) -> bool:
        reference = self.reference
        for key, theirs in self.theirs.items():
            right = reference.diffs[key].ravel() if key in reference.diffs else 0.0
            error = np.abs(theirs.ravel() - (diffs[key].ravel() if key in diffs else 0.0))
            rounding = reference.allowed(key).ravel() if key in reference.diffs else 0.0
            if not (error <= rounding + min(_CLOSE * largest(theirs), _CLOSER * largest(theirs.ravel() - right))).all():
                return False
        return True

    def _factors(self, parts: Sequence[Diffs], fixed: Diffs) -> list[float] | None:
        """The factors by which some parts of the gradient, added to a fixed one, give the port's, if any do."""

        def flat(diffs: Mapping[Hashable, Array]) -> Array:
            rows = [diffs[key].ravel() if key in diffs else np.zeros(x.size) for key, x in self.theirs.items()]
            return np.concatenate([row[:: 1 + row.size // 4096] for row in rows]).astype(np.float64)

        columns, target = np.stack([flat(part) for part in parts], axis=1), flat(self.theirs) - flat(fixed)
        if not (np.isfinite(target).all() and np.isfinite(columns).all()):
            return None
        changes = np.linalg.lstsq(columns, target - columns.sum(axis=1), rcond=1e-5)[0]
        factors = [float(np.round(1 + change, 6)) + 0.0 for change in changes]
        total = dict(fixed)
        for factor, part in zip(factors, parts):
            total |= {key: total.get(key, 0.0) + factor * part[key] for key in self.theirs if key in part}
        return factors if self._reproduces(total) else None

    def _loss_factors(self) -> Iterator[tuple[Node, str]]:
        reference = self.reference
        sources = reference.sources
        factors = self._factors([reference.run(sources={top: diff}) for top, diff in sources.items()], {})
        changed = {top: factor for top, factor in zip(sources, factors or ()) if abs(factor - 1) > 1e-4}
        if changed:
            nodes = [reference.net.maker(top) for top in changed]
            causes = (self._loss_in_words(node, top, factor) for node, (top, factor) in zip(nodes, changed.items()))
            yield nodes[-1], "; ".join(causes)

    def _loss_in_words(self, node: Node, top: Top, factor: float) -> str:
        weight = node.definition.loss_weight(node.tops.index(top))
        if abs(factor) < 1e-5:
            return f"{named(node)} gives no gradient, as when its top is detached or left out of the loss"
        words = f"the gradient from {named(node)} is {factor:.4g} times Caffe's"
        if weight and abs(factor * weight - 1) < 1e-4:
            return f"{words}, as when its loss_weight of {weight:g} is ignored"
        call = backward_call(node, self.reference.values, self.reference.diffs)
        right = _first_diff(golden(call))
        for mistake, answer in _mistaken_answers(call):
            error = np.abs(_first_diff(answer) - factor * right).max()
            if right.any() and error <= 1e-4 * abs(factor) * largest(right):
                return f"{words}, as when {mistake.words}"
        return f"{words}; check the loss's weight and normalization" if weight else words

    def _ignored_stops(self) -> Iterator[tuple[Node, str]]:
        reference = self.reference
        net = reference.net
        stopping = [node for node in reversed(net.nodes) if stopped_bottoms(node.definition)]
        inputs = [key for key in self.theirs if isinstance(key, Top)]
        for nodes in [[node] for node in stopping] + ([stopping] if len(stopping) > 1 else []):
            flow = backward_flow(net, reference.sources, inputs=inputs, unstopped=[node.definition for node in nodes])
            can_run = all(layer.has_backward or not bottoms for layer, bottoms in flow.bottoms.items())
            if can_run and self._reproduces(reference.run(flow)):
                layers = " and ".join(map(named, nodes))
                yield nodes[0], f"the gradient passes through {layers}; Caffe stops it there, by propagate_down: false"

    def _layer_mistakes(self, node: Node) -> Iterator[str]:
        call = backward_call(node, self.reference.values, self.reference.diffs)
        for mistake, answer in _mistaken_answers(call):
            if self._reproduces(self._with_answer(node, answer)):
                yield f"{named(node)}: {mistake.words}"

    def _bottom_factors(self, node: Node) -> Iterator[str]:
        reference = self.reference
        right = golden(backward_call(node, reference.values, reference.diffs))
        for index in reference.flow.bottoms.get(node.definition, ()):
            diffs = [None if i == index else diff for i, diff in enumerate(right.bottom_diffs or ())]
            rest = self._with_answer(node, replace(right, bottom_diffs=diffs))
            through = {key: diff - rest.get(key, 0.0) for key, diff in reference.diffs.items() if key in self.theirs}
            for factor in self._factors([through], rest) or ():
                bottom = f"its bottom {node.bottoms[index].name!r}"
                if abs(factor) < 1e-5:
                    yield f"{named(node)}: no gradient reaches {bottom} from it, as when that is detached"
                else:
                    yield f"{named(node)}: the diff that it gives {bottom} is {factor:.4g} times Caffe's"

    def _with_answer(self, node: Node, answer: Outputs) -> Diffs:
        return self.reference.run(answer=lambda each, call: answer if each is node else golden(call))


def _first_diff(answer: Outputs) -> Array:
    return next((diff for diff in answer.bottom_diffs or () if diff is not None), np.zeros(1))


def _mistaken_answers(call: Call) -> Iterator[tuple[Mistake, Outputs]]:
    """The answers with each of a layer's known mistakes that changes the gradients and has no number to fit."""
    layer, right = call.definition, golden(call)
    in_play = {layer.rule_id(rule) for rule in layer.rules_in_play(call)}
    wanted = [*(right.bottom_diffs or ()), *(right.blob_diffs or ())]
    for mistake in known_mistakes(type(layer)):
        if mistake.fit or not (is_basic(mistake.rule) or mistake.rule in in_play):
            continue
        try:
            with np.errstate(all="ignore"):
                answer = mistake.compute(call)
        except (Rejected, Undefined, Unsupported):
            continue
        diffs = [*(answer.bottom_diffs or ()), *(answer.blob_diffs or ())]
        is_whole = [getattr(x, "shape", None) for x in diffs] == [getattr(x, "shape", None) for x in wanted]
        if is_whole and not all(map(np.array_equal, diffs, wanted)):  # type: ignore[arg-type]
            yield mistake, answer


def first_missing_top(reference: Reference) -> Node | None:
    """The first layer on the way to a loss from which on the port has none of Caffe's tops, losses apart."""
    alignment, net = reference.alignment, reference.net
    confirmed = {top for top in alignment.matches if alignment.has_own_tensor(top)}
    needed = set(reference.sources)
    for node in reversed(net.nodes):
        if confirmed.intersection(node.tops):
            confirmed.update(node.bottoms)
        if needed.intersection(node.tops):
            needed.update(node.bottoms)
    for node in net.nodes:
        missing = needed.intersection(node.tops) - confirmed - alignment.matches.keys()
        if missing - set(reference.sources):
            return node
    return None
