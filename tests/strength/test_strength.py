"""The suite catches every wrong port that we wrote with the rules in hand, and accuses no faithful one."""

from importlib import import_module
from pathlib import Path

import pytest

import conformance
from strength import PORTS
from strength.catching import first_failure

for file in sorted(Path(__file__).parent.glob("ports_*.py")):
    import_module(f"strength.{file.stem}")


def each(ports):
    ports = sorted(ports, key=lambda port: port.layer)
    return pytest.mark.parametrize("port", ports, ids=[port.id for port in ports])


@each([port for port in PORTS if port.rule])
def test_a_wrong_port_is_caught(port):
    assert first_failure(port.backend(), port.layer, port.revision, port.profile)


@each([port for port in PORTS if not port.rule])
@pytest.mark.slow
def test_a_faithful_port_is_not_accused(port):
    run = conformance.run(port.backend(), layers=[port.layer], revision=port.revision, profile=port.profile)
    assert [f"{r.case} {r.check}: {r.message}" for r in run.results if r.status not in ("pass", "unsupported")] == []
    assert run.exit_status == 0
