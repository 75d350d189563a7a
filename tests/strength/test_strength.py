"""The suite catches every wrong port and names its fault, and accuses no faithful one."""

from importlib import import_module
from pathlib import Path

import pytest

import conformance
from conformance.results.broken_rules import broken_rules
from strength import PORTS

for file in sorted(Path(__file__).parent.glob("ports_*.py")):
    import_module(f"strength.{file.stem}")


def each(ports):
    return pytest.mark.parametrize("port", ports, ids=[port.id for port in ports])


def outcome(port):
    return conformance.run(port.backend(), layers=[port.layer], revision=port.revision, profile=port.profile)


@each([port for port in PORTS if port.rule])
def test_a_wrong_port_is_caught_and_its_rule_named_first(port):
    run = outcome(port)
    assert run.exit_status == 1
    assert [broken.rule for broken in broken_rules(run)][:1] == [port.rule]


@each([port for port in PORTS if not port.rule])
def test_a_faithful_port_is_not_accused(port):
    run = outcome(port)
    assert [f"{r.case} {r.check}: {r.message}" for r in run.results if r.status not in ("pass", "unsupported")] == []
    assert run.exit_status == 0
