"""The bundled cases, as the tests of the layers share them."""

import runpy
from functools import cache
from pathlib import Path

import conformance
from conformance.cases.load import case_files, read_cases
from conformance.cases.rules import layer_folder
from conformance.check.prepare import prepare
from conformance.layers.fork import installed_forks
from conformance.layers.lookup import kind_in, layer_types

BVLC_LAYERS = layer_types()
FORK_LAYERS = [f"{fork.name}:{layer}" for fork in installed_forks() for layer in fork.layers]
LAYERS = BVLC_LAYERS + FORK_LAYERS


def kind_of(layer):
    """The definition of one of `LAYERS`."""
    fork, _, name = layer.rpartition(":")
    return kind_in(fork or None, name)


def fork_table(name):
    """The entries that the files in tests/forks/tables add to a test's table of that name."""
    files = sorted(Path(__file__).with_name("forks").glob("tables/*.py"))
    return {key: value for file in files for key, value in runpy.run_path(str(file)).get(name, {}).items()}


def files_of(layer):
    return case_files(layer_folder(kind_of(layer).prefix())[1])


@cache
def cases_of(layer):
    return [case for file in files_of(layer) for case in read_cases(file)]


def run_cases_of(layer, backend, revision, profile="strict"):
    """The results of the layer's own cases."""
    kind = kind_of(layer)
    if kind.fork:
        return conformance.run(backend, files_of(layer), revision=revision, profile=profile).results
    return conformance.run(backend, layers=[layer], revision=revision, profile=profile).results


def prepared_cases_of(layer):
    """Each case under its own revision."""
    return (prepare(case, case.revision or "1.0") for case in cases_of(layer))


def accepted(layer):
    """The cases that have one answer. tests/layers/test_random.py is about the random ones."""
    return (each for each in prepared_cases_of(layer) if not (each.rejection or each.call.definition.is_random))
