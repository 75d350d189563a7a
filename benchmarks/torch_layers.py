"""Times the Torch library beside PyTorch's own operators, on one thread and in processor time.

Large calls are the workloads, on the backends `torch` and `torch-stock`; the first calls the public functions.
Small calls show what a public function adds to the bare operator, or to the usual formula where there is none.
"""

import argparse
import time
from dataclasses import replace
from functools import partial
from pathlib import Path
from statistics import geometric_mean

import torch
import torch.nn.functional as F
from timing import header, row

import conformance_torch as ours
from conformance import Unsupported
from conformance.backends.registry import load_backend
from conformance.cases.load import select
from conformance.check.prepare import prepare
from conformance.layer_modules import squash


def alternated(actions, seconds, repeats=1):
    """Each action's shortest time.

    They take turns, so that a change in the machine's load reaches all. Each runs once before it is timed, so that it
    does not pay for the state in which another left the allocator.
    """
    rounds = []
    while len(rounds) < 5 or sum(map(sum, rounds)) < seconds:
        rounds.append([])
        for action in actions:
            action()
            began = time.process_time()
            for _ in range(repeats):
                action()
            rounds[-1].append(time.process_time() - began)
    return [min(times) / repeats for times in zip(*rounds)]


def gradient_count(outputs):
    return sum(diff is not None for diff in [*(outputs.bottom_diffs or ()), *(outputs.blob_diffs or ())])


def large_times(stock, library, call):
    """Both backends' times, or None if the stock port has no operator or leaves out a gradient."""
    expected = gradient_count(library.run(call))  # The call keeps its definition, so no timing pays for that.
    try:
        if gradient_count(stock.run(call)) != expected:
            return None
    except Unsupported:
        return None
    return alternated([partial(stock.run, call), partial(library.run, call)], seconds=0.3)


def large_cells(times):
    return [f"{times[0] * 1e3:.1f}", f"{times[1] * 1e3:.1f}", f"{times[1] / times[0]:.2f}"] if times else ["-"] * 3


def large_table(layers):
    stock, library = load_backend("torch-stock"), load_backend("torch")
    header("Workload", "Stock PyTorch, ms", "Our Torch, ms", "Ours / stock", "Ours / stock, forward only")
    ratios = {"Forward and backward": {}, "Forward only": {}}
    for case in select([Path(__file__).parent / "workloads"], layers, revision="master").cases:
        call = prepare(case, case.revision or "1.0").call
        both = large_times(stock, library, call)
        forward = large_times(stock, library, replace(call, top_diffs=None)) if call.top_diffs else both
        row(case.id, *large_cells(both), large_cells(forward)[-1])
        for by_case, times in zip(ratios.values(), (both, forward)):
            if times:
                by_case[case.id] = times[1] / times[0]
    for passes, by_case in ratios.items():
        if by_case:
            mean, worst = geometric_mean(by_case.values()), max(by_case, key=by_case.get)
            print(f"\n{passes}: geometric mean {mean:.2f}. Worst: {worst}, {by_case[worst]:.2f}.")


def small_calls(requires_grad):
    """For each function, a call of it and a call of the stock operator. A word after the name tells variants apart."""

    def normal(*shape):
        return torch.randn(shape, requires_grad=requires_grad)

    x, y, scores, others = normal(2, 4, 8, 8), normal(2, 4, 8, 8), normal(4, 10), normal(4, 10)
    filters, weight, per_channel, table = normal(4, 4, 3, 3), normal(4, 256), normal(4), normal(10, 10)
    positive, prob = (torch.rand(shape).add(0.1).requires_grad_(requires_grad) for shape in [x.shape, scores.shape])
    labels, flags, targets = torch.tensor([0, 3, 9, 1]), torch.tensor([0.0, 1, 1, 0]), torch.rand(4, 10)
    mean, variance, count, matrix = torch.zeros(4), torch.ones(4), torch.ones(1), torch.rand(10, 10)
    window, rows, cell, gates = x[:, :, :4, :4], torch.tensor([1, 0, 1]), normal(1, 4, 3), normal(1, 4, 12)
    steps, cont = normal(3, 4, 5), torch.ones(3, 4)
    lstm_blobs = [normal(12, 5), normal(12), normal(12, 3)]
    rnn_blobs = [normal(3, 5), normal(3), normal(3, 3), normal(3, 3), normal(3)]

    def stock_lstm():
        h = c = torch.zeros(4, 3)
        tops = []
        for step, keep in zip(steps, cont[..., None]):
            h, c = torch.lstm_cell(step, (h * keep, c * keep), lstm_blobs[0], lstm_blobs[2], lstm_blobs[1])
            tops.append(h)
        return torch.stack(tops)

    def stock_rnn():
        h, tops = torch.zeros(4, 3), []
        for step, keep in zip(steps, cont[..., None]):
            h = torch.rnn_tanh_cell(step, h * keep, rnn_blobs[0], rnn_blobs[2], rnn_blobs[1])
            tops.append(h)
        return F.linear(torch.stack(tops), *rnn_blobs[3:]).tanh()

    def stock_lstm_unit():
        i, f, o, g = gates.chunk(4, 2)
        c = flags[None, :, None] * f.sigmoid() * cell + i.sigmoid() * g.tanh()
        return c, o.sigmoid() * c.tanh()

    def stock_contrastive_loss():
        distance = torch.linalg.vector_norm(scores - others, dim=1)
        return torch.where(flags != 0, distance**2, F.relu(1 - distance) ** 2).mean() / 2

    return {
        "abs_val": (lambda: ours.abs_val(x), lambda: x.abs()),
        "accuracy": (
            lambda: ours.accuracy(scores, labels, top_k=3),
            lambda: (scores.topk(3).indices == labels[:, None]).any(1).float().mean(),
        ),
        "arg_max": (lambda: ours.arg_max(x, axis=1), lambda: x.argmax(1, keepdim=True)),
        "arg_max top-3": (lambda: ours.arg_max(scores, 3, axis=1), lambda: scores.topk(3)),
        "batch_norm": (lambda: ours.batch_norm(x, mean, variance, count), lambda: F.batch_norm(x, mean, variance)),
        "batch_norm training": (
            lambda: ours.batch_norm(x, mean, variance, count, use_global_stats=False),
            lambda: F.batch_norm(x, mean, variance, training=True),
        ),
        "batch_reindex": (lambda: ours.batch_reindex(x, rows), lambda: x.index_select(0, rows)),
        "bias": (lambda: ours.bias(x, per_channel), lambda: x + per_channel.view(4, 1, 1)),
        "bnll": (lambda: ours.bnll(x), lambda: F.softplus(x)),
        "clip": (lambda: ours.clip(x, 0, 6), lambda: x.clamp(0, 6)),
        "concat": (lambda: ours.concat(x, y), lambda: torch.cat([x, y], 1)),
        "contrastive_loss": (lambda: ours.contrastive_loss(scores, others, flags), stock_contrastive_loss),
        "convolution": (lambda: ours.convolution(x, filters, pad=1), lambda: F.conv2d(x, filters, padding=1)),
        "convolution strided": (lambda: ours.convolution(x, filters, stride=2), lambda: F.conv2d(x, filters, stride=2)),
        "crop": (lambda: ours.crop(x, window, offset=1), lambda: x[:, :, 1:5, 1:5]),
        "deconvolution": (
            lambda: ours.deconvolution(x, filters, stride=2, pad=1),
            lambda: F.conv_transpose2d(x, filters, stride=2, padding=1),
        ),
        "dropout": (lambda: ours.dropout(x, phase="TRAIN"), lambda: F.dropout(x)),
        "eltwise": (lambda: ours.eltwise(x, y), lambda: x + y),
        "eltwise MAX": (lambda: ours.eltwise(x, y, operation="MAX"), lambda: torch.maximum(x, y)),
        "elu": (lambda: ours.elu(x), lambda: F.elu(x)),
        "embed": (lambda: ours.embed(labels, table), lambda: F.embedding(labels, table)),
        "euclidean_loss": (lambda: ours.euclidean_loss(x, y), lambda: F.mse_loss(x, y)),
        "exp": (lambda: ours.exp(x), lambda: x.exp()),
        "filter": (lambda: ours.filter(scores, selector=flags), lambda: scores[flags != 0]),
        "flatten": (lambda: ours.flatten(x), lambda: x.flatten(1)),
        "hinge_loss": (
            lambda: ours.hinge_loss(scores, labels),
            lambda: F.relu(1 - scores * (2 * F.one_hot(labels, 10) - 1)).sum() / 4,
        ),
        "im2col": (lambda: ours.im2col(x, 3, pad=1), lambda: F.unfold(x, 3, padding=1)),
        "infogain_loss": (
            lambda: ours.infogain_loss(scores, labels, matrix),
            lambda: F.cross_entropy(scores, matrix[labels]),
        ),
        "inner_product": (lambda: ours.inner_product(x, weight), lambda: F.linear(x.flatten(1), weight)),
        "log": (lambda: ours.log(positive), lambda: positive.log()),
        "lrn": (lambda: ours.lrn(x, 3), lambda: F.local_response_norm(x, 3)),
        "lstm": (lambda: ours.lstm(steps, cont, lstm_blobs), stock_lstm),
        "lstm_unit": (lambda: ours.lstm_unit(cell, gates, flags[None]), stock_lstm_unit),
        "multinomial_logistic_loss": (
            lambda: ours.multinomial_logistic_loss(prob, labels),
            lambda: F.nll_loss(prob.log(), labels),
        ),
        "mvn": (lambda: ours.mvn(x), lambda: F.layer_norm(x, (8, 8))),
        "parameter": (lambda: ours.parameter(x), lambda: x),
        "pooling": (lambda: ours.pooling(x, 3, 2), lambda: F.max_pool2d(x, 3, 2, ceil_mode=True)),
        "pooling AVE": (lambda: ours.pooling(x, 3, 2, pool="AVE"), lambda: F.avg_pool2d(x, 3, 2, ceil_mode=True)),
        "power": (lambda: ours.power(positive, 0.75), lambda: positive.pow(0.75)),
        "prelu": (lambda: ours.prelu(x, per_channel), lambda: F.prelu(x, per_channel)),
        "reduction": (lambda: ours.reduction(x, axis=1), lambda: x.sum((1, 2, 3))),
        "relu": (lambda: ours.relu(x), lambda: F.relu(x)),
        "relu leaky": (lambda: ours.relu(x, 0.1), lambda: F.leaky_relu(x, 0.1)),
        "reshape": (lambda: ours.reshape(x, (0, -1, 16)), lambda: x.reshape(2, -1, 16)),
        "rnn": (lambda: ours.rnn(steps, cont, rnn_blobs), stock_rnn),
        "scale": (lambda: ours.scale(x, per_channel), lambda: x * per_channel.view(4, 1, 1)),
        "sigmoid": (lambda: ours.sigmoid(x), lambda: x.sigmoid()),
        "sigmoid_cross_entropy_loss": (
            lambda: ours.sigmoid_cross_entropy_loss(scores, targets),
            lambda: F.binary_cross_entropy_with_logits(scores, targets),
        ),
        "silence": (lambda: ours.silence(x), lambda: []),
        "slice": (lambda: ours.slice(x, 2), lambda: x.chunk(2, 1)),
        "softmax": (lambda: ours.softmax(scores), lambda: scores.softmax(1)),
        "softmax_with_loss": (lambda: ours.softmax_with_loss(scores, labels), lambda: F.cross_entropy(scores, labels)),
        "softmax_with_loss ignoring": (
            lambda: ours.softmax_with_loss(scores, labels, ignore_label=3),
            lambda: F.cross_entropy(scores, labels, ignore_index=3),
        ),
        "split": (lambda: ours.split(x), lambda: [x, x]),
        "spp": (
            lambda: ours.spp(x, 2),
            lambda: torch.cat([F.adaptive_max_pool2d(x, bins).flatten(1) for bins in (1, 2)], 1),
        ),
        "swish": (lambda: ours.swish(x), lambda: F.silu(x)),
        "tanh": (lambda: ours.tanh(x), lambda: x.tanh()),
        "threshold": (lambda: ours.threshold(x), lambda: (x > 0).float()),
        "tile": (lambda: ours.tile(x, 2), lambda: x.repeat(1, 2, 1, 1)),
    }


def small_table(layers):
    """The forward pass alone, and again on tensors for which autograd records it."""
    header("Small call", "Stock PyTorch, µs", "Our Torch, µs", "Added, µs", "Added while autograd records, µs")
    plain, recorded, added = small_calls(requires_grad=False), small_calls(requires_grad=True), {}
    for name in plain:
        if layers and squash(name.split()[0]) not in map(squash, layers):
            continue
        times = [1e6 * seconds for seconds in alternated([*plain[name], *recorded[name]], seconds=0.2, repeats=50)]
        added[name] = (times[0] - times[1], times[2] - times[3])
        row(name, *(f"{value:.1f}" for value in (times[1], times[0], *added[name])))
    for column, mode in enumerate(("Without autograd", "While autograd records")):
        worst = max(added, key=lambda name: added[name][column])
        print(f"\n{mode}, the most is added by {worst}: {added[worst][column]:.1f} µs.")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--layer", action="append", default=[], help="time only this layer type; may be repeated")
    parser.add_argument("--only", choices=["large", "small"], help="print only this table")
    options = parser.parse_args()
    torch.set_num_threads(1)
    if options.only != "small":
        large_table(options.layer)
    if options.only != "large":
        small_table(options.layer)


if __name__ == "__main__":
    main()
