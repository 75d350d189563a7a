"""Gathers the evidence about a backend's layers, and writes what it shows into the failing results."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from conformance.backends.registry import known_mistakes
from conformance.cases.case import Case
from conformance.cases.load import bundled_cases, is_bundled
from conformance.check.diagnose.asking import Host, ask
from conformance.check.diagnose.causes import cause_on_one_path, confirmed_causes, is_explained
from conformance.check.diagnose.experiments import repeat, where_it_starts
from conformance.check.diagnose.observed import Observed
from conformance.check.diagnose.showcases import shown_rules
from conformance.check.diagnose.suspect import Suspect
from conformance.check.judge import SMALL_CASE, CaseResults, Terms
from conformance.check.prepare import prepare
from conformance.layers.definition import Kind
from conformance.layers.mistake import Mistake
from conformance.layers.tolerance import PRECISIONS
from conformance.results import CheckName, Result

_MOST_LARGE = 12  # Of a layer's larger failures, so many are searched for a cause.
_MOST_EXPERIMENTS = 4  # Layers with unexplained failures that are asked about further. A rerun does it for any.


@dataclass(frozen=True)
class _LayerFaults:
    """What the bundled cases of one layer show."""

    mistakes: list[Mistake]  # All that were tried.
    causes: list[Suspect]
    rules: dict[CheckName, dict[str, bool]]  # As `shown_rules` gives them.


class Diagnoser:
    """Explains the failures of one backend. It keeps what it has found out about each layer."""

    def __init__(self, host: Host, terms: Terms) -> None:
        self._host, self._terms = host, terms
        self._faults: dict[Kind, _LayerFaults] = {}
        self._examined: set[Kind] = set()

    def explain(self, cases: Mapping[str, Case], outcomes: Sequence[CaseResults]) -> list[CaseResults]:
        """The outcomes, with a rule, a cause or observations on their failures as far as these can be shown."""
        failing_layers = {cases[outcome.case].kind for outcome in outcomes if outcome.info}
        by_layer: dict[Kind, list[Observed]] = defaultdict(list)
        for outcome in sorted(outcomes, key=lambda outcome: outcome.case):
            if cases[outcome.case].kind in failing_layers:
                by_layer[cases[outcome.case].kind].append(self._observed(cases[outcome.case], outcome))
        explained: dict[str, tuple[Result, ...]] = {}
        unexplained = []
        for layer, own in by_layer.items():
            failing = [observed for observed in own if any(result.failure for result in observed.results.values())]
            explained |= self._explain_layer(layer, own, failing)
            left = _left_unexplained(failing, explained)
            if left and layer not in self._examined and len(self._examined) < _MOST_EXPERIMENTS:
                self._examined.add(layer)
                self._host.expect_restart()
                unexplained.append(min(left, key=lambda each: (each.size, each.case.id)).case)
        explained |= self._experiment(unexplained, explained)
        return [replace(o, results=explained[o.case]) if o.case in explained else o for o in outcomes]

    def _observed(self, case: Case, outcome: CaseResults) -> Observed:
        return Observed(case, outcome, self._terms.revision, PRECISIONS[self._host.info.precision])

    def _explain_layer(
        self, layer: Kind, own: list[Observed], failing: list[Observed]
    ) -> dict[str, tuple[Result, ...]]:
        explained = {each.case.id: tuple(map(_blame_refusal, each.results.values())) for each in failing}
        wrong = [each for each in failing if each.first_failure and each.first_failure.check != "reject"]
        if not wrong:
            return explained
        if layer not in self._faults:
            self._faults[layer] = self._investigate(layer, own)
        faults = self._faults[layer]
        for observed in _large(wrong)[:_MOST_LARGE]:
            self._fetch_answer(observed)
        for observed in wrong:
            explained[observed.case.id] = _blame(observed, faults)
        # The user's own cases may take a path that no bundled case takes.
        left = [
            each for each in wrong if each.answer and not is_bundled(each.case) and _is_open(explained[each.case.id])
        ]
        for cause in cause_on_one_path(left, (), faults.mistakes):
            reproduced = [observed for observed in left if observed.is_reproduced_by(cause)]
            explained |= {each.case.id: _with_blame(each, cause.mistake.rule, cause) for each in reproduced}
        return explained

    def _investigate(self, layer: Kind, known: list[Observed]) -> _LayerFaults:
        """See what the layer's bundled cases show together."""
        everything, is_complete = self._evidence(layer, known)
        small = [each for each in everything if each.is_small]
        mistakes = known_mistakes(layer)
        causes = confirmed_causes(small, mistakes)
        for observed in _large([each for each in everything if each.first_failure])[:_MOST_LARGE]:
            self._fetch_answer(observed)
        left = [each for each in everything if each.answer and not is_explained(each, causes)]
        causes += cause_on_one_path(left, small, mistakes)
        rules: dict[CheckName, dict[str, bool]] = {}
        if is_complete:
            rules["forward"] = shown_rules(_open_checks(everything, causes, "forward"))
            rules["backward"] = shown_rules(_open_checks(everything, causes, "backward"))
        return _LayerFaults(mistakes, causes, rules)

    def _evidence(self, layer: Kind, known: list[Observed]) -> tuple[list[Observed], bool]:
        """The results of the layer's bundled cases, which are run unless they are known, and whether all answered.

        A large case is left out if the small ones show that it is bound to fail. It would tell nothing new, and a
        port that mixes up its axes can take gigabytes over it.
        """
        cases = {case.id: case for case in bundled_cases(layer, self._terms.revision) if not case.expects_rejection}
        found = {each.case.id: each for each in known if each.case.id in cases and is_bundled(each.case)}

        def run(wanted: Iterable[str]) -> None:
            for outcome in ask(self._host, [cases[case] for case in wanted if case not in found], self._terms):
                found[outcome.case] = self._observed(cases[outcome.case], outcome)

        large: dict[str, Sequence[str]] = {}  # For each such case, the rules in play in its forward check.
        for case in () if layer.may_be_random else cases.values():
            forward = found[case.id].results.get("forward") if case.id in found else None
            if forward and forward.rules and forward.size > SMALL_CASE:  # Its values need not be made again.
                large[case.id] = forward.rules
            elif case.id not in found or not found[case.id].is_small:
                prepared = prepare(case, self._terms.revision)
                if prepared.size > SMALL_CASE:
                    large[case.id] = prepared.rules_in_play.get("forward", ())
        run(case for case in cases if case not in large)
        failing = _mostly_failing_rules([each for case, each in found.items() if case not in large])
        wanted = [case for case in cases if failing.isdisjoint(large.get(case, ()))]
        run(case for case in wanted if case in large)
        return [found[case] for case in wanted if case in found], all(case in found for case in wanted)

    def _fetch_answer(self, observed: Observed) -> None:
        """Ask for the wrong answer to a large case, which a run does not keep."""
        if observed.answer is None and observed.first_failure and observed.first_failure.status == "fail":
            [outcome] = self._host.judge([observed.case], replace(self._terms, keep_answers_up_to=math.inf))
            observed.answer = outcome.answer

    def _experiment(
        self, cases: list[Case], explained: Mapping[str, tuple[Result, ...]]
    ) -> dict[str, tuple[Result, ...]]:
        """The results of some cases, each of another layer, with what asking about them again shows."""
        is_fresh = bool(cases) and self._host.restart()
        failures = [next(result for result in explained[case.id] if result.failure) for case in cases]
        repeats = [repeat(self._host, case, failure, self._terms, is_fresh) for case, failure in zip(cases, failures)]
        observed = {}
        for case, failure, repeated in zip(cases, failures, repeats):
            seen = (repeated,) if repeated else tuple(where_it_starts(self._host, case, failure, self._terms))
            observed[case.id] = tuple(replace(r, observations=seen) if r is failure else r for r in explained[case.id])
        return observed


def _mostly_failing_rules(evidence: Sequence[Observed]) -> set[str]:
    """The rules that are in play in several forward checks, of which more than three quarters fail."""
    checks, failures = Counter[str](), Counter[str]()
    for observed in evidence:
        if (result := observed.results.get("forward")) and result.status != "unsupported":
            checks.update(result.rules)
            failures.update(result.rules if result.failure else ())
    return {rule for rule, count in checks.items() if count >= 3 and failures[rule] > 0.75 * count}


def _large(observations: Sequence[Observed]) -> list[Observed]:
    """Those that are not small, the least large first."""
    return sorted((each for each in observations if not each.is_small), key=lambda each: (each.size, each.case.id))


def _left_unexplained(failing: Sequence[Observed], explained: Mapping[str, Sequence[Result]]) -> list[Observed]:
    """The failures worth an experiment: no rule that is known to be broken is in play on them.

    A random layer's are left out, since its answer is meant to differ from call to call.
    """
    broken = {result.rule for each in failing for result in explained[each.case.id] if result.rule}
    left = [each for each in failing if _is_open(explained[each.case.id])]
    return [each for each in left if not any(map(each.has_in_play, broken)) and not each.is_random]


def _is_open(results: Sequence[Result]) -> bool:
    """Whether the first failure of a case is a wrong answer or an exception that no rule explains."""
    first = next((result for result in results if result.failure), None)
    return first is not None and first.check != "reject" and bool(first.rules) and not first.rule


def _blame_refusal(result: Result) -> Result:
    """A port that answers what Caffe rejects breaks the very rule by which Caffe rejects it."""
    if result.check == "reject" and result.status == "fail" and len(result.rules) == 1:
        return replace(result, rule=result.rules[0])
    return result


def _open_checks(evidence: Sequence[Observed], causes: Sequence[Suspect], check: CheckName) -> list[Result]:
    """The checks of one kind that pass, or that are the first of their case to fail and may not follow from a cause."""
    found = []
    for observed in evidence:
        result = observed.results.get(check)
        if result is None or not result.rules:
            continue
        if result is observed.first_failure:
            if observed.answer:
                may_follow = is_explained(observed, causes)
            else:  # It is large, or an exception.
                may_follow = any(cause.mistake.rule in result.rules for cause in causes)
            if not may_follow:
                found.append(result)
        elif result.status == "pass":
            found.append(result)
    return found


def _blame(observed: Observed, faults: _LayerFaults) -> tuple[Result, ...]:
    """The results of a failing case, by what the bundled cases have shown."""
    failure = observed.first_failure
    assert failure
    for cause in faults.causes:
        if observed.is_reproduced_by(cause):
            return _with_blame(observed, cause.mistake.rule, cause)
    for rule, always_fails in faults.rules.get(failure.check, {}).items():
        if rule in failure.rules and (always_fails or rule == failure.cited):
            return _with_blame(observed, rule, None)
    for cause in faults.causes if observed.answer else ():
        if observed.shows(cause, failure.check):  # It is made here too, along with something else.
            return _with_blame(observed, cause.mistake.rule, None)
    return tuple(observed.results.values())


def _with_blame(observed: Observed, rule: str, cause: Suspect | None) -> tuple[Result, ...]:
    """A backward check that fails after the forward check takes its rule, and its cause if that fits it too."""
    results = []
    for result in observed.results.values():
        if result.failure and result.rules:
            fits = cause and observed.is_reproduced_by(cause, result.check)
            result = replace(result, rule=rule, cause=cause.words if cause and fits else None)
        results.append(result)
    return tuple(results)
