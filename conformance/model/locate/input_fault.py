"""Recognises a port that is the model on another input: other channels first, another scale or mean, or transposed."""

import copy
import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain, product

import numpy as np

from conformance.errors import Undefined
from conformance.layers.tolerance import Tolerance, largest
from conformance.model.convention import Convention
from conformance.model.locate.alignment import Alignment
from conformance.model.locate.blame import blame
from conformance.model.locate.explain import Culprit, earliest_versions, output_versions
from conformance.model.locate.fitting import least_squares, rounded
from conformance.model.locate.hidden import port_continues_from
from conformance.model.locate.suspects import is_opaque
from conformance.model.locate.trace import Layout, Trace, View
from conformance.model.net import Top
from conformance.schema.blobs import Array

_MOST_CHANNELS = 4
# Folded into the first layer, a factor between these is more likely a fault of its weights.
_PLAIN_FACTORS = (0.55, 1.9)
Error = Callable[[Convention], float]  # How far the port's values are from those of a convention.


def input_fault(
    alignment: Alignment, culprit: Culprit, raw: Mapping[str, Array]
) -> tuple[Top, Convention, Alignment] | None:
    """The input, what the port does to it, and the alignment under that. `raw` holds what the port was given."""
    if not culprit.chain:
        return None
    net, first = alignment.net, alignment.net.maker(culprit.chain[0])
    read = set(first.bottoms)  # And the earlier tops with the same tensors, as after a layer that changes nothing.
    for bottom in first.bottoms:
        if bottom in alignment.matches:
            read.add(alignment.explained[alignment.matches[bottom].view.name])
    for top in net.inputs:
        if top not in read or len(top.shape) != 4 or top.shape[1] > _MOST_CHANNELS:
            continue
        search = _ConventionSearch(alignment, culprit, top, raw[top.name])
        for convention, trace in search.candidates():
            feeds = {**alignment.feeds, top.name: convention.apply(raw[top.name])}
            try:
                other = Alignment(net, feeds, trace, alignment.channels_last)
            except Undefined:
                continue
            left = blame(other)
            if left is None or (not trace.may_be_transposed and not set(left.chain) & set(culprit.chain)):
                return top, convention, other
    return None


class _ConventionSearch:
    """The conventions for one input under which the first wrong layers come out as the port has them."""

    def __init__(self, alignment: Alignment, culprit: Culprit, top: Top, raw: Array) -> None:
        self.alignment, self.culprit, self.top, self.raw = alignment, culprit, top, raw
        reversals = (False, True) if raw.shape[1] > 1 else (False,)
        self.orders = [Convention(transposed, reverses) for transposed, reverses in product((False, True), reversals)]

    def candidates(self) -> Iterator[tuple[Convention, Trace]]:
        """Each with the trace in which to look for the tops."""
        trace = self.alignment.trace
        for convention in chain(self._explicit(), self._folded()):
            yield convention, trace
        kernels = [node for node in self.alignment.net.nodes if node.blobs and math.prod(node.blobs[0].shape[2:]) > 1]
        if len(kernels) > 1:  # With one, it is simpler to say that that kernel is transposed.
            turned = copy.copy(self.alignment)
            turned.trace = replace(trace, may_be_transposed=True)
            for order in self.orders:
                if order.transposed and self._is_found(turned, order):
                    yield order, turned.trace

    def _explicit(self) -> Iterator[Convention]:
        """Those that the port computes in a tensor of its own, from which it then goes on."""
        alignment, trace = self.alignment, self.alignment.trace
        views = trace.in_order(alignment.unexplained(self.top))
        for view, order in product(reversed(views[:8]), self.orders):
            base, shape = order.apply(self.raw), trace.tensors[view.name].shape
            channels_last = (base.shape[0], *base.shape[2:], base.shape[1])
            if shape not in (base.shape, channels_last):
                continue
            view = replace(view, layout=Layout(1 if shape == base.shape else base.shape[1]))
            actual = trace.read(view, base.shape)

            def error(convention: Convention, actual: Array = actual) -> float:
                return float(np.abs(convention.apply(self.raw) - actual).max())

            lines = [
                np.polyfit(x.ravel(), y.ravel(), 1)
                for x, y in zip(base.swapaxes(0, 1).astype(float), actual.swapaxes(0, 1))
            ]
            convention = _with_numbers(order, [line[0] for line in lines] + [line[1] for line in lines])
            slack = max(1e-5, 2 * trace.precision.epsilon) * largest(actual)
            if convention and error(convention) <= slack and port_continues_from(alignment, self.top, actual, view):
                yield _simplest(convention, error, largest(actual))

    def _folded(self) -> Iterator[Convention]:
        """Those that the port has folded into its first layer, or that it does not show."""
        alignment, tops = self.alignment, self.culprit.chain
        first = alignment.net.maker(tops[0])
        if not first.definition.sums_products and not is_opaque(alignment):
            return
        yield from (order for order in self.orders if self._is_found(alignment, order))
        targets = output_versions(alignment) if is_opaque(alignment) else earliest_versions(alignment, tops)
        outputs = max(first.tops[0].shape[1:2], default=0)  # With as many numbers, any bias could be fitted.
        for (top, view), order in product(targets, self.orders):
            if order.apply(self.raw).shape != alignment.values[self.top].shape:
                continue
            convention = self._fitted(order, top, view)
            if convention is None or _is_plain_factor(convention):
                continue
            if 0 < len(convention.mean) + len(convention.scale) < outputs:
                yield convention

    def _fitted(self, order: Convention, top: Top, view: View) -> Convention | None:
        """The order with the means and scales that make a top come out as a view, if any do."""
        alignment, channels = self.alignment, self.raw.shape[1]

        def computed(convention: Convention | None) -> tuple[Array, Tolerance] | None:
            replayed = self._replay(alignment, convention) if convention else ()
            return next(((value, tolerance) for each, value, tolerance in replayed if each is top), None)

        def compute(numbers: Sequence[float]) -> Array | None:
            found = computed(_with_numbers(order, numbers))
            return found[0] if found else None

        def error(convention: Convention) -> float:
            found = computed(convention)
            return alignment.measure(found[0], view, found[1])[0] if found else math.inf

        actual = alignment.read(top, view)
        convention = _with_numbers(order, least_squares(compute, [1.0] * channels + [0.0] * channels, actual))
        found = computed(convention)
        if not (convention and found and alignment.measure(found[0], view, found[1])[1] <= 1):
            return None
        return _simplest(convention, error, largest(actual))

    def _replay(self, alignment: Alignment, convention: Convention) -> Iterator[tuple[Top, Array, Tolerance]]:
        return alignment.replay(alignment.net.readers[self.top], {self.top: convention.apply(self.raw)})

    def _is_found(self, alignment: Alignment, convention: Convention) -> bool:
        """Whether the port has a tensor for one of the first wrong tops under a convention."""
        if np.array_equal(convention.apply(self.raw), alignment.feeds[self.top.name]):
            return False
        wanted = alignment.wrong_outputs if is_opaque(alignment) else self.culprit.chain
        for top, value, tolerance in self._replay(alignment, convention):
            if top in wanted:
                views = alignment.only_unexplained(alignment.views(top, value, tolerance))
                if alignment.find(value, tolerance, views):
                    return True
            if top is wanted[-1]:
                break
        return False


def _is_plain_factor(convention: Convention) -> bool:
    if convention.reversed_channels or convention.mean or len(convention.scale) != 1:
        return False
    return _PLAIN_FACTORS[0] < convention.scale[0] < _PLAIN_FACTORS[1]


def _with_numbers(order: Convention, numbers: Sequence[float]) -> Convention | None:
    """The convention x * factor + shift, from a factor for each channel followed by a shift for each."""
    factors, shifts = np.split(np.array(numbers), 2)
    if not (np.isfinite(numbers).all() and factors.all()):
        return None
    return replace(order, mean=tuple((-shifts / factors).tolist()), scale=tuple(factors.tolist()))


def _simplest(convention: Convention, error: Error, peak: float) -> Convention:
    """The convention with as few numbers and digits as give the port's values about as well."""
    slack = 3 * error(convention) + 1e-6 * peak
    scale = _fewest(convention.scale, lambda numbers: error(replace(convention, scale=tuple(numbers))) <= slack)
    scaled = replace(convention, scale=scale)
    mean = _fewest(scaled.mean, lambda numbers: error(replace(scaled, mean=tuple(numbers))) <= slack)
    return replace(scaled, mean=mean)


def _fewest(numbers: Sequence[float], fits: Callable[[Sequence[float]], bool]) -> tuple[float, ...]:
    """No number, one for all channels or one for each, whichever fits first, with as few digits as fit."""
    if fits(()):
        return ()
    shared = [float(np.mean(numbers))]
    return tuple(rounded(shared if fits(shared) else numbers, fits))
