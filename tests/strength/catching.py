"""Runs a layer's bundled cases up to the first failure, without the diagnosis, which would take ten times as long."""

from functools import lru_cache

from conformance.cases.load import bundled_cases
from conformance.check.judge import Terms, judge
from conformance.check.prepare import prepare
from conformance.layers.lookup import definition_class


@lru_cache(maxsize=1)
def prepared_cases(layer, revision):
    """The smallest come first. Tests of one layer follow each other, so one layer is enough to keep."""
    return sorted(
        (prepare(case, revision) for case in bundled_cases(definition_class(layer), revision)),
        key=lambda each: each.size,
    )


def first_failure(backend, layer, revision="1.0", profile="strict"):
    """The first failing result, or None."""
    terms = Terms(revision, profile, keep_answers_up_to=0)
    outcomes = (judge(prepared, backend, "port", terms) for prepared in prepared_cases(layer, revision))
    return next((result for outcome in outcomes for result in outcome.results if result.failure), None)
