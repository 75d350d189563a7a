"""Finds the known mistakes that a backend makes in one layer.

That a mistake reproduces one failure is little evidence: an Accuracy of 0 instead of 1 fits nearly any. So a mistake
is confirmed only if the backend passes no case on which the mistake would show, and if it reproduces either a tensor
of many wrong values or most of the cases on which it shows.
"""

from collections.abc import Sequence

from conformance.cases.rules import is_basic
from conformance.check.diagnose.observed import Observed, Suspect
from conformance.layers.mistake import Mistake

_MOST_SEARCHES = 30  # Of failures on which every mistake is tried. A known one shows in the simplest cases.


def simplicity(observed: Observed) -> tuple[int, int, str]:
    """Sorts the cases with the fewest rules in play first, and then the smallest."""
    rules = {rule for result in observed.results.values() for rule in result.rules if not is_basic(rule)}
    return len(rules), observed.size, observed.case.id


def reproducing(observed: Observed, mistakes: Sequence[Mistake]) -> list[Suspect]:
    """The mistakes that give the backend's values on one failing case."""
    in_play = [mistake for mistake in mistakes if observed.has_in_play(mistake.rule)]
    return [each for mistake in in_play for each in observed.suspects(mistake) if observed.is_reproduced_by(each)]


def confirmed_causes(evidence: Sequence[Observed], mistakes: Sequence[Mistake]) -> list[Suspect]:
    """The mistakes that the evidence confirms, in the order in which they were found."""
    confirmed: list[Suspect] = []
    refuted: set[Suspect] = set()
    searches = 0
    for failure in sorted((each for each in evidence if each.answer), key=simplicity):
        if is_explained(failure, confirmed):
            continue
        if (searches := searches + 1) > _MOST_SEARCHES:
            break
        support = {}
        for suspect in reproducing(failure, mistakes):
            if suspect in refuted or _is_refuted(suspect, evidence):
                refuted.add(suspect)
            elif count := _support(suspect, evidence, confirmed):
                support[suspect] = count
        if support:
            confirmed.append(max(support, key=support.__getitem__))
    return _without_redundant(confirmed, evidence)


def is_explained(observed: Observed, causes: Sequence[Suspect]) -> bool:
    """Whether a failure is what the causes give, or one that they would bring about whatever else is wrong."""
    failure = observed.first_failure
    if failure is None or failure.status != "fail":
        return False
    return any(observed.is_reproduced_by(cause) or observed.shows(cause, failure.check) for cause in causes)


def _is_refuted(suspect: Suspect, evidence: Sequence[Observed]) -> bool:
    for observed in evidence:
        for result in observed.results.values():
            could_refute = result.status == "pass" and suspect.mistake.rule in result.rules
            if could_refute and observed.shows(suspect, result.check):
                return True
    return False


def _support(suspect: Suspect, evidence: Sequence[Observed], others: Sequence[Suspect]) -> int:
    """How many failures a suspect reproduces, or 0 if that may be by chance."""
    reproduced, missed = [], 0
    for observed in evidence:
        failure = observed.first_failure
        if failure is None or observed.answer is None:
            continue
        if observed.is_reproduced_by(suspect):
            reproduced.append(observed)
        elif not is_explained(observed, others):
            is_plain = all(map(is_basic, failure.rules))
            missed += 1 if is_plain or observed.shows(suspect, failure.check) else 0
    if any(observed.proves(suspect) for observed in reproduced) or len(reproduced) > missed:
        return len(reproduced)
    return 0


def _without_redundant(causes: list[Suspect], evidence: Sequence[Observed]) -> list[Suspect]:
    """A cause that was found early goes again if later ones reproduce all that it does."""
    kept = list(causes)
    for cause in causes[:-1]:
        others = [other for other in kept if other != cause]
        own = (observed for observed in evidence if observed.is_reproduced_by(cause))
        if all(any(map(observed.is_reproduced_by, others)) for observed in own):
            kept.remove(cause)
    return kept
