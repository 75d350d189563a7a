"""The bundled cases, as the tests of the layers share them."""

from functools import cache

from conformance.cases.load import case_files, read_cases
from conformance.layers import definition_class, layer_types
from conformance.rules import BUNDLED
from conformance.trial import prepare

LAYERS = layer_types()


@cache
def cases_of(layer):
    folder = BUNDLED / definition_class(layer).prefix()
    return [case for file in case_files(folder) for case in read_cases(file)]


def trials_of(layer):
    """Each case under its own revision."""
    return (prepare(case, case.revision or "1.0") for case in cases_of(layer))


def accepted(layer):
    return (trial for trial in trials_of(layer) if not trial.rejection)
