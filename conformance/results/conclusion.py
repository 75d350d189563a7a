"""The last step of a run, which needs all of its results together."""

from dataclasses import replace

from conformance.results import Run
from conformance.results.blame import blame, rule_texts
from conformance.results.expected_failures import apply_expected_failures


def conclude(run: Run) -> Run:
    """Diagnose a run and apply its expected failures. Do it again after merging runs."""
    results = blame(run.results)
    return apply_expected_failures(replace(run, results=tuple(results), rules=run.rules | rule_texts(results)))
