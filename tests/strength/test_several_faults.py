"""A port with independent faults is blamed for exactly their rules, core before edge."""

import pytest

import conformance
from conformance.cases.rules import find_rule
from conformance.results.broken_rules import broken_rules
from strength.ports_accuracy import Accuracy
from strength.ports_softmax import Loss, Softmax
from strength.steps import FAULTS

COMBINED = [
    (Accuracy, "stable_descending_sort zero_when_empty"),
    (Accuracy, "drops_top_k ignored_is_a_miss rounds_labels"),
    (Accuracy, "in_top_k ignore_0_means_unset nan_for_absent_classes"),
    (Accuracy, "drops_the_axis precision clamps_top_k"),
    (Softmax, "drops_the_axis diagonal_jacobian"),
    (Softmax, "maximum_starts_at_0 absolute_axis sigmoid_of_one_class"),
    (Softmax, "adds_1e_12 reshapes_without_moving"),
    (Loss, "no_floor divides_by_zero"),
    (Loss, "no_floor drops_the_weight batch_is_the_first_axis"),
    (Loss, "undivided_gradient floor_of_1e-07"),
    (Loss, "full_is_valid ignore_0_means_unset multiplies_by_the_mask"),
]
# Here the cases cannot show every fault apart from the others, so some of the failures name no rule.
ENTANGLED = [
    (Accuracy, "tolerant_ties uint8_labels"),
    (Softmax, "skips_the_softmax_of_probabilities absolute_axis"),
    (Loss, "valid_counts_ignored false_means_none floors_labels"),
    (Loss, "autograd_through_the_floor float16_labels takes_flat_labels"),
]


def broken_and_blamed(port, names):
    rules, steps = zip(*(FAULTS[port.layer, name] for name in names.split()))
    merged = {name: step for each in steps for name, step in each.items()}
    assert len(merged) == sum(map(len, steps))
    run = conformance.run(port.port("combined", None, merged).backend(), layers=[port.layer])
    assert run.exit_status == 1
    return rules, [broken.rule for broken in broken_rules(run)]


@pytest.mark.parametrize(("port", "names"), COMBINED)
def test_exactly_the_broken_rules_are_blamed(port, names):
    rules, blamed = broken_and_blamed(port, names)
    assert sorted(blamed) == sorted(rules)
    levels = [find_rule(rule).level for rule in blamed]
    assert levels == sorted(levels)


@pytest.mark.parametrize(("port", "names"), ENTANGLED)
def test_no_rule_that_is_kept_is_blamed(port, names):
    rules, blamed = broken_and_blamed(port, names)
    assert set(blamed) <= set(rules)
