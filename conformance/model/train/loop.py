"""Runs a user's training loop beside the golden, update by update."""

import math
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from conformance.backends.registry import golden_module
from conformance.errors import InputError, Undefined, plural
from conformance.layers.tolerance import FLT_EPSILON, largest
from conformance.model.train.backward import Diffs, uniform_diffs
from conformance.model.train.corruption import named
from conformance.model.train.fault import TrainingFault
from conformance.model.train.gradient_causes import WrongGradients, first_missing_top
from conformance.model.train.pairing import Pairing, needs_partner, unpaired_in_words
from conformance.model.train.recording import Recording
from conformance.model.train.reference import Reference, follow
from conformance.model.train.solver import accumulate, check_starts_afresh
from conformance.model.train.solver_file import SolverFile
from conformance.model.train.statistics import StatisticsCheck
from conformance.model.train.training_net import TrainingNet
from conformance.model.train.update_causes import UpdateExperiments, sampled
from conformance.model.train.updates import Update, UpdateCheck, UpdateError
from conformance.results import Step
from conformance.schema.blobs import Array

_FAINT = 4  # Updates that pass one by one still fail if the run is this many tolerances off, and a mistake fits it.
_NO_MEASURE = 1e30  # A share this large stands for a value that is not finite.
_STRAY = 1e-7  # An unpaired parameter that moves less has only rounding for a gradient, as a bias before a BatchNorm.


@dataclass(frozen=True)
class Batch:
    feeds: Mapping[str, Array]  # For the golden.
    arguments: Sequence[Any]  # The same for the user's step.


@dataclass
class _Sums:
    """The diffs of one update's batches so far."""

    right: Diffs
    allowed: Diffs
    theirs: Diffs
    are_right: bool = True
    are_comparable: bool = True  # Autograd has given them, and they hold no decay.


class LoopCheck:
    """`run_update` is called for each update in turn, and then `faults` says what differs.

    The verdict rests on the blobs after each update. The port's gradients serve two ends: where they are right, the
    golden solver takes them, and can then hold the update to a few roundings; where they are not, they show why.
    """

    def __init__(self, port: Any, step: Callable[..., Any], file: SolverFile, training: TrainingNet, statistics: bool):
        self.file, self.count = file, 0
        self.skipped = 0  # How many iterations of the schedule have been left out.
        self._port, self._step, self._training = port, step, training
        self._state = port.state()
        self._blobs = [blob for blob in training.blobs if needs_partner(blob)]
        self._pairing = Pairing(self._blobs, self._state, port.trainable())
        if self._pairing.unpaired:
            raise TrainingFault("parameters", [unpaired_in_words(self._pairing.unpaired)])
        self.statistics, self._checks_statistics = StatisticsCheck(training), statistics
        self._updates = UpdateCheck(self._blobs)
        self._samples: list[Update] = []
        self.steps: list[Step] = []  # One for each update so far.
        self._has_run = False
        self.largest_norm = 0.0  # Of all diffs of an update, which is what `clip_gradients` limits.
        self._amplifiable_norm = 0.0  # That of the last update, if autograd gave the loop just Caffe's gradients.
        self._gains: list[float] = []  # What each update's gradients were multiplied by.
        self._first_wrong: tuple[int, list[UpdateError]] | None = None  # A position among the steps, and its blobs.
        self._wrong_gradients: WrongGradients | None = None
        self._other_faults: dict[str, TrainingFault] = {}  # The first of each topic.

    @property
    def blob_count(self) -> int:
        return len(self._blobs)

    def run_update(self, batches: Sequence[Batch], least_norm: float = 0.0) -> bool:
        """Returns False if the values have run away after a fault, so that no further update can be compared.

        The gradients are multiplied on both sides, if that is possible and needed to bring their norm to `least_norm`.
        """
        start, sums, gain = self._state, _Sums({}, {}, {}), 1.0
        if 0 < self._amplifiable_norm < least_norm:
            gain = 2.0 ** math.ceil(math.log2(least_norm / self._amplifiable_norm))  # A power of 2 rounds nothing.
        try:
            for number, batch in enumerate(batches):
                self._run_batch(batch, sums, start, gain, is_last=number == len(batches) - 1)
        except Undefined as reason:
            if self._first_wrong:
                return False
            place = f"{self._training.model.path}: at iteration {self.count + self.skipped}"
            raise InputError(f"{place}, Caffe has no answer: {reason}; give batches= that suit the net") from None

        for diffs in sums.right, sums.allowed, sums.theirs:
            diffs.update({key: diff * np.float32(gain) for key, diff in diffs.items() if gain != 1})
        before, after = self._read(start), self._read(self._state)
        right = [sums.right.get(blob.key, np.zeros_like(blob.start)) for blob in self._blobs]
        norm = math.hypot(*(float(np.linalg.norm(diff.astype(np.float64))) for diff in right))
        self.largest_norm = max(self.largest_norm, norm)
        self._amplifiable_norm = norm / gain if sums.are_comparable and sums.are_right else 0.0
        self._gains.append(gain)
        seen = [  # A frozen blob's gradient does no harm unless the blob moves.
            sums.theirs.get(blob.key, diff) if blob.lr_mult or not np.array_equal(old, new) else diff
            for blob, diff, old, new in zip(self._blobs, right, before, after)
        ]
        doubts = [sums.allowed.get(blob.key, np.zeros_like(blob.start)) for blob in self._blobs]
        by_golden = Update(before, after, right, doubts)
        by_port = Update(before, after, seen, [4 * FLT_EPSILON * np.abs(diff) for diff in seen])
        adopted = replace(by_port, diffs=[x if blob.lr_mult else y for blob, x, y in zip(self._blobs, seen, right)])
        update = adopted if sums.are_comparable and sums.are_right else by_golden
        self._add_step(self._updates.errors(self.file.settings(), self.count, update))
        self._samples.append(sampled(by_port if sums.are_comparable else by_golden))
        self._check_other_tensors(start)
        self.count += 1
        return True

    def faults(self) -> list[TrainingFault]:
        """What differs: the updates first."""
        causes, share = self._update_causes()
        faults = list(self._other_faults.values())
        if self._first_wrong:
            seen, gradient_causes = self._explain_gradients()
            if share > 1 and not causes:
                given = "Even from the loop's own gradients, no" if self._wrong_gradients else "No"
                seen.append(f"{given} known mistake in a solver gives these updates.")
            seen.insert(0, self._in_words(*self._first_wrong))
            if self._wrong_gradients and causes:  # The solver's mistakes may have no part in that step.
                apart = "Apart from that, the loop's updates are not what Caffe's solver makes of its own gradients."
                faults[:0] = [TrainingFault("updates", seen, gradient_causes), TrainingFault("solver", [apart], causes)]
            else:
                faults.insert(0, TrainingFault("updates", seen, gradient_causes + causes))
        elif causes:
            drift = f"Over {plural(self.count, 'update')} the blobs drift from Caffe's by more than rounding."
            faults.insert(0, TrainingFault("updates", [drift], causes))
        return faults

    def _add_step(self, errors: Sequence[UpdateError]) -> None:
        """Note how an update went. Its step names the wrong blob nearest to the loss, or else the one furthest off."""
        wrong = [error for error in errors if error.share > 1]
        if wrong and not self._first_wrong:
            self._first_wrong = len(self.steps), wrong
        named_error = wrong[-1] if wrong else max(errors, key=lambda error: error.share)
        blob, share = named_error.blob, named_error.share
        step = Step(
            blob.node.name,
            blob.node.type,
            blob.name,
            status="fail" if wrong else "pass",
            error=float(f"{share:.3g}") if share < _NO_MEASURE else None,
            allowed=1.0,
            matched=self._pairing.pairs[blob].name,
            case="updates",
            iteration=self.count + self.skipped,
        )
        self.steps.append(step)

    def _read(self, state: Mapping[str, Array]) -> list[Array]:
        return [self._pairing.pairs[blob].read(state) for blob in self._blobs]

    def _run_batch(self, batch: Batch, sums: _Sums, start: Mapping[str, Array], gain: float, is_last: bool) -> None:
        training, before = self._training, self._read(start)
        recording = self._port.run_step(self._step, batch.arguments, gain)
        self._state = self._port.state()
        if not is_last and not all(map(np.array_equal, before, self._read(self._state))):
            batches = plural(self.file.settings().iter_size, "batch", "batches")
            words = f"It changes the blobs after fewer than {batches}; by iter_size, Caffe adds up their diffs first."
            raise TrainingFault("updates", [words])

        blobs = self.statistics.values | {blob.key: values for blob, values in zip(self._blobs, before)}
        alignment = follow(replace(training.holding(blobs), outputs=()), batch.feeds, recording)
        if self._has_run:
            check_starts_afresh(alignment.net, alignment.values)
        reference = Reference(alignment, training.flow, uniform_diffs(training.loss_diffs, alignment.values))
        if not all(np.isfinite(reference.diffs[blob.key]).all() for blob in self._blobs if blob.key in reference.diffs):
            raise Undefined("a gradient is not finite")
        is_first_sign = not self._has_run if recording.gradients else is_last and not self.count
        if is_first_sign:  # Of which tensor is which, among those of equal values.
            changes = {name: values - self._state[name] for name, values in start.items() if name in self._state}
            diffs = {blob: reference.diffs.get(blob.key, np.zeros_like(blob.start)) for blob in self._blobs}
            self._pairing.refine(diffs, recording.gradients or changes)
        self._has_run = True
        self.statistics.add_batch(alignment.net, alignment.values)
        self._add_gradients(reference, recording, before, sums)

    def _add_gradients(self, reference: Reference, recording: Recording, before: Sequence[Array], sums: _Sums) -> None:
        theirs: Diffs = {blob.key: diff for blob, diff in zip(self._blobs, self._read(recording.gradients))}
        learned = [blob.key for blob in self._blobs if blob.lr_mult]
        factor = self._divisor(reference.diffs, theirs, learned)
        theirs = {key: diff * factor for key, diff in theirs.items()}
        if not recording.gradients or self._holds_decay(reference.diffs, theirs, before):
            sums.are_comparable = False
            reference.measure_drift()
        elif reference.wrong(compared := {key: theirs[key] for key in learned}):
            sums.are_right = False
            if not (self._wrong_gradients or self._first_wrong):
                inner = {name: diff * factor for name, diff in recording.diffs.items()}
                self._wrong_gradients = WrongGradients(reference, compared, inner)
        allowed = {blob.key: reference.allowed(blob.key) for blob in self._blobs if blob.key in reference.diffs}
        for total, diffs in (sums.right, reference.diffs), (sums.allowed, allowed), (sums.theirs, theirs):
            accumulate(self._training, total, diffs)

    def _divisor(self, right: Diffs, theirs: Diffs, keys: Sequence[Hashable]) -> int:
        """What the loop has divided its loss by: iter_size, or 1 if it leaves that to the optimizer."""
        iter_size = self.file.settings().iter_size
        ours, other = (sum(float(np.abs(x[key]).sum()) for key in keys if key in right) for x in (right, theirs))
        return iter_size if ours > other * iter_size**0.5 else 1

    def _holds_decay(self, right: Diffs, theirs: Diffs, before: Sequence[Array]) -> bool:
        """Whether the loop adds a penalty to its loss, so that a gradient's error is a multiple of its blob's decay."""
        settings = self.file.settings()
        for blob, values in zip(self._blobs, before):
            if blob.lr_mult and blob.key in right and values.size > 1:
                decay = golden_module("solver").decay(settings, values, 1.0).ravel().astype(np.float64)
                error = (theirs[blob.key].ravel() - right[blob.key].ravel()).astype(np.float64)
                alike = 0.9 if values.size >= 32 else 0.99999  # A few values can be alike by chance.
                if decay @ error > alike * np.linalg.norm(decay) * np.linalg.norm(error):
                    return True
        return False

    def _check_other_tensors(self, start: Mapping[str, Array]) -> None:
        taken = {pair.name for pair in self._pairing.pairs.values()}
        fault = self.statistics.fault(start, self._state, taken)
        if fault and self._checks_statistics and not self._first_wrong:
            advice = "With statistics=False they are not compared."
            words = f"After iteration {self.steps[-1].iteration}: {fault} {advice}"
            self._other_faults.setdefault("statistics", TrainingFault("statistics", [words]))
        unpaired = self._port.trainable() - taken - self.statistics.holders
        if moved := [name for name in start if name in unpaired and largest(self._state[name] - start[name]) > _STRAY]:
            words = f"The loop trains {', '.join(moved[:12])}, for which the net has no blob"
            words += ". Blobs that Caffe shares must be one parameter."
            self._other_faults.setdefault("parameters", TrainingFault("parameters", [words]))

    def _update_causes(self) -> tuple[list[str], float]:
        """The causes that lie in the solver, and how many tolerances the run is from the golden's."""
        # Torch's optimizers skip a parameter that has no gradient, which to the golden is an lr_mult of 0.
        skipped = [
            blob
            for i, blob in enumerate(self._blobs)
            if blob.lr_mult * blob.decay_mult * self.file.param.weight_decay and self._samples[0].before[i].any()
            if not any(each.diffs[i].any() or (each.after[i] != each.before[i]).any() for each in self._samples)
        ]
        blobs = [replace(blob, lr_mult=0) if blob in skipped else blob for blob in self._blobs]
        try:
            experiments = UpdateExperiments(self.file.param, self._training.model.revision, blobs, self._samples)
        except Undefined:  # The port's values are not finite.
            return [], 0.0
        is_faint = experiments.share > _FAINT and not self._wrong_gradients
        causes = experiments.causes() if self._first_wrong or is_faint else []
        if skipped and self._first_wrong and (causes or experiments.share <= 1):
            names = ", ".join(blob.name for blob in skipped[:8])
            causes.append(f"it skips {names} for want of a gradient; Caffe decays such a blob unless its lr_mult is 0")
        return causes, experiments.share

    def _explain_gradients(self) -> tuple[list[str], list[str]]:
        """What was seen of wrong gradients and their cause. At most one of the two lists has anything."""
        if not self._wrong_gradients:
            return [], []
        _, words, is_cause = self._wrong_gradients.explain()
        if is_cause:
            return [], [words]
        if node := first_missing_top(self._wrong_gradients.reference):
            hint = "Is the module in training mode, with this ratio?" if node.definition.is_random else ""
            hint = hint or 'assert_matches(..., phase="TRAIN") checks the forward pass more closely.'
            return [f"Seen: the forward pass differs. From {named(node)} on, no tensor has Caffe's values. {hint}"], []
        return [f"Seen: the gradients differ, nearest the loss at {words}."], []

    def _in_words(self, position: int, wrong: Sequence[UpdateError]) -> str:
        first = wrong[-1]  # The nearest to the loss.
        blob, others = first.blob, [each.blob.name for each in wrong[-2::-1]]
        text = (
            f"First wrong update: step {position + 1} (iteration {self.steps[position].iteration}), in {blob.name} "
            f"(the loop's {self._pairing.pairs[blob].name}; "
            f"lr_mult {blob.lr_mult:g}, decay_mult {blob.decay_mult:g}).\n"
            f"{first.differing:,} of {blob.start.size:,} values differ; at {list(first.index)} Caffe adds "
            f"{first.caffe_change:.6g} and the loop {first.port_change:.6g}, allowed ±{first.allowed:.2g}."
        )
        if self._gains[position] != 1:
            text += (
                f"\nThat step's gradients were multiplied by {self._gains[position]:g} on both sides, to test clipping."
            )
        more = f" and {len(others) - 8} more" if len(others) > 8 else ""
        return f"{text}\nAlso wrong at that step: {', '.join(others[:8])}{more}." if others else text
