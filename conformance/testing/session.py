"""Gathers the results of a pytest session, from xdist's workers too, into the same `Run` as the command line's."""

import base64
import pickle
from collections import defaultdict
from dataclasses import dataclass, replace
from typing import Any

from conformance.results import BAD, CaseInfo, Result, Run
from conformance.results.conclusion import conclude
from conformance.running.builder import environment
from conformance.testing.checks import Check, Suite


@dataclass(frozen=True)
class Message:
    """What one item has to tell. Only the first of a suite carries the outline."""

    suite: tuple[str, ...]
    total: int
    position: int
    result: Result
    info: CaseInfo | None
    outline: Run | None


class Session:
    def __init__(self) -> None:
        self.announced: set[Suite] = set()
        self.outlines: dict[tuple[str, ...], Run] = {}
        self.messages: dict[tuple[str, ...], dict[int, Message]] = defaultdict(dict)

    def message(self, check: Check, owner: str) -> Message:
        """`owner` tells the suite from the others in the same way in every process."""
        suite = check.suite
        assert check.result
        outline = None if suite in self.announced else suite.outline
        self.announced.add(suite)
        key = (check.result.backend, owner)
        return Message(key, len(suite.checks), check.position, check.result, check.info, outline)

    @staticmethod
    def packed(message: Message) -> str:
        """For the way from one of this session's own workers to its controller."""
        return base64.b64encode(pickle.dumps(message)).decode()

    def add(self, message: Message | str) -> None:
        found: Any = pickle.loads(base64.b64decode(message)) if isinstance(message, str) else message
        self.messages[found.suite][found.position] = found
        if found.outline:
            self.outlines[found.suite] = found.outline

    def runs(self, complete: bool, filtered: bool) -> list[Run]:
        """One run for the suites that share a backend, a revision and their expected failures."""
        groups: dict[Any, list[tuple[str, ...]]] = defaultdict(list)
        for key, outline in sorted(self.outlines.items()):
            groups[key[0], outline.revision, outline.expected_failures].append(key)
        return [self._run(keys, complete, filtered) for keys in groups.values()]

    def _run(self, keys: list[tuple[str, ...]], complete: bool, filtered: bool) -> Run:
        outlines = [self.outlines[key] for key in keys]
        messages = [self.messages[key][position] for key in keys for position in sorted(self.messages[key])]
        partial = filtered or any(m.total != len(self.messages[m.suite]) for m in messages)
        layers = [outline.layers for outline in outlines]
        run = replace(
            outlines[0],
            results=tuple(message.result for message in messages),
            cases={message.result.case: message.info for message in messages if message.info},
            environment=environment(),
            cases_hash="+".join(outline.cases_hash for outline in outlines),
            complete=complete,
            layers=tuple(dict.fromkeys(layer for each in layers for layer in each)) if all(layers) else (),
            filter="(chosen by pytest)" if partial else " ".join(filter(None, (o.filter for o in outlines))),
        )
        return conclude(run)


def joined(runs: list[Run]) -> Run:
    """The runs as one. A check that ran more than once stands with its worst result."""
    results: dict[tuple[str, str, str], Result] = {}
    for result in (result for run in runs for result in run.results):
        key = (result.backend, result.case, result.check)
        if key not in results or result.status in BAD:
            results[key] = result
    mixed = len({run.revision for run in runs}) > 1
    return replace(
        runs[0],
        results=tuple(results.values()),
        backends=tuple({backend.name: backend for run in runs for backend in run.backends}.values()),
        cases={key: info for run in runs for key, info in run.cases.items()},
        rules={key: text for run in runs for key, text in run.rules.items()},
        notes=(*(note for run in runs for note in run.notes), *["The suites ran under both revisions."] * mixed),
    )
