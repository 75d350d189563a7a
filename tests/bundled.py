"""The bundled cases, as the tests of the layers share them."""

from functools import cache

from conformance.cases.load import case_files, read_cases
from conformance.cases.rules import BUNDLED
from conformance.check.prepare import prepare
from conformance.layers.lookup import definition_class, layer_types

LAYERS = layer_types()


@cache
def cases_of(layer):
    folder = BUNDLED / definition_class(layer).prefix()
    return [case for file in case_files(folder) for case in read_cases(file)]


def prepared_cases_of(layer):
    """Each case under its own revision."""
    return (prepare(case, case.revision or "1.0") for case in cases_of(layer))


def accepted(layer):
    return (prepared for prepared in prepared_cases_of(layer) if not prepared.rejection)
