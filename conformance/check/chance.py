"""Tells whether a random answer's tallies can be chance. docs/solvers.md derives the bound."""

import math

from conformance.layers.definition import Outputs
from conformance.layers.tally import TalliedOutputs, Tally
from conformance.layers.tolerance import PRECISIONS, Precision

FALSE_ALARM = 1e-15  # The most often that one tally of a faithful port fails.
_LIMIT = math.log(2 / FALSE_ALARM)


def surprise(tally: Tally, precision: Precision = PRECISIONS["float32"]) -> float:
    """How far a count is from its chance, as a share of what is allowed.

    By Chernoff's bound, n trials of chance p reach a share q with a probability of at most exp(-n * KL(q, p)). Of the
    chances that rounding to the backend's precision can give, the nearest to q counts as p.
    """
    if not tally.trials:
        return 0.0
    share = tally.count / tally.trials
    slack = 2 * max(precision.epsilon, PRECISIONS["float32"].epsilon) * tally.sensitivity
    chance = min(max(share, tally.chance - slack), tally.chance + slack)
    divergence = sum(q * math.log(q / p) for q, p in ((share, chance), (1 - share, 1 - chance)) if q)
    return tally.trials * divergence / _LIMIT


def tallies_of(answer: Outputs, check: str) -> list[Tally]:
    return [tally for tally in answer.tallies if tally.check == check] if isinstance(answer, TalliedOutputs) else []


def greatest_surprise(answer: Outputs, check: str, precision: Precision) -> float:
    return max((surprise(tally, precision) for tally in tallies_of(answer, check)), default=0.0)


def broken_properties(
    answer: Outputs, check: str = "forward", precision: Precision = PRECISIONS["float32"]
) -> list[str]:
    """A sentence for each of the few least likely tallies in the golden's answer that cannot be chance."""
    tallies = sorted(tallies_of(answer, check), key=lambda tally: -surprise(tally, precision))
    return [_describe(tally) for tally in tallies[:3] if surprise(tally, precision) > 1]


def _describe(tally: Tally) -> str:
    share = f"{100 * tally.count / tally.trials:.3g}%"
    return f"{tally.words.format(share)} ({tally.count:,} of {tally.trials:,}); in Caffe, {100 * tally.chance:.3g}%"
