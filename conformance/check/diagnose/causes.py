"""Finds the known mistakes that a backend makes in one layer.

That a mistake reproduces one failure is little evidence: an Accuracy of 0 instead of 1 fits nearly any. So a mistake
is confirmed only if the backend passes no case on which the mistake would show, and if it reproduces either a tensor
of many wrong values or most of the cases on which it shows. A mistake that is made on one path only, such as for
top-1, does not meet that. It is confirmed if it reproduces most of the failures that are left.
"""

from collections.abc import Sequence
from dataclasses import replace

from conformance.check.diagnose.observed import Observed
from conformance.check.diagnose.suspect import Suspect
from conformance.layers.mistake import Mistake
from conformance.results import CheckName

_MOST_SEARCHES = 30  # Of failures on which every mistake is tried. A known one shows in the simplest cases.
_FEWEST_ON_ONE_PATH = 5  # Failures that a mistake must reproduce if the backend does not always make it.


def simplicity(observed: Observed) -> tuple[int, int, str]:
    """Sorts the cases with the fewest rules in play first, and then the smallest."""
    return len(observed.special_rules), observed.size, observed.case.id


def reproducing(observed: Observed, mistakes: Sequence[Mistake]) -> list[Suspect]:
    """The mistakes that give the backend's values on one failing case."""
    in_play = [mistake for mistake in mistakes if observed.has_in_play(mistake.rule)]
    return [each for mistake in in_play for each in observed.suspects(mistake) if observed.is_reproduced_by(each)]


def confirmed_causes(evidence: Sequence[Observed], mistakes: Sequence[Mistake]) -> list[Suspect]:
    """The mistakes that the evidence confirms, in the order in which they were found."""
    confirmed: list[Suspect] = []
    refuted: set[tuple[Suspect, CheckName]] = set()
    searches = 0
    for failure in sorted((each for each in evidence if each.answer), key=simplicity):
        if is_explained(failure, confirmed):
            continue
        searches += 1
        if searches > _MOST_SEARCHES:
            break
        assert failure.first_failure
        check, support = failure.first_failure.check, {}
        for suspect in reproducing(failure, mistakes):
            if (suspect, check) in refuted or any(_passes_in_spite_of(suspect, each, check) for each in evidence):
                refuted.add((suspect, check))
            elif count := _support(suspect, evidence, confirmed):
                support[suspect] = count
        if support:
            confirmed.append(max(support, key=support.__getitem__))
    return _without_redundant(confirmed, evidence)


def cause_on_one_path(
    left: Sequence[Observed], evidence: Sequence[Observed], mistakes: Sequence[Mistake]
) -> list[Suspect]:
    """The mistake, if any, that reproduces most of the failures that are `left`, although not every case fails.

    Two thirds are enough if they hold many wrong values. Otherwise it takes nine in ten, several cases, and a quarter
    of those on which it shows. A bare factor is not tried, since a sum that has lost a few terms gives one too.
    """
    mistakes = [mistake for mistake in mistakes if not mistake.is_bare_factor]
    shares = {}
    for failure in sorted(left, key=simplicity)[:4]:
        assert failure.first_failure
        for suspect in reproducing(failure, mistakes):
            reproduced = [observed for observed in left if observed.is_reproduced_by(suspect)]
            is_proven = any(each.proves(suspect) for each in reproduced)
            if len(reproduced) < (2 / 3 if is_proven else 0.9) * len(left):
                continue
            passed = sum(_passes_in_spite_of(suspect, each, failure.first_failure.check) for each in evidence)
            share = len(reproduced) / (len(reproduced) + passed)
            if is_proven or (len(left) >= _FEWEST_ON_ONE_PATH and share >= 1 / 4):
                shares[suspect] = len(reproduced), share
    best = max(shares, key=shares.__getitem__, default=None)
    return [replace(best, is_on_one_path=True)] if best else []


def is_explained(observed: Observed, causes: Sequence[Suspect]) -> bool:
    """Whether a failure is what the causes give, or one that they would bring about whatever else is wrong."""
    failure = observed.first_failure
    if failure is None or failure.status != "fail":
        return False
    return any(observed.is_reproduced_by(cause) or observed.shows(cause, failure.check) for cause in causes)


def _passes_in_spite_of(suspect: Suspect, observed: Observed, check: CheckName) -> bool:
    result = observed.results.get(check)
    if result is None or result.status != "pass" or suspect.mistake.rule not in result.rules:
        return False
    # A mistake in a distribution may well pass on few values, even if Caffe's own draw would not fit it.
    return not observed.is_random and observed.shows(suspect, check)


def _support(suspect: Suspect, evidence: Sequence[Observed], others: Sequence[Suspect]) -> int:
    """How many failures a suspect reproduces, or 0 if that may be by chance.

    Against it count the failures on which it shows with other values, and those of simpler cases: it may be a mere
    special case of whatever is wrong there.
    """
    failures = [each for each in evidence if each.answer and not any(map(each.is_reproduced_by, others))]
    reproduced = [observed for observed in failures if observed.is_reproduced_by(suspect)]
    if any(observed.proves(suspect) for observed in reproduced):
        return len(reproduced)
    if any(other.mistake.rule == suspect.mistake.rule for other in others):
        return 0  # A port hardly breaks one rule in two ways, and answers of 0 or 1 easily fit a second mistake.
    simplest = min(reproduced, key=simplicity).special_rules
    against = 0
    for observed in failures:
        assert observed.first_failure
        if observed in reproduced or is_explained(observed, others):
            continue
        if observed.special_rules <= simplest or observed.shows(suspect, observed.first_failure.check):
            against += 1
    return len(reproduced) if len(reproduced) > max(against, 1) else 0


def _without_redundant(causes: list[Suspect], evidence: Sequence[Observed]) -> list[Suspect]:
    """A cause that was found early goes again if later ones reproduce all that it does."""
    kept = list(causes)
    for cause in causes[:-1]:
        others = [other for other in kept if other != cause]
        own = (observed for observed in evidence if observed.is_reproduced_by(cause))
        if all(any(map(observed.is_reproduced_by, others)) for observed in own):
            kept.remove(cause)
    return kept
