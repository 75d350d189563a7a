"""Checks a module's gradients against the golden's backward pass through the net."""

import sys
from collections.abc import Hashable, Mapping
from typing import Any

import numpy as np

from conformance.backends.registry import load_entry_point
from conformance.cases.tensors import Recipe
from conformance.check.compare import compare
from conformance.errors import InputError, Undefined, plural
from conformance.layers.tolerance import Tolerance
from conformance.model.net import Net, Top
from conformance.model.read.model import Model
from conformance.model.train.backward import Diffs, uniform_diffs
from conformance.model.train.corruption import faults
from conformance.model.train.fault import TrainingFault
from conformance.model.train.flow import Flow, backward_flow
from conformance.model.train.gradient_causes import WrongGradients
from conformance.model.train.pairing import Pairing, needs_partner, unpaired_in_words
from conformance.model.train.reference import Reference, follow
from conformance.model.train.training_net import TrainingNet, training_net
from conformance.schema.blobs import Array


def check_gradients(module: Any, model: Model, net: Net, feeds: Mapping[str, Mapping[str, Array]]) -> str:
    """Raise `TrainingFault` unless a module whose outputs are right has Caffe's gradients. Returns what was compared.

    `feeds` are inputs under their labels. The backward pass starts from the loss weights of the outputs, or from
    seeded diffs if none has any.
    """
    if "torch" not in sys.modules or not isinstance(module, sys.modules["torch"].nn.Module):
        raise InputError("backward=True takes its gradients from autograd, and so needs an nn.Module")
    port = load_entry_point("conformance.frameworks", "torch-training").Watched(module)
    training = training_net(model, net)
    compared, reason = [], None
    for label, values in feeds.items():
        try:
            compared.append(_compare(port, training, values, label))
        except Undefined as error:
            reason = error
    if not compared:
        raise InputError(f"Caffe has no finite gradients on any input: {reason}; give inputs that suit the net")
    return f"Compared on {plural(len(compared), 'input')}: the gradients of {compared[0]}."


def _sources(training: TrainingNet) -> list[Top]:
    net = training.net
    weighted = [top for top in net.outputs if top in training.loss_diffs]
    return weighted or [top for top in net.outputs if net.maker(top).definition.has_backward]


def _flow(training: TrainingNet) -> Flow:
    """The flow that reaches the inputs too, unless only that part of it is corrupt."""
    net, force = training.net, training.model.force_backward
    flow = backward_flow(net, _sources(training), force, net.inputs)
    if faults(net, flow) and any(blob.lr_mult for blob in training.blobs):
        flow = backward_flow(net, _sources(training), force)
    training.check_backward(flow)
    return flow


def _compare(port: Any, training: TrainingNet, feeds: Mapping[str, Array], label: str) -> str:
    net, flow = training.net, _flow(training)
    pairing = Pairing([blob for blob in training.blobs if needs_partner(blob)], port.state(), port.trainable())
    if unpaired := [blob for blob in pairing.unpaired if blob.lr_mult]:
        raise TrainingFault("parameters", [unpaired_in_words(unpaired)], layer_type="model")

    with port.run_forward(feeds, training.model.phase == "TRAIN") as (recording, run_backward):
        alignment = follow(net, feeds, recording)
        tops = _sources(training)
        if missing := [top.name for top in tops if top not in alignment.returned]:
            words = f"While autograd records, its output {missing[0]!r} is not Caffe's."
            raise TrainingFault("outputs", [words], layer_type="model")
        sources = uniform_diffs({t: w for t, w in training.loss_diffs.items() if t in tops}, alignment.values) or {
            top: Recipe(alignment.values[top].shape, "normal", {}).make(f"diff/{top.name}") for top in tops
        }
        seeds: dict[str, Array] = {}
        for top, diff in sources.items():  # One tensor of the port may stand for two equal outputs.
            seeds[alignment.returned[top]] = seeds.get(alignment.returned[top], 0) + diff
        run_backward(seeds)

    reference = Reference(alignment, flow, sources)
    if not all(np.isfinite(diff).all() for diff in reference.diffs.values()):
        raise Undefined("a diff is not finite")
    expected = {blob: reference.diffs.get(blob.key, np.zeros_like(blob.start)) for blob in pairing.pairs}
    pairing.refine(expected, recording.gradients)
    learned = {blob: pair for blob, pair in pairing.pairs.items() if blob.lr_mult}
    theirs: Diffs = {blob.key: pair.read(recording.gradients) for blob, pair in learned.items()}
    names: dict[Hashable, str] = {blob.key: f"{blob.name} (the port's {pair.name})" for blob, pair in learned.items()}
    for top in net.inputs:  # Caffe needs no diff of an input, so a port is held to one only if it has nothing else.
        if top in reference.diffs and (f"input {top.name}" in recording.gradients or not learned):
            theirs[top] = recording.gradients.get(f"input {top.name}", np.zeros_like(feeds[top.name]))
            names[top] = f"the input {top.name!r}"
    if not any(key in reference.diffs for key in theirs):
        raise InputError(f"{training.model.path}: no gradient reaches a blob or an input, so none can be compared")

    found = WrongGradients(reference, theirs, recording.diffs)
    if not found.wrong:
        return f"{plural(len(learned), 'blob')} and {plural(len(theirs) - len(learned), 'input')}"
    node, words, is_cause = found.explain()
    order = [*net.inputs, *(blob.key for blob in training.blobs)]
    key = max(found.wrong, key=order.index)
    name, mismatch = f"the diff of {names[key]}", None
    if key in reference.diffs:
        right = reference.diffs[key]
        _, mismatch = compare(name, right, theirs[key].reshape(right.shape), Tolerance(0, reference.allowed(key)))
    difference = mismatch or f"{name} is not zero, and Caffe gives it none"
    seen = [f"Guilty layer nearest the loss: {node.name} ({node.type})", f"On the input {label!r}, {difference}"]
    if is_cause:
        raise TrainingFault(node.name, seen, [words], node.type, mismatch)
    raise TrainingFault(node.name, [*seen, f"Seen: {words}"], [], node.type, mismatch)
