"""The mistake that every detector with a confidence threshold can make: another number for it."""

from dataclasses import replace

from conformance import Call, Outputs
from conformance_forks.selection import USUAL_MIN_SCORES
from conformance_numpy.mistakes import Mistakes, golden_as, layer_of


def _higher_thresholds(call: Call, theirs: Outputs) -> list[float]:
    return _roundest_first([each for each in USUAL_MIN_SCORES if each > layer_of(call).suppression.min_score + 1e-6])


def _lower_thresholds(call: Call, theirs: Outputs) -> list[float]:
    lower = [each for each in (0.0, *USUAL_MIN_SCORES) if each < layer_of(call).suppression.min_score - 1e-6]
    return _roundest_first(lower)


def _roundest_first(thresholds: list[float]) -> list[float]:
    """Within a model only the first few proposals are tried, and these are the commonest."""
    return sorted(thresholds, key=lambda each: each not in (0, 0.01, 0.02, 0.05, 0.1, 0.2, 0.25, 0.3, 0.4, 0.5))


def add_threshold_mistakes(mistake: Mistakes, rule: str) -> None:
    @mistake(
        rule, "it drops more rows for their scores, as a confidence_threshold of {number:g} does", _higher_thresholds
    )
    def higher_confidence_threshold(call: Call, threshold: float) -> Outputs:
        return golden_as(call, suppression=replace(layer_of(call).suppression, min_score=threshold))

    @mistake(rule, "it keeps rows with lower scores, as a confidence_threshold of {number:g} does", _lower_thresholds)
    def lower_confidence_threshold(call: Call, threshold: float) -> Outputs:
        return higher_confidence_threshold(call, threshold)
