"""One case with what a backend made of it, and how a mistake's answer compares with that."""

from contextlib import suppress
from functools import cached_property

import numpy as np

from conformance.cases.case import Case
from conformance.cases.rules import is_basic
from conformance.check.chance import greatest_surprise
from conformance.check.compare import tolerance_shares
from conformance.check.diagnose.suspect import Suspect
from conformance.check.expect import Expectation, Key, expectation_for, with_same_draw
from conformance.check.judge import SMALL_CASE, SMALL_RANDOM_CASE, CaseResults
from conformance.check.prepare import PreparedCase, prepare
from conformance.errors import Rejected, Undefined, Unsupported
from conformance.layers.definition import Call, Outputs
from conformance.layers.mistake import Mistake
from conformance.layers.tolerance import Precision, Tolerance, largest
from conformance.results import CheckName, Result
from conformance.schema.blobs import Array

_CLEARLY = 4  # In tolerances: a mistake that is off by less may well pass in another port's arithmetic.
_TELLING_VALUES = 6  # So many distinct wrong values do not agree by chance.


class Observed:
    """`answer` is the backend's, if it is wrong and was kept. Values are made only when they are needed."""

    def __init__(self, case: Case, outcome: CaseResults, revision: str, precision: Precision) -> None:
        self.case, self._revision, self._precision = case, revision, precision
        self.results = {result.check: result for result in outcome.results}
        self.answer = outcome.answer
        self._computed: dict[Suspect, Outputs | None] = {}
        self._tolerances: dict[Key, Tolerance] = {}
        self._reproduced: dict[tuple[Suspect, CheckName], bool] = {}

    @cached_property
    def first_failure(self) -> Result | None:
        """The forward check if that fails, since a gradient cannot be right where the forward pass is wrong."""
        return next((result for result in self.results.values() if result.failure and result.rules), None)

    @property
    def size(self) -> int:
        return max((result.size for result in self.results.values()), default=0)

    @property
    def is_random(self) -> bool:
        return (
            self.case.kind.may_be_random and not self._prepared.rejection and self._expected.call.definition.is_random
        )

    @property
    def is_small(self) -> bool:
        """Whether a run keeps a wrong answer to it, and every mistake is tried on it."""
        return self.size <= SMALL_CASE or (self.size <= SMALL_RANDOM_CASE and self.is_random)

    @cached_property
    def special_rules(self) -> set[str]:
        """The rules in play other than the plain formula and its gradient."""
        return {rule for result in self.results.values() for rule in result.rules if not is_basic(rule)}

    def has_in_play(self, rule: str) -> bool:
        return any(rule in result.rules for result in self.results.values())

    @cached_property
    def _prepared(self) -> PreparedCase:
        return prepare(self.case, self._revision)

    @cached_property
    def _expected(self) -> Expectation:
        """For a random call it holds on to one draw of Caffe's, on which the mistakes then show or not."""
        expected = expectation_for(self._prepared, self._precision, backward="backward" in self.results)
        return with_same_draw(expected, expected.answer) if expected.call.definition.is_random else expected

    @cached_property
    def _as_drawn(self) -> Expectation:
        """The same with the backend's own draw, which a mistake must explain."""
        assert self.answer is not None
        return with_same_draw(self._expected, self.answer) if self.is_random else self._expected

    def suspects(self, mistake: Mistake) -> list[Suspect]:
        """The mistake itself, or the values of its number that give the backend's answer, without idle digits."""
        if mistake.fit is None:
            return [Suspect(mistake)]
        assert self.answer is not None
        try:
            with np.errstate(all="ignore"):
                numbers = [float(number) for number in mistake.fit(self._as_drawn.call, self.answer)]
        except (Unsupported, ValueError, IndexError, TypeError):  # A wrong answer need not even have Caffe's shapes.
            return []
        found = []
        for number in dict.fromkeys(numbers):
            if np.isfinite(number) and self.is_reproduced_by(Suspect(mistake, number)):
                rounded = (Suspect(mistake, float(f"{number:.{digits}g}")) for digits in (1, 2, 3, 4, 6))
                found.append(next(filter(self.is_reproduced_by, rounded), Suspect(mistake, number)))
        return found

    def is_reproduced_by(self, suspect: Suspect, check: CheckName | None = None) -> bool:
        """Whether a suspect gives the backend's values in a check, by default the first that fails."""
        failure = self.results[check] if check else self.first_failure
        if self.answer is None or failure is None:
            return False
        if (suspect, failure.check) not in self._reproduced:
            self._reproduced[suspect, failure.check] = self._gives(self.answer, suspect, failure.check)
        return self._reproduced[suspect, failure.check]

    def _gives(self, answer: Outputs, suspect: Suspect, check: CheckName) -> bool:
        computed = self._run(suspect, self._as_drawn.call) if self.is_random else self._compute(suspect)
        if computed is None or len(answer.tops) != len(computed.tops):
            return False
        if greatest_surprise(computed, check, self._precision) > 1:
            return False
        compared = False
        # A gradient is explained only along with the top, whose draw it shares.
        tops = self._prepared.compared("forward") if self.is_random and check == "backward" else []
        for key in tops + self._prepared.compared(check):
            theirs, ours = _tensor(answer, key), _tensor(computed, key)
            if key[0] == "blobs" and (theirs is None or ours is None):
                continue
            if theirs is None or ours is None or self._shares(key, ours, theirs).max(initial=0) > 2:
                return False
            compared = True
        return compared and self.shows(suspect, check, by=1 / 2)

    def shows(self, suspect: Suspect, check: CheckName, by: float = _CLEARLY) -> bool:
        """Whether a port with this mistake would fail a check."""
        computed = self._compute(suspect)
        if computed and greatest_surprise(computed, check, self._precision) > by:
            return True
        return any(shares.max(initial=0) > by for _, shares in self._differences(suspect, check))

    def proves(self, suspect: Suspect) -> bool:
        """Whether a suspect that is reproduced here has so many clearly wrong values that it is no coincidence."""
        assert self.first_failure
        if self.is_random:  # The values are the backend's own draw, which the suspect only has to admit.
            return False
        wrong = [values[shares > _CLEARLY] for values, shares in self._differences(suspect, self.first_failure.check)]
        distinct = np.unique(np.concatenate([[], *(values.ravel()[:1000] for values in wrong)]))
        return int(np.count_nonzero(distinct[np.isfinite(distinct)] % 1)) >= _TELLING_VALUES

    def _differences(self, suspect: Suspect, check: CheckName) -> list[tuple[Array, Array]]:
        """The suspect's tensors of one check, each with its errors in tolerances against Caffe's."""
        computed = self._compute(suspect)
        found = []
        for key in self._prepared.compared(check) if computed else ():
            values = _tensor(computed, key)
            if values is not None and not np.array_equal(values, self._expected.tensor(key)):
                shares = self._shares(key, self._expected.tensor(key), values)
                found.append((values, np.broadcast_to(shares, values.shape)))
        return found

    def _compute(self, suspect: Suspect) -> Outputs | None:
        if suspect not in self._computed:
            in_play = self.has_in_play(suspect.mistake.rule)
            self._computed[suspect] = self._run(suspect, self._expected.call) if in_play else None
        return self._computed[suspect]

    def _run(self, suspect: Suspect, call: Call) -> Outputs | None:
        with suppress(Unsupported, Rejected, Undefined), np.errstate(all="ignore"):
            return suspect.compute(call)
        return None

    def _shares(self, key: Key, wanted: Array, actual: Array) -> Array:
        """The errors in tolerances. Those of Caffe's answer serve for a tensor of the same shape."""
        if wanted.shape != actual.shape:
            return np.asarray(np.inf)
        if wanted.shape != self._expected.tensor(key).shape:
            relative = self._precision.relative(64)
            return tolerance_shares(wanted, actual, Tolerance(relative, relative * largest(wanted)))
        if key not in self._tolerances:
            self._tolerances[key] = self._expected.tolerance(key, self._precision)
        return tolerance_shares(wanted, actual, self._tolerances[key])


def _tensor(outputs: Outputs | None, key: Key) -> Array | None:
    group = getattr(outputs, key[0], None) or ()
    if key[1] >= len(group) or group[key[1]] is None:
        return None
    return np.asarray(group[key[1]], np.float32)
