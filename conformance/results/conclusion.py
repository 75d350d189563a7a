"""The last step of a run, which needs all of its results together."""

from dataclasses import replace

from conformance.results import BAD, BackendInfo, Run, passed_something
from conformance.results.broken_rules import rule_texts
from conformance.results.expected_failures import apply_expected_failures

CHOSEN_BY_PYTEST = "(chosen by pytest)"  # The filter of a run from which pytest has deselected items.


def conclude(run: Run) -> Run:
    """Apply a run's expected failures, and note its broken rules and its gaps. Do it again after joining shards."""
    run = apply_expected_failures(replace(run, rules=rule_texts(run.results) | run.rules))
    return replace(run, backends=tuple(_with_idle_layers(run, backend) for backend in run.backends))


def _with_idle_layers(run: Run, backend: BackendInfo) -> BackendInfo:
    """The backend with a gap for each layer that the user has named and of which nothing was shown to be right."""
    if backend.unavailable or run.shard or not run.complete:
        return backend
    results, gaps = run.results_of(backend.name), list(backend.gaps)
    for layer in run.layers:
        own = [result for result in results if result.layer == layer]
        if passed_something(own) or any(result.status in BAD for result in own):
            continue
        if any(result.status == "xfail" and result.check != "reject" for result in own):
            gaps.append(f"no check of {layer} passed")
        elif own:
            gaps.append(f"it does not support {layer}")
        elif run.filter != CHOSEN_BY_PYTEST:
            gaps.append(f"no check of {layer} is in the selection")
    return replace(backend, gaps=tuple(gaps))
