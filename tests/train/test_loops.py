"""`assert_trains_like` passes faithful loops, and names the step, the blob and the cause in others."""

import warnings

import numpy as np
import pytest
import torch
import torch.nn.functional as F
from torch import nn
from torch.optim.lr_scheduler import LambdaLR, StepLR

from conformance.errors import InputError
from conformance.model import load_model
from conformance.testing import assert_trains_like
from conformance_torch import Net, Solver
from model.nets import data, fc, layer, save, seeded_weights, write
from train.generated import TYPES, draw_net, draw_solver, write_task
from train.loops import BIASED, NET, SGD, Port, body, files, groups

pytestmark = [pytest.mark.filterwarnings("ignore:The statistics of bn"), pytest.mark.usefixtures("seeded_torch")]
LATE_DROP = SGD.replace("stepsize: 3", "stepsize: 1000").replace("max_iter: 50", "max_iter: 3000")
FIXED = 'base_lr: 0.05 momentum: 0.9 weight_decay: 0.0005 lr_policy: "fixed" max_iter: 50'
LINEAR = data(4, 6) + data(4, name="label") + fc("fc", "data", 3, BIASED) + layer("loss", "SoftmaxWithLoss", "fc label")


def check(folder, solver=SGD, parts=None, multipliers=None, stepsize=3, prepare=None, options=None, **loop):
    *paths, weights = files(folder, solver)
    port = Port(weights, **parts or {})
    if prepare:
        prepare(port)
    optimizer = torch.optim.SGD(groups(port, 0.05, **multipliers or {}), 0.05, 0.9, weight_decay=0.0005)
    scheduler = StepLR(optimizer, stepsize, 0.1)
    step = body(port, optimizer, scheduler, **loop)
    return assert_trains_like(port, step, *paths, **{"scheduler": scheduler, **(options or {})})


def failure(*arguments, function=check, **options):
    with pytest.raises(AssertionError) as raised:
        function(*arguments, **options)
    return str(raised.value)


@pytest.mark.parametrize("prepare", [None, Port.double, lambda port: port.to(memory_format=torch.channels_last)])
def test_a_faithful_loop_passes(tmp_path, prepare):
    with pytest.warns(UserWarning, match="The statistics of bn are moving averages"):
        assert check(tmp_path, prepare=prepare) == "Compared 12 blobs over 6 updates, and the rate over 50 iterations."


def test_batch_norm_with_caffes_weight_as_its_momentum_needs_no_warning(tmp_path):
    def prepare(port):
        def set_momentum(bn, _):
            bn.sum_of_weights = 0.9 * getattr(bn, "sum_of_weights", 0) + 1
            bn.momentum = 1 / bn.sum_of_weights

        port.bn.register_forward_pre_hook(set_momentum)

    with warnings.catch_warnings(action="error"):
        check(tmp_path, prepare=prepare)


def test_a_compiled_module_is_watched_too(tmp_path):
    assert "6 updates" in check(tmp_path, prepare=lambda port: port.compile(backend="eager"))


def test_rounding_does_not_pile_up(tmp_path):
    assert "40 updates" in check(tmp_path, FIXED, stepsize=99, options={"steps": 40})


class Halved(nn.Module):
    def forward(self, x):
        return x / 2 + x.detach() / 2


MISTAKES = {
    "lr_mult": ({"multipliers": {"lr_mult": 1}}, "step 1 (iteration 0), in fc2/1", "it ignores lr_mult"),
    "decay on a bias": ({"multipliers": {"bias_decay": 0.0005}}, "", "it ignores decay_mult"),
    "momentum": ({"rescales": False}, "step 4 (iteration 3)", "the rate outside the momentum"),
    "late momentum": (
        {"solver": LATE_DROP, "stepsize": 1000, "rescales": False},
        "(iteration 1000)",
        "the rate outside the momentum",
    ),
    "weight": ({"total": lambda out: sum(out.values())}, "in side/0", "its loss_weight of 0.3 is ignored"),
    "sum": ({"total": lambda out: 8 * out["loss"] + 0.3 * out["side_loss"]}, "in fc2/1", "it sums the losses"),
    "lost loss": (
        {"total": lambda out: out["loss"] + 0 * out["side_loss"]},
        "in side/0",
        "'side_loss' (SoftmaxWithLoss) gives no gradient",
    ),
    "no stop": ({"parts": {"stop": nn.Identity()}}, "in conv2/1", "passes through layer 'side'"),
    "detached": (
        {"parts": {"into_fc1": lambda x: x.detach() + 0 * x}},
        "in conv2/1",
        "is detached",
    ),
    "halved": ({"parts": {"into_fc1": Halved()}}, "in conv2/1", "is 0.5 times Caffe's"),
    "faint": ({"parts": {"into_fc1": lambda x: x + (x - x.detach()) / 1000}}, "in conv", "is 1.001 times Caffe's"),
    "not frozen": ({"prepare": lambda port: port.side.bias.requires_grad_()}, "in side/1", "whose lr_mult is 0"),
    "statistics": ({"parts": {"bn": nn.BatchNorm2d(6, momentum=0.01)}}, "layer 'bn'", "they move by 0.01"),
}


@pytest.mark.parametrize(("options", "place", "cause"), MISTAKES.values(), ids=MISTAKES)
def test_a_mistake_is_named_and_no_other(tmp_path, options, place, cause):
    message = failure(tmp_path, **options)
    causes = [line for line in message.splitlines() if line.startswith("Cause: ")]
    assert place in message and len(causes) == 1 and cause in causes[0], message


@pytest.mark.parametrize(
    ("parts", "seen"),
    [
        ({"drop": nn.Dropout(0.5)}, "From layer 'drop' (Dropout) on"),
        ({"drop": nn.Identity()}, "From layer 'drop' (Dropout) on"),
        ({"pool": nn.AvgPool2d(3, 2, ceil_mode=True)}, "From layer 'pool1' (Pooling) on"),
    ],
)
def test_a_wrong_forward_pass_is_given_no_cause(tmp_path, parts, seen):
    message = failure(tmp_path, parts=parts)
    assert seen in message and "Cause" not in message, message


def test_a_parameter_without_a_gradient_must_still_decay(tmp_path):
    text = LINEAR.replace('bottom: "data"', 'bottom: "first" propagate_down: false').replace(
        'layer { name: "fc"', fc("first", "data", 6) + 'layer { name: "fc"'
    )
    *paths, weights = files(tmp_path, FIXED, text.replace(BIASED, ""))
    tensors = [torch.tensor(blob, requires_grad=True) for blobs in weights.values() for blob in blobs]

    def loss(x, y):
        return F.cross_entropy(F.linear(F.linear(x, *tensors[:2]).detach(), *tensors[2:]), y)

    step = body(loss, torch.optim.SGD(tensors, 0.05, 0.9, weight_decay=0.0005), total=lambda loss: loss)
    message = failure(tensors, step, *paths, function=assert_trains_like)
    assert message.count("Cause") == 1 and "it skips first/0" in message


def test_an_unknown_mistake_is_given_no_cause(tmp_path):
    def prepare(port):
        port.conv2.weight.register_post_accumulate_grad_hook(lambda weight: weight.grad.sign_() is None or None)

    message = failure(tmp_path, prepare=prepare)
    assert "in conv2/0" in message and "No known mistake" in message and "Cause" not in message


def test_the_first_loop_that_people_write_gets_all_of_its_causes(tmp_path):
    solver = 'base_lr: 0.1 momentum: 0.9 weight_decay: 0.01 lr_policy: "step" stepsize: 3 gamma: 0.1 max_iter: 6'
    *paths, weights = files(tmp_path, solver, LINEAR)
    w, b = (torch.tensor(blob, requires_grad=True) for blob in weights["fc"])
    optimizer = torch.optim.SGD([w, b], 0.1, 0.9, weight_decay=0.01)
    scheduler = StepLR(optimizer, 3, 0.1)

    def step(x, y):
        optimizer.zero_grad()
        F.cross_entropy(F.linear(x, w, b), y).backward()
        optimizer.step()
        scheduler.step()

    message = failure([w, b], step, *paths, function=assert_trains_like)
    assert message.count("Cause: ") == 3 and "step 1 (iteration 0), in fc/1" in message
    assert all(words in message for words in ("ignores lr_mult", "ignores decay_mult", "outside the momentum"))


def test_the_whole_schedule_is_checked(tmp_path):
    assert "9 updates, and the rate over 3,000" in check(tmp_path, LATE_DROP, stepsize=1000)
    assert "leaves Caffe's schedule at iteration 1000" in failure(tmp_path, LATE_DROP, stepsize=2000)
    assert "iteration 999" in failure(
        tmp_path, LATE_DROP, stepsize=1000, options={"scheduler": lambda i: 1 + (i < 999)}
    )
    unused = StepLR(torch.optim.SGD([torch.zeros(1)], 0.05), 1000)
    assert "steps the scheduler 0 times" in failure(tmp_path, LATE_DROP, stepsize=1000, options={"scheduler": unused})
    with pytest.warns(UserWarning, match="No update was compared after the rate's first drop, at iteration 1000"):
        check(tmp_path, LATE_DROP, stepsize=1000, options={"scheduler": None})


@pytest.mark.parametrize(
    ("policy", "factor"),
    [
        ('"inv" gamma: 0.0001 power: 0.75', lambda i: (1 + 0.0001 * i) ** -0.75),
        ('"exp" gamma: 0.999', lambda i: 0.999**i),
        ('"poly" power: 0.9', lambda i: max(1 - i / 5000, 0) ** 0.9),
        ('"multistep" gamma: 0.1 stepvalue: 700 stepvalue: 4000', lambda i: 0.1 ** ((i >= 700) + (i >= 4000))),
    ],
)
def test_a_schedule_that_is_off_by_one_is_named(tmp_path, policy, factor):
    *paths, weights = files(tmp_path, f"base_lr: 0.1 max_iter: 5000 lr_policy: {policy}", LINEAR.replace(BIASED, ""))

    def run(offset):
        w, b = torch.tensor(weights["fc"][0].T.copy(), requires_grad=True), torch.zeros(1, 3, requires_grad=True)
        optimizer = torch.optim.SGD([w, b], 0.1)
        scheduler = LambdaLR(optimizer, lambda i: factor(i + offset))
        step = body(lambda x, y: F.cross_entropy(x @ w + b, y), optimizer, scheduler, total=lambda loss: loss)
        assert_trains_like({"w": w, "b": b}, step, *paths, scheduler=scheduler)

    run(0)
    assert "schedule is one iteration ahead" in failure(1, function=run)


@pytest.mark.parametrize("corrected", [True, False])
def test_adam_passes_only_with_caffes_delta(tmp_path, corrected):
    """The bias before the BatchNorm has only rounding for a gradient, of which Adam makes whole steps."""
    *paths, weights = files(tmp_path, 'type: "Adam" base_lr: 0.001 momentum: 0.9 lr_policy: "fixed" max_iter: 9')
    port, count = Port(weights), iter(range(1, 99))
    optimizer = torch.optim.Adam(groups(port, 0.001), 0.001)

    def step(x, y):
        eps = 1e-8 / (1 - 0.999 ** next(count)) ** 0.5 if corrected else 1e-8
        for group in optimizer.param_groups:
            group["eps"] = eps
        body(port, optimizer)(x, y)

    if corrected:
        assert_trains_like(port, step, *paths)
    else:
        assert "delta after the bias correction" in failure(port, step, *paths, function=assert_trains_like)


@pytest.mark.parametrize(
    ("divisor", "every", "words"),
    [(2, 2, ""), (1, 2, "does not divide the diffs"), (2, 1, "after fewer than 2 batches")],
)
def test_batches_are_accumulated(tmp_path, divisor, every, words):
    *paths, weights = files(tmp_path, f"{FIXED} iter_size: 2 clip_gradients: 1000")
    port, count = Port(weights), iter(range(1, 99))
    optimizer = torch.optim.SGD(groups(port, 0.05), 0.05, 0.9, weight_decay=0.0005)

    def step(x, y):
        losses = port(x, y)
        ((losses["loss"] + 0.3 * losses["side_loss"]) / divisor).backward()
        if next(count) % every == 0:
            nn.utils.clip_grad_norm_(port.parameters(), 1000 / divisor)
            optimizer.step()
            optimizer.zero_grad()

    if words:
        assert words in failure(port, step, *paths, function=assert_trains_like)
    else:
        assert_trains_like(port, step, *paths)


@pytest.mark.parametrize("decay", [0.0005, 0.00001])
def test_only_the_updates_count(tmp_path, decay):
    """This loop sums its loss and divides the rate, and has the decay in the loss."""
    *paths, weights = files(tmp_path, FIXED.replace("0.0005", str(decay)))
    port = Port(weights)
    optimizer = torch.optim.SGD(groups(port, 0.05 / 8), 0.05 / 8, 0.9)

    def total(out):
        penalty = sum(each.square().sum() for each in optimizer.param_groups[0]["params"])
        return 8 * (out["loss"] + 0.3 * out["side_loss"] + decay / 2 * penalty)

    assert_trains_like(port, body(port, optimizer, total=total), *paths)


def test_what_cannot_be_compared_fails(tmp_path):
    assert "holds the values of fc1/0 [32, 216]" in failure(tmp_path, prepare=lambda port: port.fc1.weight.data.mul_(2))
    without = {"bn": nn.BatchNorm2d(6, track_running_stats=False)}
    assert "hold the statistics of layer 'bn'" in failure(tmp_path, parts=without)
    check(tmp_path, parts=without, options={"statistics": False})
    assert "trains tanh.1.weight, for which" in failure(
        tmp_path, parts={"tanh": nn.Sequential(nn.Tanh(), nn.PReLU(1, 1))}
    )
    *paths, weights = files(tmp_path)
    assert "Caffe adds" in failure(Port(weights), lambda x, y: None, *paths, function=assert_trains_like)


def library_loop(solver, weights, **options):
    net = Net(load_model(solver.with_name("train.prototxt"), weights, phase="TRAIN"), **options)
    optimizer, count = Solver(net, solver), iter(range(1, 99))

    def step(*inputs):
        net.loss(*inputs).backward()
        if next(count) % optimizer.settings.iter_size == 0:
            optimizer.step()
            optimizer.zero_grad()

    return net, step


@pytest.mark.parametrize("seed", range(2 * len(TYPES)))
def test_the_library_passes_on_generated_nets(tmp_path, seed):
    for attempt in range(seed, 1000, 100):  # The first net that Caffe runs with true gradients.
        try:
            paths = write_task(tmp_path, draw_net(attempt), draw_solver(seed))
            with warnings.catch_warnings(action="error"):
                net, step = library_loop(*paths)
        except (InputError, UserWarning):
            continue
        assert "6 updates" in assert_trains_like(net, step, *paths)
        return
    pytest.fail("no net was checked")


def test_a_data_layer_and_a_new_last_layer(tmp_path):
    text = layer("source", "Data", "", "data label") + fc("old", "data", 6) + layer("drop", "Dropout", "old")
    text += layer("new", "InnerProduct", "drop", extra="inner_product_param { num_output: 3 }")
    weights = {"old": seeded_weights(write(tmp_path, data(1, 5) + fc("old", "data", 6)))["old"]}
    weights["old"][0][0], weights["old"][1][0] = 0, 0  # Only the gradient shows the mask there.
    _, caffemodel = save(tmp_path, text + layer("loss", "SoftmaxWithLoss", "new label"), weights, "train")
    solver = write(tmp_path, f'net: "train.prototxt" {FIXED}', "solver.prototxt")

    def loop():
        port = nn.Sequential(nn.Linear(5, 6), nn.Dropout(), nn.Linear(6, 3))
        port[0].weight.data, port[0].bias.data = map(torch.tensor, weights["old"])
        optimizer = torch.optim.SGD(port.parameters(), 0.05, 0.9, weight_decay=0.0005)
        return port, body(lambda x, y: F.cross_entropy(port(x), y), optimizer, total=lambda loss: loss)

    assert_trains_like(*loop(), solver, caffemodel, shapes={"data": (16, 5)})
    assert_trains_like(*loop(), solver, caffemodel, batches=[(torch.randn(9, 5), np.arange(9) % 3)])
    with pytest.raises(InputError, match="the input 'data' has no shape"):
        assert_trains_like(*loop(), solver, caffemodel)
    with pytest.raises(InputError, match="batches is empty"):
        assert_trains_like(*loop(), solver, caffemodel, batches=[])


def test_the_net_is_named_when_caffe_corrupts_its_gradient(tmp_path):
    *paths, weights = files(tmp_path, net=NET.replace('top: "drop"', 'top: "tanh"').replace('"drop" top', '"tanh" top'))
    with pytest.raises(InputError, match=r"'drop' \(Dropout\) runs in place and overwrites 'tanh'"):
        assert_trains_like(Port(weights), lambda x, y: None, *paths)


@pytest.mark.parametrize("fault", [None, "counts the ignored", "takes them for class 0", "knows two classes"])
def test_seeded_batches_have_every_class_and_the_ignored_label(tmp_path, fault):
    text = LINEAR.replace(BIASED, "").replace('"SoftmaxWithLoss"', '"SoftmaxWithLoss" loss_param { ignore_label: 255 }')
    *paths, weights = files(tmp_path, FIXED, text)
    tensors = [torch.tensor(blob, requires_grad=True) for blob in weights["fc"]]

    def loss(x, y):
        y = y.masked_fill(y == {"takes them for class 0": 255, "knows two classes": 2}.get(fault, 0), 0)
        losses = F.cross_entropy(F.linear(x, *tensors), y, ignore_index=255, reduction="none")
        return losses.mean() if fault == "counts the ignored" else losses.sum() / (y != 255).sum()

    step = body(loss, torch.optim.SGD(tensors, 0.05, 0.9, weight_decay=0.0005), total=lambda loss: loss)
    if fault:
        assert "First wrong update" in failure(tensors, step, *paths, function=assert_trains_like)
    else:
        assert "6 updates" in assert_trains_like(tensors, step, *paths)


def clipping_loop(folder, limit, clip):
    """A loop on the net with BatchNorm, whose gradients no scaling of the input would enlarge."""
    *paths, weights = files(folder, f"{FIXED} {limit}")
    port = Port(weights)
    optimizer = torch.optim.SGD(groups(port, 0.05), 0.05, 0.9, weight_decay=0.0005)
    optimizer.register_step_pre_hook(lambda *_: clip(list(port.parameters())) and None)
    return assert_trains_like(port, body(port, optimizer), *paths)


@pytest.mark.filterwarnings("error:Clipping was not compared")
def test_a_loop_that_clips_as_caffe_does_passes(tmp_path):
    assert "6 updates" in clipping_loop(
        tmp_path, "clip_gradients: 35", lambda blobs: nn.utils.clip_grad_norm_(blobs, 35)
    )


@pytest.mark.parametrize(
    ("limit", "clip", "cause"),
    [
        ("clip_gradients: 35", lambda blobs: None, "it does not clip"),
        (
            "clip_gradients: 35",
            lambda blobs: nn.utils.clip_grad_norm_(blobs, 50),
            "it clips as a clip_gradients of 50 does",
        ),
        ("", lambda blobs: nn.utils.clip_grad_norm_(blobs, 40), "it clips at a norm of 40; the solver does not clip"),
    ],
)
def test_clipping_is_compared_although_the_seeded_gradients_are_too_small_for_it(tmp_path, limit, clip, cause):
    message = failure(tmp_path, limit, clip, function=clipping_loop)
    assert "gradients were multiplied by" in message and f"Cause: {cause}" in message


def test_a_solvers_mistake_is_not_given_as_the_cause_of_wrong_gradients(tmp_path):
    def total(losses):
        return 2 * losses["loss"] + 0.3 * losses["side_loss"]

    first, _, apart = failure(tmp_path, total=total, rescales=False).partition("Apart from that")
    assert "step 1 " in first and "outside the momentum" not in first and "outside the momentum" in apart


def test_clipping_the_mean_of_the_batches_is_named_and_not_the_limit_that_it_amounts_to(tmp_path):
    *paths, weights = files(tmp_path, f"{FIXED} iter_size: 2 clip_gradients: 10")
    port, count = Port(weights), iter(range(1, 99))
    optimizer = torch.optim.SGD(groups(port, 0.05), 0.05, 0.9, weight_decay=0.0005)

    def step(x, y):
        losses = port(x, y)
        ((losses["loss"] + 0.3 * losses["side_loss"]) / 2).backward()
        if next(count) % 2 == 0:
            nn.utils.clip_grad_norm_(port.parameters(), 10)
            optimizer.step()
            optimizer.zero_grad()

    assert "Cause: it clips after dividing by iter_size" in failure(port, step, *paths, function=assert_trains_like)
