"""Tells a new failure from one that has been found already."""

import itertools
from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from pathlib import Path

from conformance.cases.case import Case
from conformance.cases.rules import is_basic
from conformance.cases.tensors import literal
from conformance.cases.write import case_file_contents
from conformance.check.prepare import PreparedCase
from conformance.files import write_atomically
from conformance.results import Result


@dataclass(frozen=True)
class Finding:
    """A failure, and the case that shows it with all its values written out."""

    result: Result
    case: Case

    @classmethod
    def of(cls, prepared: PreparedCase, result: Result) -> "Finding":
        call, headline = prepared.call, (result.message or "").partition("\n")[0]
        case = replace(
            prepared.case,
            why=f"Found by fuzzing. {result.backend}, {result.check}: {headline}",
            blobs=tuple(map(literal, call.blobs)),
            top_diffs=None if call.top_diffs is None else tuple(map(literal, call.top_diffs)),
            expects_rejection=bool(prepared.rejection),
            revision=prepared.call.revision if prepared.may_refuse else prepared.case.revision,
        )
        return cls(result, case)

    def save(self, folder: Path) -> Case:
        """Write the case into a folder, and return it with its path. No file with other contents is replaced."""
        case = self.case
        for number in itertools.count(2):
            path = folder / f"{case.id}.yaml"
            files = case_file_contents(path, [case])
            if all(not file.exists() or file.read_bytes() == content for file, content in files.items()):
                break
            case = replace(case, id=f"{self.case.id}-{number}")
        for file, content in files.items():
            write_atomically(file, content)
        return replace(case, path=path)


class DistinctFailures:
    """A failure is an old one again if it has the same status, and the rules in play that the old one needs."""

    def __init__(self) -> None:
        self.found: list[Finding] = []
        # For a backend, a layer and a check: how often each set of rules in play failed and passed.
        self._tallies: dict[tuple[str, str, str], Counter[tuple[frozenset[str], bool]]] = defaultdict(Counter)
        self._needs: dict[int, set[str]] = {}

    def observe(self, result: Result, failed: bool) -> None:
        self._tallies[result.backend, result.layer, result.check][frozenset(result.rules), failed] += 1
        self._needs.clear()

    def is_new(self, failure: Result) -> bool:
        for number, old in enumerate(finding.result for finding in self.found):
            same_kind = (old.backend, old.layer, old.status) == (failure.backend, failure.layer, failure.status)
            if same_kind and (old.check == failure.check or (old.check, failure.check) == ("forward", "backward")):
                if number not in self._needs:
                    self._needs[number] = self._needed_rules(old)
                if self._needs[number] <= set(failure.rules):
                    return False
        return True

    def _needed_rules(self, failure: Result) -> set[str]:
        """Its rules in play, less those without which the drawn cases fail about as often."""
        tally = self._tallies[failure.backend, failure.layer, failure.check]

        def failing(required: set[str], absent: str = "") -> float:
            counts: Counter[bool] = Counter()
            for (rules, failed), count in tally.items():
                if required <= rules and absent not in rules:
                    counts[failed] += count
            return counts[True] / max(counts.total(), 1)

        needed = {rule for rule in failure.rules if not is_basic(rule)}
        for rule in sorted(needed):
            rest = needed - {rule}
            if rest and failing(rest, rule) > failing(needed) / 3:
                needed = rest
        return needed
