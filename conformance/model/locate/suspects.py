"""The layers that may hold a fault, and the mistakes to try in each."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice, permutations, product

import numpy as np

from conformance.backends.registry import golden
from conformance.cases.rules import find_rule
from conformance.check.diagnose.suspect import mistakes_in_play
from conformance.errors import Unsupported
from conformance.layers.definition import Call, Outputs
from conformance.layers.mistake import Mistake
from conformance.model.locate.alignment import Alignment
from conformance.model.locate.blame import constant_tops
from conformance.model.locate.explain import Culprit
from conformance.model.net import Net, Node, Top, leading_to

_MOST_REORDERED = 4  # Bottoms, of which every order is tried.
_MOST_UNSEEN = 24  # Of the later layers for which a port shows no tensor.
_INITIAL_VALUES = (1, 0, 0.25)  # What frameworks put into a new factor, a new bias and a new PReLU.


def suspect_layers(alignment: Alignment, culprit: Culprit) -> list[Node]:
    """The first wrong layers, and then those whose fault would first show there.

    These are the layers just before, whose tops the port may have changed again, the constants that they read, and the
    later layers up to the next tensor that the port shows.
    """
    net, constants = alignment.net, constant_tops(alignment.net)
    chain = [net.maker(top) for top in culprit.chain]
    suspects: list[Node] = []
    if is_opaque(alignment):  # Its detectors come first, since they are quick to try.
        detectors = [node for node in map(net.maker, alignment.wrong_outputs) if node.definition.makes_choices]
        suspects += [*detectors, *_makers_of_constants(net, detectors, constants)]
    suspects += [*culprit.group, *chain, *_makers_of_constants(net, chain, constants)]
    for node in chain:
        for bottom in node.bottoms:
            if bottom in alignment.matches and bottom not in constants and bottom not in net.inputs:
                suspects.append(net.maker(bottom))
    if not any(map(alignment.unexplained, culprit.chain)) or is_opaque(alignment):
        for count, node in enumerate(net.downstream(chain[-1:])):
            suspects.append(node)
            if count == _MOST_UNSEEN or (not is_opaque(alignment) and any(map(alignment.unexplained, node.tops))):
                break
    return [node for node in dict.fromkeys(suspects) if node.tops and not alignment.cleared.issuperset(node.tops)]


def _makers_of_constants(net: Net, readers: Sequence[Node], constants: set[Top]) -> Iterator[Node]:
    """For each constant that some layers read, the first of the layers that make it from shapes."""
    for reader in readers:
        for bottom in reader.bottoms:
            if bottom in constants:
                yield from [node for node in leading_to(net.nodes, [bottom]) if node.definition.reads_only_shapes][:1]


def is_opaque(alignment: Alignment) -> bool:
    """Whether the port shows only its inputs and outputs."""
    net, trace = alignment.net, alignment.trace
    return len(trace.tensors) <= len(net.inputs) + len(trace.outputs) < len(net.nodes)


def _is_forward(mistake: Mistake) -> bool:
    rule = find_rule(mistake.rule)
    return rule is None or rule.check != "backward"


def mistakes_to_try(call: Call) -> Iterator[Mistake]:
    """A layer's known mistakes whose rules are in play, and then those that only a whole net leaves room for."""
    layer = call.definition
    yield from filter(_is_forward, mistakes_in_play(call))
    yield LEFT_OUT_WITH_BLOBS if call.blobs else LEFT_OUT
    if layer.runs_in_place and len(call.bottoms) == 1 and not (layer.is_fusible and call.blobs):  # An activation.
        yield PLAIN_RELU
    yield EXTRA_RELU
    if not layer.sums_products:  # The weights of those start from random values, which `other_weights` finds.
        for index, value in product(layer.gradient_blobs, _INITIAL_VALUES):
            words = f"it computes as if its blob {index} held only {value:g}, as it does if that was never loaded"
            yield Mistake("", "unloaded", "", words, partial(_with_constant_blob, index, value))
    if [bottom.ndim for bottom in call.bottoms] == [4] and [len(shape) for shape in layer.top_shapes] == [2]:
        for order in islice(permutations((1, 2, 3)), 1, None):
            listed = ", ".join("NCHW"[axis] for axis in order)
            words = f"it flattens the bottom in the order {listed}; Caffe's order is C, H, W"
            yield Mistake("", "flattened", "", words, partial(_flattened_in, order))
    if 2 < len(call.bottoms) <= _MOST_REORDERED:
        for order in islice(permutations(range(len(call.bottoms))), 1, None):
            listed = ", ".join(str(index + 1) for index in order)
            words = f"it takes the bottoms in the order {listed}; Caffe takes them as listed"
            yield Mistake("", "reordered", "", words, partial(_reordered, order))


def _reordered(order: Sequence[int], call: Call) -> Outputs:
    return golden(replace(call, bottoms=[call.bottoms[index] for index in order]))


def _with_constant_blob(index: int, value: float, call: Call) -> Outputs:
    blobs = list(call.blobs)
    blobs[index] = np.full_like(blobs[index], value)
    return golden(replace(call, blobs=blobs))


def _flattened_in(order: Sequence[int], call: Call) -> Outputs:
    (bottom,) = call.bottoms
    return golden(replace(call, bottoms=[bottom.transpose(0, *order).reshape(bottom.shape)]))


def _plain_relu(call: Call) -> Outputs:
    return Outputs([np.maximum(call.bottoms[0], 0)])


def _left_out(call: Call) -> Outputs:
    if call.top_count != 1 or not call.bottoms or call.bottoms[0].shape != call.definition.top_shapes[0]:
        raise Unsupported("a net without this layer would not fit together")
    return Outputs([call.bottoms[0]])


def _extra_relu(call: Call) -> Outputs:
    return Outputs([np.maximum(top, 0) for top in golden(call).tops])


# They break no rule of the layer's own.
LEFT_OUT = Mistake("", "left_out", "", "it leaves this layer out, and passes the bottom on unchanged", _left_out)
LEFT_OUT_WITH_BLOBS = Mistake(
    "",
    "left_out",
    "",
    "it passes the bottom on unchanged: the layer is missing, or its weights were never loaded",
    _left_out,
)
PLAIN_RELU = Mistake("", "plain_relu", "", "it computes a plain ReLU in this layer's place", _plain_relu)
EXTRA_RELU = Mistake("", "extra_relu", "", "it applies a ReLU after this layer; Caffe's net has none here", _extra_relu)
