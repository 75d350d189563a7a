"""The bundled cases reach everything in the schema that can affect a result."""

import pytest

from bundled import BVLC_LAYERS, FORK_LAYERS, cases_of, fork_table, kind_of
from conformance.schema import LayerParameter, is_repeated

# These layers read or write data instead of computing.
NOT_COMPUTING = {"transform", "data", "dummy_data", "hdf5_data", "hdf5_output", "image_data", "input"}
NOT_COMPUTING |= {"memory_data", "python", "window_data"}
NOT_COMPUTING |= {"solver", "filler"}  # Nor are these layers. test_solvers.py looks at their cases.
# debug_info only logs. A bundled case cannot name a file; InfogainLoss's `source` has a test of its own.
WITHOUT_CASES = {"debug_info", "source"}


def settings_of(message):
    for field, value in message.ListFields():
        yield message.DESCRIPTOR.name, field.name
        for item in value if is_repeated(field) else [value]:
            if field.enum_type:
                yield message.DESCRIPTOR.name, field.name, field.enum_type.values_by_number[item].name
            elif field.message_type:
                yield from settings_of(item)


def test_every_field_and_enum_value_is_set_by_some_case():
    wanted = {("LayerParameter", "loss_weight"), ("LayerParameter", "phase")}
    for param in LayerParameter.DESCRIPTOR.fields:
        if param.name.endswith("_param") and param.name.removesuffix("_param") not in NOT_COMPUTING:
            for field in param.message_type.fields:
                if field.name not in WITHOUT_CASES and not field.name.endswith("filler"):  # Weights are always given.
                    key = (param.message_type.name, field.name)
                    values = [value.name for value in field.enum_type.values] if field.enum_type else []
                    # The engines DEFAULT and CAFFE are the same code, and STOCHASTIC is random.
                    wanted |= {
                        key,
                        *((*key, value) for value in values if value not in ("DEFAULT", "CAFFE", "STOCHASTIC")),
                    }
    found = {setting for layer in BVLC_LAYERS for case in cases_of(layer) for setting in settings_of(case.message())}
    assert ("PoolingParameter", "round_mode", "FLOOR") in wanted
    assert sorted(wanted - found) == []


@pytest.mark.parametrize("layer", FORK_LAYERS)
def test_a_forks_cases_set_every_field_of_the_messages_that_it_adds(layer):
    """Those that change no answer, or are tested with the layer that this one is based on, are listed by name."""
    found = {setting for case in cases_of(layer) for setting in settings_of(case.message())}
    own = kind_of(layer).fork.schema.LayerParameter.DESCRIPTOR.file.message_types_by_name
    bvlc = LayerParameter.DESCRIPTOR.file.message_types_by_name
    added = {setting[0] for setting in found} - set(bvlc)
    missing = {field.name for name in added for field in own[name].fields if (name, field.name) not in found}
    assert {name for name in missing if not name.endswith("filler")} == fork_table("WITHOUT_CASES").get(layer, set())


def test_the_suite_is_as_large_as_the_manual_says():
    counts = {layer: len(cases_of(layer)) for layer in BVLC_LAYERS}
    assert len(BVLC_LAYERS) == 52 and sum(counts.values()) >= 2500
    assert counts["Accuracy"] >= 150 and counts["Accuracy"] + counts["Softmax"] + counts["SoftmaxWithLoss"] >= 600
