"""Runs the ports of tests/strength/blind, and prints how many are caught and what each is blamed for.

Whether a reason is right takes a reader: compare each blame with the fault that is printed above it.
"""

import argparse
import sys
from collections import Counter
from importlib import import_module
from pathlib import Path

import conformance
from conformance.results.broken_rules import broken_rules


def main() -> None:
    sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
    blind = import_module("strength.blind")
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("set", choices=list(blind.SETS))
    counts: dict[str, Counter[str]] = {}
    for port in blind.SETS[parser.parse_args().set]:
        profile = "inference" if port.kind == "faithful" else "training"
        run = conformance.run(blind.backend_of(port), layers=[port.layer], profile=profile)
        blames = broken_rules(run)
        count = counts.setdefault(port.kind, Counter())
        count.update(ports=1, failed=run.exit_status, with_rule=bool(blames), with_cause=any(b.causes for b in blames))
        if blames or (run.exit_status == 0) != (port.kind == "faithful"):
            print(f"{port.name} {'fails' if run.exit_status else 'passes'}: {' '.join(port.doc.split())}")
        for blame in blames:
            print(f"    {blame.rule}: {' '.join(blame.causes) or 'no cause'}")
    for kind, count in counts.items():
        print(kind, dict(count))


if __name__ == "__main__":
    main()
