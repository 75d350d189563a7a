"""What is random is held to its properties: faithful draws pass, and the usual wrong ones fail with their cause."""

import math
from fractions import Fraction

import numpy as np
import pytest

import conformance
from bundled import kind_of, prepared_cases_of, run_cases_of
from conformance import ArrayPort, Call, Outputs, Unsupported
from conformance.backends.registry import golden
from conformance.check.chance import FALSE_ALARM, broken_properties, surprise
from conformance.layers.tally import Tally
from conformance.schema.convert import to_layer
from conformance_numpy import mistakes


def random_cases(layer):
    return [each for each in prepared_cases_of(layer) if not each.rejection and each.call.definition.is_random]


@pytest.mark.parametrize(("trials", "chance"), [(40, "1/2"), (300, "1/50"), (1000, "3/10"), (2000, "1/2000")])
def test_the_exact_chance_of_a_false_alarm_is_within_the_bound(trials, chance):
    p = Fraction(chance)
    failing = [count for count in range(trials + 1) if surprise(Tally("", count, trials, float(p))) > 1]
    exact = sum(math.comb(trials, k) * p.numerator**k * (p.denominator - p.numerator) ** (trials - k) for k in failing)
    assert exact / p.denominator**trials < FALSE_ALARM
    assert bool(failing) == (trials > 40)  # Forty tosses of a coin can show nothing that unlikely.


def test_the_whole_suite_has_few_enough_tallies_for_one_false_alarm_in_a_billion():
    calls = [each.call for layer in ("Dropout", "Filler") for each in random_cases(layer)]
    count = sum(len(golden(call.with_drawn(golden(call))).tallies) for call in calls)
    assert 500 < count < 1e-9 / FALSE_ALARM / 500


def test_the_golden_answers_with_a_ports_mask():
    layer = to_layer({"type": "Dropout", "dropout_param": {"dropout_ratio": 0.75}})
    call = Call(layer, [np.float32([1, 2, 0, 0])], top_diffs=[np.float32([1, 1, 1, 1])], phase="TRAIN")
    answer = golden(call.with_drawn(Outputs([np.float32([0, 7, 0, 0])], [np.float32([5, 0, 5, 0])])))
    assert (answer.tops[0].tolist(), answer.bottom_diffs[0].tolist()) == ([0, 8, 0, 0], [0, 4, 4, 0])
    assert broken_properties(answer) == []


def dropout_port(mask=None, scale=None, gradient=None, select=False):
    """A Dropout with one part replaced, which is the golden's wherever the answer is not random."""
    port, random = ArrayPort(), np.random.default_rng(0)

    @port.layer("Dropout")
    def dropout(call, x):
        if not call.definition.is_random:
            return golden(call)
        ratio = call.definition.ratio
        kept = np.broadcast_to(mask(random, x, ratio) if mask else random.random(x.shape) >= ratio, x.shape)
        factor = scale(ratio) if scale else 1 / (1 - ratio)
        top = np.where(kept, x * factor, 0) if select else x * kept * factor
        slope = gradient(random, top, kept, ratio) if gradient else kept * factor
        return Outputs([top], call.top_diffs and [call.top_diffs[0] * slope])

    return port


def shared(*axes):
    def mask(random, x, ratio):
        return random.random([1 if i in axes and x.ndim > 1 else n for i, n in enumerate(x.shape)]) >= ratio

    return mask


WRONG_DROPOUTS = {
    "no_scale": dropout_port(scale=lambda ratio: 1),
    "divides_by_the_ratio": dropout_port(scale=lambda ratio: 1 / ratio),
    "ratio_is_the_keep_probability": dropout_port(
        lambda r, x, ratio: r.random(x.shape) < ratio, lambda ratio: 1 / ratio
    ),
    "inverted_mask": dropout_port(lambda r, x, ratio: r.random(x.shape) < ratio),
    "ignores_the_ratio": dropout_port(lambda r, x, ratio: r.random(x.shape) < 0.5, lambda ratio: 2),
    "drops_nothing": dropout_port(lambda r, x, ratio: True, lambda ratio: 1),
    "drops_planes": dropout_port(shared(2, 3)),
    "one_mask_for_the_batch": dropout_port(shared(0)),
    "one_mask_for_the_channels": dropout_port(shared(1)),
    "gradient_without_mask": dropout_port(gradient=lambda r, top, kept, ratio: 1 / (1 - ratio)),
    "gradient_unchanged": dropout_port(gradient=lambda r, top, kept, ratio: 1),
    "gradient_without_scale": dropout_port(gradient=lambda r, top, kept, ratio: kept),
    "new_mask_for_the_gradient": dropout_port(gradient=lambda r, top, _, p: (r.random(top.shape) >= p) / (1 - p)),
    "mask_from_the_top": dropout_port(gradient=lambda r, top, kept, ratio: (kept & (top != 0)) / (1 - ratio)),
    "selects_by_the_mask": dropout_port(select=True),
}


def filler_port(name, fill):
    """`fill(random, filler, shape, n)` replaces one type of filler. `n` is Caffe's fan."""
    port, random = ArrayPort(), np.random.default_rng(0)

    @port.layer("Filler")
    def filler(call, blob):
        param, shape = call.definition.filler, blob.shape
        if param.type not in name.split():
            return golden(call)
        fans = [blob.size / size for size in (*shape, 1, 1)[:2]]
        values = fill(random, param, shape, [*fans, sum(fans) / 2][param.variance_norm])
        if param.sparse >= 0:
            values = values * (random.random(shape) < param.sparse / shape[0])
        return values

    return port


def by_fan(fan):
    def fill(random, param, shape, n):
        n = fan(param, shape, n)
        if param.type == "xavier":
            return random.uniform(-1, 1, shape) * math.sqrt(3 / n)
        return random.normal(0, math.sqrt(2 / n), shape)

    return fill


def within_two(random, shape):
    values = random.standard_normal(2 * math.prod(shape) + 20)
    return values[abs(values) < 2][: math.prod(shape)].reshape(shape)


def fan_out(shape):
    return math.prod(shape) / (*shape, 1)[1]


def rows(random, shape, norm):
    values = random.random(shape)
    return values / norm(values.reshape(shape[0], -1)).reshape(-1, *[1] * (len(shape) - 1))


WRONG_FILLERS = {
    "ignores_the_value": filler_port("constant", lambda r, f, shape, n: np.zeros(shape)),
    "max_is_the_width": filler_port("uniform", lambda r, f, shape, n: f.min + f.max * r.random(shape)),
    "truncated_gaussian": filler_port("gaussian", lambda r, f, shape, n: f.mean + f.std * within_two(r, shape)),
    "std_is_the_variance": filler_port("gaussian", lambda r, f, shape, n: r.normal(f.mean, f.std**0.5, shape)),
    "ignores_the_mean": filler_port("gaussian", lambda r, f, shape, n: r.normal(0, f.std, shape)),
    "glorot": filler_port("xavier", by_fan(lambda f, shape, n: (math.prod(shape[1:]) + fan_out(shape)) / 2)),
    "normal_xavier": filler_port("xavier", lambda r, f, shape, n: r.normal(0, n**-0.5, shape)),
    "bound_of_torch_layers": filler_port("xavier", by_fan(lambda f, shape, n: 3 * n)),
    "bound_of_kaiming": filler_port("xavier", by_fan(lambda f, shape, n: n / 2)),
    "uniform_msra": filler_port("msra", lambda r, f, shape, n: r.uniform(-1, 1, shape) * (6 / n) ** 0.5),
    "truncated_msra": filler_port("msra", lambda r, f, shape, n: within_two(r, shape) * (2 / n) ** 0.5 / 0.8796),
    "msra_without_gain": filler_port("msra", by_fan(lambda f, shape, n: 2 * n)),
    "fan_out_by_default": filler_port("xavier msra", by_fan(lambda f, s, n: n if f.variance_norm else fan_out(s))),
    "fan_without_the_kernel": filler_port("xavier msra", by_fan(lambda f, s, n: n if f.variance_norm else (*s, 1)[1])),
    "outputs_last": filler_port("xavier msra", by_fan(lambda f, s, n: n if f.variance_norm else math.prod(s[:-1]))),
    "ignores_variance_norm": filler_port("xavier msra", by_fan(lambda f, shape, n: math.prod(shape[1:]))),
    "sums_the_fans": filler_port("xavier msra", by_fan(lambda f, shape, n: 2 * n if f.variance_norm == 2 else n)),
    "euclidean_norm": filler_port("positive_unitball", lambda r, f, s, n: rows(r, s, lambda x: (x * x).sum(1) ** 0.5)),
    "one_sum": filler_port("positive_unitball", lambda r, f, shape, n: rows(r, shape, np.sum)),
}


def causes_of(layer, port):
    failures = [result for result in run_cases_of(layer, port, "1.0") if result.failure]
    names = {mistake.words: mistake.name for mistake in mistakes.mistakes_of(kind_of(layer))}
    assert failures
    return {names.get(result.cause, result.cause) for result in failures} - {None}


@pytest.mark.parametrize("name", WRONG_DROPOUTS)
def test_a_wrong_dropout_fails_with_its_cause(name):
    assert causes_of("Dropout", WRONG_DROPOUTS[name]) == {name}


@pytest.mark.parametrize("name", WRONG_FILLERS)
def test_a_wrong_filler_fails_with_its_cause(name):
    assert causes_of("Filler", WRONG_FILLERS[name]) == {name}


def changed_golden(change):
    port = ArrayPort()
    port.layer("Filler")(lambda call, blob: change(call.definition, golden(call).tops[0]))
    return port


def with_density(density):
    def change(layer, top):
        if layer.filler.sparse < 0:
            return top
        random = np.random.default_rng(0)
        return random.normal(0, layer.filler.std, top.shape) * (random.random(top.shape) < density(layer))

    return changed_golden(change)


def bilinear(change):
    return changed_golden(lambda layer, top: change(top) if layer.filler.type == "bilinear" else top)


def centred(top):
    line = 1 - abs(np.arange(top.shape[3]) - (top.shape[3] - 1) / 2) / math.ceil(top.shape[3] / 2)
    return np.broadcast_to(np.outer(line, line), top.shape)


OTHER_FILLERS = {
    "ignores_sparse": with_density(lambda layer: 1),
    "sparse_in_each_row": with_density(lambda layer: layer.filler.sparse / math.prod(layer.shape[1:])),
    "one_draw_for_all_items": changed_golden(lambda _, top: top[:1].repeat(len(top), 0) if top.ndim > 1 else top),
    "other_revisions_kernel": bilinear(centred),
    "only_the_diagonal": bilinear(lambda top: top * np.eye(*top.shape[:2])[:, :, None, None]),
    "normalized_kernel": bilinear(lambda top: top / top[0, 0].sum()),
}


@pytest.mark.parametrize("name", OTHER_FILLERS)
def test_a_changed_golden_fails_with_its_cause(name):
    assert causes_of("Filler", OTHER_FILLERS[name]) == {name}


def test_every_mistake_of_a_filler_has_a_port_that_makes_it():
    assert {mistake.name for mistake in mistakes.own_mistakes(kind_of("Filler"))} == {*WRONG_FILLERS, *OTHER_FILLERS}


@pytest.mark.parametrize(
    ("layer", "port"),
    [
        ("Dropout", dropout_port(lambda r, x, ratio: r.random(x.shape) >= ratio * 1.03)),
        ("Dropout", dropout_port(lambda r, x, ratio: ~(abs(x) < np.nanquantile(abs(x), ratio)))),
        ("Dropout", dropout_port(lambda r, x, ratio: np.arange(x.size).reshape(x.shape) >= ratio * x.size)),
        ("Dropout", dropout_port(lambda r, x, ratio: np.arange(x.size).reshape(x.shape) % 10 >= ratio * 10)),
        ("Filler", filler_port("gaussian", lambda r, f, shape, n: r.normal(f.mean, f.std * 1.03, shape))),
        ("Filler", filler_port("gaussian", lambda r, f, s, n: f.mean + f.std * r.standard_normal(s).clip(-3, 3))),
        ("Filler", filler_port("xavier", by_fan(lambda f, shape, n: n * 1.01))),
        ("Filler", filler_port("xavier", by_fan(lambda f, shape, n: n / 1.01))),
        ("Filler", filler_port("uniform", lambda r, f, s, n: np.linspace(f.min, f.max, math.prod(s)).reshape(s))),
        ("Filler", filler_port("msra", lambda r, f, shape, n: np.full(shape, np.nan))),
        ("Filler", filler_port("msra", lambda r, f, shape, n: r.normal(0, (2 / n) ** 0.5, math.prod(shape)))),
    ],
)
def test_an_unknown_fault_fails_and_gets_no_cause(layer, port):
    assert causes_of(layer, port) == set()


def test_faithful_draws_by_other_means_pass():
    def exact_count(random, x, ratio):
        return random.permutation(x.size).reshape(x.shape) >= ratio * x.size

    ports = {"Dropout": dropout_port(exact_count), "Filler": filler_port("xavier msra", by_fan(lambda f, s, n: n))}
    for layer, port in ports.items():
        assert {result.status for result in run_cases_of(layer, port, "1.0")} == {"pass"}


def test_a_few_exact_zeros_are_no_sign_of_sparsity():
    def change(layer, top):
        return np.where(np.arange(top.size).reshape(top.shape) < 6, 0, top)

    assert conformance.run(changed_golden(change), filter="filler/sparse[s=all]").exit_status == 0


def test_a_port_without_a_random_mask_lacks_the_phase_train():
    port = ArrayPort()

    @port.layer("Dropout")
    def dropout(call, x):
        if call.definition.is_random:
            raise Unsupported("no generator")
        return golden(call)

    assert conformance.run(port, layers="Dropout", profile="inference").exit_status == 0
    assert conformance.run(port, layers="Dropout", profile="training").exit_status == 1
