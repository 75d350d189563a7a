"""Says in words what a run has shown of each backend, and what it has not."""

from collections import Counter
from collections.abc import Iterable, Sequence

from conformance.errors import plural
from conformance.layers.lookup import EXTRAS
from conformance.results import BAD, FAILURES, PROFILES, BackendInfo, Profile, Result, Run, passed_something

_OUTSIDE = {"inference": "TRAIN, gradients, edge rules and refusals", "training": "edge rules and refusals"}
_NAMED = 4  # More layers than this are counted instead.


def widest_profile(results: Sequence[Result], held_to: Profile, excused: bool = True) -> Profile | None:
    """The widest profile, up to `held_to`, that some results of one backend meet.

    With `excused`, an expected failure does not stand in the way. Missing gradients always do.
    """
    if not passed_something(results):
        return None
    in_the_way = {*FAILURES} if excused else {*FAILURES, "xfail"}
    widest = None
    for profile in PROFILES[: PROFILES.index(held_to) + 1]:
        if any(r.profile == profile and (r.status in in_the_way or r.lacks) for r in results):
            break
        widest = profile
    is_empty = widest == "inference" and all(result.layer in EXTRAS for result in results)
    return None if is_empty else widest


def profile_checked(run: Run, backend: BackendInfo) -> Profile | None:
    """The widest profile that the run can show of a backend. Hand-picked cases show no wider one than they reach."""
    results = run.results_of(backend.name)
    if backend.profile is None or not results:
        return None
    reach = backend.profile
    if run.filter or run.case_files:
        reach = max((result.profile or "inference" for result in results), key=PROFILES.index)
    return min(reach, backend.profile, key=PROFILES.index)


def profile_met(run: Run, backend: BackendInfo) -> Profile | None:
    """The widest profile that a backend meets."""
    checked = profile_checked(run, backend)
    return widest_profile(run.results_of(backend.name), checked) if checked else None


def backend_verdict(run: Run, backend: BackendInfo) -> list[str]:
    """A few sentences: what the backend meets, and what was not checked."""
    results = run.results_of(backend.name)
    sentences = []
    if backend.profile and results:
        sentences.append(_what_it_meets(run, backend, results))
    sentences += [f"Asked for and not checked: {gap}." for gap in backend.gaps]
    networks = [network for network in run.networks if network.backend == backend.name]
    sentences += [f"Compared at {_joined(network.sizes)}." for network in networks if network.sizes]
    unchecked = [what for network in networks for what in network.unchecked]
    if not networks and results:
        unchecked = _unchecked(run, backend, results)
    if unchecked:
        sentences.append(f"Not checked: {'; '.join(unchecked)}.")
    return sentences


def _what_it_meets(run: Run, backend: BackendInfo, results: Sequence[Result]) -> str:
    met = profile_met(run, backend)
    if met is None:
        return "Meets no profile."
    layers = _passed_layers(results).difference(EXTRAS if met == "inference" else ())  # They have no part in it.
    sentence = f"Meets the profile {met} on {_layers(layers)}"
    without_excuses = widest_profile(results, met, excused=False)
    if without_excuses != met:
        sentence += f", apart from its expected failures; without them, {without_excuses or 'no profile'}"
    return f"{sentence}." if run.complete else f"{sentence}, as far as it was run."


def _unchecked(run: Run, backend: BackendInfo, results: Sequence[Result]) -> list[str]:
    unchecked = []
    if backend.profile in _OUTSIDE:
        unchecked.append(f"{_OUTSIDE[backend.profile]}, which are outside the profile {backend.profile}")
    if run.filter or run.shard or run.case_files:
        unchecked.append("whatever the selected cases do not show")
    unsupported = [result for result in results if result.status == "unsupported"]
    supported = {r.layer for r in results if r.status != "unsupported" and r.check != "reject"}
    absent = {result.layer for result in unsupported if result.check != "reject"} - supported
    if absent:
        unchecked.append(f"{_layers(absent)}, which it does not support")
    counts = Counter[str | None](result.lacks for result in unsupported if result.layer not in absent)
    for lacks, words in (("gradients", "gradients"), ("TRAIN", "the phase TRAIN")):
        if counts[lacks]:
            unchecked.append(f"{words} in {plural(counts[lacks], 'check')}")
    if counts[None]:
        unchecked.append(f"{plural(counts[None], 'other check')} that it does not support")
    return unchecked


def run_verdict(run: Run) -> str:
    """The outcome of the whole run in one sentence."""
    counts = Counter(result.status for result in run.results)
    against = f"Caffe {run.revision}"
    if run.shard:
        against += f" (shard {run.shard[0]} of {run.shard[1]})"
    if not run.complete:
        return f"Incomplete: only {len(run.results):,} checks were run against {against}."
    if bad := sum(count for status, count in counts.items() if status in BAD):
        if run.has_only_networks:
            return f"Does not conform to {against}: {_wrong_networks(run)}."
        wrong = {result.backend for result in run.results if result.status in BAD}
        held_to = _widest(backend.profile for backend in run.backends if backend.name in wrong)
        return f"Does not conform to {against}{held_to}: {bad:,} of {len(run.results):,} checks went wrong."
    if missing := [backend.name for backend in run.backends if backend.unavailable and backend.required]:
        return f"No verdict: {', '.join(missing)} cannot run."
    if run.passed_nothing() or not run.results:
        return f"Does not conform to {against}: {', '.join(run.passed_nothing()) or 'the run'} passed nothing."
    if gaps := [f"{backend.name}: {gap}" for backend in run.backends for gap in backend.gaps]:
        return f"Not shown to conform to {against} ({'; '.join(gaps)})."

    apart = []
    if counts["xfail"]:
        apart.append(plural(counts["xfail"], "expected failure"))
    if counts["unsupported"]:
        apart.append(plural(counts["unsupported"], "unsupported check"))
    return f"Conforms to {against}{_scope(run)}{f', apart from {_joined(apart)}' if apart else ''}."


def _wrong_networks(run: Run) -> str:
    """What went wrong in a run of whole models or training runs, in terms of those and not of checks."""
    if len(run.networks) > 1:
        wrong = sum(bool(run.faults_of(network)) for network in run.networks)
        return f"{wrong} of {len(run.networks)} ports went wrong"
    [network] = run.networks
    faults, first = plural(len(run.faults_of(network)), "fault"), network.first_wrong_step
    if not network.solver:
        return f"{faults} in a net of {network.extent}"
    if first is None:
        return f"{faults} in the training loop"
    return f"training departs at step {network.steps.index(first) + 1} (iteration {first.iteration})"


def _scope(run: Run) -> str:
    """What every backend of a run without failures was shown to have right."""
    if run.has_only_networks:
        if len(run.networks) > 1:
            return f" in {len(run.networks)} ports"
        [network] = run.networks
        over = f" over {network.extent}" if network.solver else ""
        return f"{over} at {_joined(network.sizes)}" if network.sizes else over
    of_networks = {network.backend for network in run.networks}
    backends = [backend for backend in run.backends if not backend.unavailable and backend.name not in of_networks]
    if not backends:
        return ""
    layers = set.intersection(*(_passed_layers(run.results_of(backend.name)) for backend in backends))
    scope = f" on {_layers(layers)}" if layers - {""} else ""
    if run.filter or run.case_files:
        scope = f" on {plural(len({result.case for result in run.results}), 'selected case')}"
    return scope + _narrowest(profile_met(run, backend) for backend in backends)


def _narrowest(profiles: Iterable[Profile | None]) -> str:
    known = [profile for profile in profiles if profile]
    return f" under the profile {min(known, key=PROFILES.index)}" if known else ""


def _widest(profiles: Iterable[Profile | None]) -> str:
    """What fails a narrower profile fails a wider one too, so this is true of every backend that has failed."""
    known = [profile for profile in profiles if profile]
    return f" under the profile {max(known, key=PROFILES.index)}" if known else ""


def _passed_layers(results: Sequence[Result]) -> set[str]:
    computing = [result for result in results if result.check != "reject"]
    return {result.layer for result in computing or results if result.status in ("pass", "xpass")}


def _layers(layers: set[str]) -> str:
    if len(layers) <= _NAMED:
        return _joined(sorted(layers))
    return _joined([f"{len(layers.difference(EXTRAS))} layers", *sorted(layers.intersection(EXTRAS))])


def _joined(words: Sequence[str]) -> str:
    """The words as a list in a sentence: "a, b and c"."""
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))
