"""The golden's gradients on one batch, and how far a faithful port may be from them.

The golden follows the port's forward pass: it goes on from each of the port's tensors that agrees with a top, and takes
Dropout's masks from them. So it is on the same side of every ReLU's kink, and picks the same maxima.
"""

from collections.abc import Hashable, Mapping
from dataclasses import replace

import numpy as np

from conformance.backends.registry import golden
from conformance.check.expect import Expectation, from_golden
from conformance.layers.definition import Call, Outputs
from conformance.layers.tolerance import FLT_EPSILON, FLT_MIN, largest
from conformance.model.locate.alignment import Alignment
from conformance.model.locate.drift import perturb
from conformance.model.net import Net, Node, Top
from conformance.model.train.backward import Answer, Diffs, add_to, backward
from conformance.model.train.flow import Flow
from conformance.model.train.masks import with_aligned_masks
from conformance.model.train.recording import Recording, as_trace
from conformance.model.train.training_net import keys_of
from conformance.schema.blobs import Array

_FLOOR = 64 * FLT_EPSILON  # Of a diff's largest value, for the rounding in the layers nearer the loss.
_MARGIN = 6  # A port may be this many times as far off as the runs with noise are.
_LEAST_FACTOR = 2e-4  # A diff that is a multiple of Caffe's but nearer to it than this may be so by rounding.
_FEW = 16  # Fewer values may be a multiple by chance.


def follow(net: Net, feeds: Mapping[str, Array], recording: Recording) -> Alignment:
    """The golden's forward pass beside the port's. Raises `Undefined` if Caffe has no finite answer."""
    with np.errstate(all="ignore"):
        return Alignment(net, feeds, as_trace(recording.tensors, recording.outputs))


class Reference:
    """`diffs` are those of the tops and blobs, starting from the diffs `sources`."""

    def __init__(self, alignment: Alignment, flow: Flow, sources: Mapping[Top, Array]) -> None:
        self.alignment, self.flow, self.sources = alignment, flow, sources
        self.net, self.values = with_aligned_masks(alignment), alignment.values
        self._own: Diffs = {}  # What the layers' own rounding allows in the diffs of their blobs.
        self._drift: Diffs | None = None
        self.diffs = self.run(answer=self._noting_tolerances)

    def run(
        self,
        flow: Flow | None = None,
        sources: Mapping[Top, Array] | None = None,
        answer: Answer = lambda node, call: golden(call),
    ) -> Diffs:
        """The backward pass again, with something changed."""
        with np.errstate(all="ignore"):
            return backward(self.net, flow or self.flow, self.values, sources or self.sources, answer)

    def allowed(self, key: Hashable) -> Array:
        """For each value of a diff."""
        diff = self.diffs[key]
        drift = self._drift[key] if self._drift else 0.0
        allowed = self._own.get(key, 0.0) + drift + _FLOOR * largest(diff) + FLT_MIN
        return np.broadcast_to(allowed, diff.shape)

    def wrong(self, theirs: Mapping[Hashable, Array]) -> list[Hashable]:
        """The keys under which a port's diffs are not Caffe's. Those are zero where Caffe computes none."""
        for key in theirs.keys() & self._own.keys():
            self._narrow(key, theirs[key])
        found = [key for key in theirs if not self._holds(key, theirs[key])]
        if found and self._drift is None:
            self.measure_drift()
            return self.wrong(theirs)
        return found

    def measure_drift(self) -> None:
        """Widen what is allowed by the effect of rounding on the way, which takes two more backward passes.

        Both add noise to the bottoms and diffs, with opposite signs. So one of them crosses each kink or tie that
        rounding could decide, which matters where the port does not show a tensor, or holds it in float64.
        """
        if self._drift is not None:
            return
        runs = [self.run(answer=self._with_noise(sign)) for sign in (1, -1)]
        self._drift = {}
        for key, diff in self.diffs.items():
            errors = np.nan_to_num(np.maximum(*(np.abs(run[key] - diff) for run in runs)))
            self._drift[key] = _MARGIN * (errors + errors.mean()) if diff.size else errors

    def _narrow(self, key: Hashable, theirs: Array) -> None:
        """A long sum's bound is a worst case. If a diff is a multiple of Caffe's, the rest shows its real rounding."""
        right, other = (diff.ravel().astype(np.float64) for diff in (self.diffs[key], theirs))
        factor = float(right @ other / (right @ right)) if right.size >= _FEW and right.any() else 0.0
        if factor and abs(factor - 1) > _LEAST_FACTOR:
            rest = 8 * largest(other / factor - right)
            if rest < abs(1 - 1 / factor) * largest(right):
                self._own[key] = np.minimum(self._own[key], rest)

    def _holds(self, key: Hashable, theirs: Array) -> bool:
        if key not in self.diffs:
            return not theirs.any()
        return bool((np.abs(theirs.reshape(self.diffs[key].shape) - self.diffs[key]) <= self.allowed(key)).all())

    def _noting_tolerances(self, node: Node, call: Call) -> Outputs:
        expected = from_golden(call)
        for index in self.flow.blobs[node.definition]:
            tolerance, diff = expected.tolerance(("blob_diffs", index)), expected.tensor(("blob_diffs", index))
            allowed = np.asarray(tolerance.rtol * np.abs(diff) + tolerance.atol, np.float32)
            add_to(self._own, keys_of(node)[index], allowed)
        return expected.answer

    def _with_noise(self, sign: int) -> Answer:
        generator = np.random.default_rng(0)

        def nudged(top: Top, values: Array) -> Array:
            size = 2 * np.abs(values) if top in self.alignment.matches else 8 * largest(values) * (values != 0)
            noise = 2 * generator.random(values.shape, np.float32) - 1
            return np.asarray(values + sign * FLT_EPSILON * size * noise, np.float32)

        def answer(node: Node, call: Call) -> Outputs:
            layer = node.definition
            bottoms = [
                values if index in layer.label_bottoms or top in self.net.inputs else nudged(top, values)
                for index, (top, values) in enumerate(zip(node.bottoms, call.bottoms))
            ]
            noisy = replace(call, bottoms=bottoms)
            noisy.adopt(call.definition)
            return _rounded(from_golden(noisy), generator)

        return answer


def _rounded(expected: Expectation, generator: np.random.Generator) -> Outputs:
    """An answer with a typical rounding error in the diffs of its bottoms.

    An error in a batch's statistics shifts a whole channel one way, and so does not average out in later sums.
    """
    diffs = list(expected.answer.bottom_diffs or ())
    for index, diff in enumerate(diffs):
        if diff is None:
            continue
        tolerance = expected.tolerance(("bottom_diffs", index))
        diffs[index] = noisy = perturb(diff, diff, tolerance)
        if expected.call.definition.updates_blobs and diff.ndim > 1:
            signs = generator.choice([-1, 1], (diff.shape[1], *[1] * (diff.ndim - 2)))
            diffs[index] = np.asarray(noisy + signs * np.abs(noisy - diff), np.float32)
    return replace(expected.answer, bottom_diffs=diffs)
