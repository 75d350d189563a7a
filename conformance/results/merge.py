"""Makes one run of several: of different backends, different cases, or the shards of a run."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice

from conformance.errors import InputError
from conformance.results import BAD, CHECKS, PROFILES, BackendInfo, CaseInfo, Result, Run
from conformance.results.conclusion import conclude
from conformance.results.expected_failures import as_plain_pass

_NAMED_SHARDS = 20


def check_revisions(runs: Mapping[str, Run]) -> None:
    sources = {run.revision: source for source, run in runs.items()}
    if len(sources) > 1:
        which = ", ".join(f"{source} is of Caffe {revision}" for revision, source in sources.items())
        raise InputError(f"the results are of different revisions: {which}")


def merge(runs: Mapping[str, Run]) -> Run:
    """The runs, keyed by their files, as one. It is incomplete if one of them is, or if a shard is missing."""
    check_revisions(runs)
    _check_duplicates(runs)
    # A port's expected failures must not excuse another's, so only runs that share them are joined.
    families: dict[object, list[Run]] = defaultdict(list)
    for source, run in runs.items():
        entries = tuple(replace(entry, place="") for entry in run.expected_failures)
        families[(run.cases_hash, run.shard[1], entries) if run.shard else source].append(run)
    whole = union([_join_shards(family) if family[0].shard else family[0] for family in families.values()])
    gaps = [*_missing_shards(runs.values())]
    gaps += [f"{source} is incomplete." for source, run in runs.items() if not run.complete and len(runs) > 1]
    return replace(whole, shard=None, complete=whole.complete and not gaps, notes=(*gaps, *whole.notes))


def _check_duplicates(runs: Mapping[str, Run]) -> None:
    seen: dict[tuple[str, str, str], tuple[str, str]] = {}
    for source, run in runs.items():
        for result in run.results:
            first, status = seen.setdefault(result.identity, (source, result.status))
            if status != result.status:
                raise InputError(
                    f"conflicting results for the {result.check} check of {result.case} on {result.backend}: "
                    f"{status} in {first}, {result.status} in {source}; to compare two runs, use --against"
                )


def _missing_shards(runs: Iterable[Run]) -> Iterator[str]:
    present: dict[tuple[str, int, str], set[int]] = defaultdict(set)
    for run in runs:
        for backend in run.backends:
            if run.shard and not backend.unavailable:
                present[run.cases_hash, run.shard[1], backend.name].add(run.shard[0])
    lacking: dict[tuple[str, str], list[str]] = defaultdict(list)
    for (cases, count, name), found in present.items():
        if missing := list(islice((f"{i}/{count}" for i in range(1, count + 1) if i not in found), _NAMED_SHARDS)):
            more = count - len(found) - len(missing)
            shards = ", ".join(missing) + (f" and {more:,} more" if more else "")
            lacking[cases, shards].append(name)
    for (cases, shards), names in lacking.items():
        yield f"Missing shard {shards} for {', '.join(names)} (cases {cases})."


def _join_shards(shards: list[Run]) -> Run:
    """The shards as the single run would have been: in its order, with its expected failures judged as a whole."""
    shards = sorted(shards, key=lambda run: run.shard or ())
    positions: dict[str, tuple[int, tuple[int, int] | None]] = {}
    for run in shards:  # The cases were dealt out in turn.
        for turn, case in enumerate(dict.fromkeys(result.case for result in run.results)):
            positions.setdefault(case, (turn, run.shard))
    joined = union(shards)
    backends = {backend.name: i for i, backend in enumerate(joined.backends)}
    ordered = sorted(joined.results, key=lambda r: (backends[r.backend], positions[r.case], CHECKS.index(r.check)))
    return conclude(
        replace(
            joined,
            results=tuple(as_plain_pass(result) if result.status == "xpass" else result for result in ordered),
            expected_failures=shards[0].expected_failures,
            shard=shards[0].shard if any(_missing_shards(shards)) else None,
        )
    )


def union(runs: Sequence[Run]) -> Run:
    """The runs side by side. A check that is in several of them stands with its worst result."""
    if len(runs) == 1:
        return runs[0]
    results: dict[tuple[str, str, str], Result] = {}
    for run in runs:
        for result in run.results:
            if result.identity not in results or result.status in BAD:
                results[result.identity] = result
    layers = dict.fromkeys(layer for run in runs for layer in run.layers)
    environments = [run.environment for run in runs]
    dates = [environment["date"] for environment in environments if "date" in environment]
    names = dict.fromkeys(backend.name for run in runs for backend in run.backends)
    networks = {(network.name, network.backend): network for run in runs for network in run.networks}
    return Run(
        results=tuple(results.values()),
        backends=tuple(_backend([b for run in runs for b in run.backends if b.name == name]) for name in names),
        revision=runs[0].revision,
        environment=_combined(environments) | ({"date": max(dates)} if dates else {}),
        cases_hash=_distinct(run.cases_hash for run in runs),
        complete=all(run.complete for run in runs),
        layers=tuple(layers) if all(run.layers for run in runs) else (),
        filter=_distinct(run.filter for run in runs),
        cases=_case_infos(runs),
        rules={rule: text for run in runs for rule, text in run.rules.items()},
        expected_failures=tuple(dict.fromkeys(entry for run in runs for entry in run.expected_failures)),
        notes=tuple(dict.fromkeys(note for run in runs for note in _attributed_notes(run))),
        seconds=round(sum(run.seconds for run in runs), 2),
        networks=tuple(networks.values()),
        case_files=tuple(dict.fromkeys(file for run in runs for file in run.case_files)),
    )


def _attributed_notes(run: Run) -> list[str]:
    """A model's notes under the name of its port, since they will stand among those of others."""
    if len(run.networks) != 1 or len(run.backends) != 1:
        return list(run.notes)
    of_faults = {result.note for result in run.results}
    return [note if note in of_faults else f"{run.backends[0].name}: {note}" for note in run.notes]


def _case_infos(runs: Sequence[Run]) -> dict[str, CaseInfo]:
    """Two models may each have a layer of one name. Neither is kept then, so that none is shown for the other."""
    infos = {case: info for run in runs for case, info in run.cases.items()}
    ambiguous = {case for run in runs for case, info in run.cases.items() if info.prototxt != infos[case].prototxt}
    return {case: info for case, info in infos.items() if case not in ambiguous}


def renamed(run: Run, backend: str) -> Run:
    """A run of one backend with another name for it, under which it can stand beside others of its name."""
    return replace(
        run,
        results=tuple(replace(result, backend=backend) for result in run.results),
        backends=tuple(replace(info, name=backend) for info in run.backends),
        networks=tuple(replace(network, backend=backend) for network in run.networks),
    )


def _backend(infos: list[BackendInfo]) -> BackendInfo:
    """A default backend counts as available if it ran anywhere. One that was asked for and could not run does not."""
    ran = [info for info in infos if not info.unavailable] or infos
    return replace(
        next((info for info in infos if info.unavailable and info.required), ran[0]),
        precision=_distinct(info.precision for info in ran),
        device=_distinct(info.device for info in ran),
        versions=_combined([info.versions for info in ran]),
        profile=min((info.profile for info in ran if info.profile), key=PROFILES.index, default=None),
        gaps=tuple(dict.fromkeys(gap for info in infos for gap in info.gaps)),
    )


def _distinct(texts: Iterable[str]) -> str:
    return " / ".join(dict.fromkeys(filter(None, texts)))


def _combined(mappings: list[dict[str, str]]) -> dict[str, str]:
    return {key: _distinct(other.get(key, "") for other in mappings) for mapping in mappings for key in mapping}
