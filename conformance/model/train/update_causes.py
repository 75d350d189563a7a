"""Finds the known mistakes in a solver that together reproduce a port's updates."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from conformance.backends.registry import golden
from conformance.check.compare import tolerance_shares
from conformance.check.diagnose.suspect import Suspect, mistakes_in_play
from conformance.errors import Rejected, Undefined, Unsupported
from conformance.layers.bvlc.solver import solver_call
from conformance.layers.definition import Call, Outputs
from conformance.layers.mistake import VariedOutputs
from conformance.layers.tolerance import PRECISIONS, Tolerance
from conformance.model.train.training_net import Blob
from conformance.model.train.updates import Update
from conformance.schema import Message
from conformance.schema.blobs import Array

_SAMPLE_SIZE = 256
_MOST_MISTAKES = 5
_BEAM = 4  # So many of the nearest combinations get a further mistake.


def sampled(update: Update) -> Update:
    """A few values of each blob, and one more blob whose diff makes up the norm that clipping sees."""

    def samples(tensors: Sequence[Array], last: float = 0.0) -> list[Array]:
        rows = [
            tensor.flat[np.linspace(0, tensor.size - 1, min(tensor.size, _SAMPLE_SIZE), dtype=int)]
            for tensor in tensors
        ]
        rows = [row[:, None] if tensor.ndim > 1 else row for row, tensor in zip(rows, tensors)]  # Unlike a bias.
        return [*rows, np.array([last], np.float32)]

    def squares(tensors: Sequence[Array]) -> float:
        return sum(float(np.square(tensor, dtype=np.float64).sum()) for tensor in tensors)

    rest = max(squares(update.diffs) - squares(samples(update.diffs)), 0.0) ** 0.5
    return Update(samples(update.before), samples(update.after), samples(update.diffs, rest), samples(update.doubts))


@dataclass(frozen=True)
class _Combination:
    """Some mistakes, the solver's answer with all of them, and how far that is from the port's."""

    suspects: tuple[Suspect, ...]
    answer: Outputs
    share: float  # The largest, of what is allowed.
    distance: float  # It falls as more blobs and steps come right.


class UpdateExperiments:
    """`updates` are samples of all updates from the first. `share` is how far the golden is from them."""

    def __init__(self, param: Message, revision: str, blobs: Sequence[Blob], updates: Sequence[Update]) -> None:
        def runs(part: str) -> list[Array]:
            return [np.stack(values) for values in zip(*(getattr(update, part) for update in updates))]

        lr_mults, decay_mults = [*(blob.lr_mult for blob in blobs), 1], [*(blob.decay_mult for blob in blobs), 1]
        self._call = solver_call(param, updates[0].before, runs("diffs"), lr_mults, decay_mults, revision)
        self._theirs = runs("after")[:-1]
        with np.errstate(all="ignore"):
            right = golden(self._call)
            doubted = [diffs + doubts for diffs, doubts in zip(self._call.bottoms, runs("doubts"))]
            others = golden(replace(self._call, bottoms=doubted)).tops
            self._spreads = [4 * np.maximum.accumulate(np.abs(other - top)) for other, top in zip(others, right.tops)]
            self._tolerances = self._tolerances_for(Outputs([*self._theirs, right.tops[-1]]))
            self._plain = self._measured((), right)
        self.share = self._plain.share
        self._mistakes = [each for each in mistakes_in_play(self._call) if not each.is_bare_factor]

    def causes(self) -> list[str]:
        """The words of a few mistakes that together give the port's values at every step, if any are needed and do."""
        beam = [self._plain] if self.share > 1 else []
        for _ in range(_MOST_MISTAKES):
            longer: dict[frozenset[Suspect], _Combination] = {}
            for shorter in beam:
                for combination in self._with_one_more(shorter):
                    if combination.share <= 1:
                        return [suspect.words for suspect in self._needed(combination)]
                    if isinstance(combination.answer, VariedOutputs):
                        longer.setdefault(frozenset(combination.suspects), combination)
            distinct = {each.distance: each for each in reversed(longer.values())}
            for shorter in beam:  # A mistake that changes nothing is none.
                distinct.pop(shorter.distance, None)
            beam = [distinct[distance] for distance in sorted(distinct)[:_BEAM]]
        return []

    def _with_one_more(self, shorter: _Combination) -> Iterator[_Combination]:
        used = {suspect.mistake.rule for suspect in shorter.suspects}
        theirs = Outputs([*self._theirs, shorter.answer.tops[-1]])
        for mistake in self._mistakes:
            if mistake.rule in used:
                continue
            with np.errstate(all="ignore"), suppress(Rejected, Undefined, Unsupported):
                numbers = mistake.fit(self._call_after(shorter), theirs) if mistake.fit else [None]
                for number in list(numbers):
                    yield self._extended(shorter, Suspect(mistake, number))

    def _needed(self, combination: _Combination) -> tuple[Suspect, ...]:
        """The mistakes of a combination that fits, less any without which it still does."""
        if len(combination.suspects) == 1:
            return combination.suspects
        for left_out in combination.suspects:
            shorter = self._plain
            with np.errstate(all="ignore"), suppress(Rejected, Undefined, Unsupported):
                for suspect in combination.suspects:
                    if suspect is not left_out:
                        shorter = self._extended(shorter, suspect)
            if shorter.share <= 1:
                return self._needed(shorter)
        return combination.suspects

    def _extended(self, shorter: _Combination, suspect: Suspect) -> _Combination:
        return self._measured((*shorter.suspects, suspect), suspect.compute(self._call_after(shorter)))

    def _call_after(self, combination: _Combination) -> Call:
        return combination.answer.call if isinstance(combination.answer, VariedOutputs) else self._call

    def _tolerances_for(self, answer: Outputs) -> list[Tolerance]:
        """The solver's own rounding in a run like the port's."""
        tolerances = []
        for index, (theirs, spread) in enumerate(zip(self._theirs, self._spreads)):
            rounding = self._call.definition.rounding(self._call, answer, "tops", index)
            own = Tolerance.of(rounding, PRECISIONS["float32"], theirs)
            tolerances.append(Tolerance(own.rtol / 8, own.atol + spread))  # The size holds the blob's roundings.
        return tolerances

    def _measured(self, suspects: tuple[Suspect, ...], answer: Outputs) -> _Combination:
        shares = [
            tolerance_shares(np.asarray(top), theirs, tolerance).reshape(len(theirs), -1).max(axis=1)
            for top, theirs, tolerance in zip(answer.tops, self._theirs, self._tolerances)
        ]
        return _Combination(suspects, answer, float(np.max(shares)), float(np.log(np.clip(shares, 1, 1e30)).mean()))
