"""A whole Caffe model as an `nn.Module`."""

import warnings
from collections.abc import Hashable, Mapping, Sequence
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn

from conformance.errors import InputError, Rejected, Unsupported
from conformance.layers.bvlc.batch_norm import BatchNorm
from conformance.layers.bvlc.scale import Scale
from conformance.layers.definition import Definition
from conformance.model.net import Node, Top
from conformance.model.read.model import Model
from conformance.model.train.corruption import faults, named
from conformance.model.train.flow import backward_flow, lr_mult, stopped_bottoms
from conformance.model.train.training_net import TrainingNet, input_shapes, keys_of, set_up
from conformance.schema import copy_layer
from conformance.schema.blobs import Shape
from conformance_torch.module import LayerFunction, torch_fill


class Multipliers(NamedTuple):
    """How a solver treats one parameter."""

    lr_mult: float
    decay_mult: float
    adds_diffs: bool  # Whether the diffs of iter_size batches add up.


class _Wires(NamedTuple):
    """A layer's place in the net. Tops go by their number, in the order in which they are made."""

    name: str
    bottoms: tuple[tuple[int, bool], ...]  # Each with whether its gradient stops here.
    blobs: tuple[tuple[str, Shape, bool], ...]  # The name, the shape here, and whether this layer gives it no diff.
    spent: tuple[int, ...]  # The tops that nothing needs afterwards.
    layout: str | None  # The `torch.memory_format` that it wants its bottoms in, by name, as that does not pickle.
    is_merged: bool  # It is a Scale that the BatchNorm just before it computes.


class Net(nn.Module):
    """A model that `load_model` has read. A call takes the net's inputs in order, and returns its outputs by name.

    The parameters are named `LAYER/INDEX`, and statistics are buffers. Blobs that the model lacks come from Caffe's
    fillers. It starts in the mode of the model's phase; `train()` and `eval()` switch Dropout and BatchNorm, and the
    layers stay those of that phase.

    If neither the prototxt nor `shapes` gives the first input's shape, the first call makes the parameters.
    """

    def __init__(self, model: Model, shapes: Mapping[str, Sequence[int]] | None = None) -> None:
        super().__init__()
        self.inputs = list(model.inputs)
        self.multipliers: dict[str, Multipliers] = {}  # By the name of the parameter.
        self.revision = model.revision
        self.layers = nn.ModuleList()
        self._waiting: Model | None = model
        self._like: Tensor
        self.register_buffer("_like", torch.empty(0), persistent=False)  # It follows `to`, for blobs that come later.
        self.train(model.phase == "TRAIN")
        if input_shapes(model, shapes or {}) is None:
            return
        try:
            self._set_up(model, shapes or {})
        except InputError:
            if shapes or None not in model.inputs.values():
                raise
            # Otherwise the labels' shape was a guess, and the first call tells.

    @property
    def blobs(self) -> dict[str, list[Tensor]]:
        """The weights of each layer that has any, by its name, in Caffe's order and layout."""
        self._require_shapes()
        blobs: dict[str, list[Tensor]] = {}
        for wires in self._wires:
            if wires.blobs:
                blobs.setdefault(wires.name, [self._blob(name, shape) for name, shape, _ in wires.blobs])
        return blobs

    def forward(self, *inputs: Tensor, **by_name: Tensor) -> dict[str, Tensor]:
        tops = self._run(inputs, by_name)
        return {name: tops[number].contiguous() for name, number in self._outputs}

    def loss(self, *inputs: Tensor, **by_name: Tensor) -> Tensor:
        """The sum of the losses, each times its `loss_weight`."""
        tops = self._run(inputs, by_name)
        if not self._losses:
            raise InputError("the net has no loss; add a loss layer, or give a top a loss_weight")
        terms = []
        for number, weight, has_gradient in self._losses:
            term = tops[number] if has_gradient else tops[number].detach()
            term = term.sum() if term.dim() else term
            terms.append(term if weight == 1 else term * weight)
        return sum(terms[1:], terms[0])

    def _run(self, inputs: Sequence[Tensor], by_name: Mapping[str, Tensor]) -> list[Any]:
        if len(inputs) > len(self.inputs) or sorted(by_name) != sorted(self.inputs[len(inputs) :]):
            raise TypeError(f"the net takes the inputs {', '.join(self.inputs)}, each once")
        given = [*inputs, *[by_name[name] for name in self.inputs[len(inputs) :]]]
        tops: list[Any] = [x if x.is_floating_point() else x.to(self._label_type()) for x in given]
        if self._waiting is not None:
            set_up_now = torch.compiler.disable(self._set_up)  # As a decorator, it would import the compiler at once.
            set_up_now(self._waiting, {name: tuple(x.shape) for name, x in zip(self.inputs, tops)})
        for layer, wires, following in zip(self.layers, self._wires, [*self._wires[1:], None]):
            bottoms = [tops[number].detach() if stops else tops[number] for number, stops in wires.bottoms]
            if wires.layout:
                bottoms = [_laid_out(bottom, wires.layout) for bottom in bottoms]
            held = wires.blobs + following.blobs if following is not None and following.is_merged else wires.blobs
            blobs = [self._blob(name, shape, is_frozen) for name, shape, is_frozen in held]
            try:
                tops += bottoms if wires.is_merged else layer.compute(bottoms, blobs)  # type: ignore[operator]
            except Rejected as error:
                raise Rejected(f"layer {wires.name!r}: {error}", error.rule) from None
            for number in wires.spent:
                tops[number] = None
        return tops

    def _label_type(self) -> torch.dtype:
        """Caffe holds labels as floats, and 16 bits are too few for them."""
        return torch.float64 if self._like.dtype == torch.float64 else torch.float32

    def _blob(self, name: str, shape: Shape, is_frozen: bool = False) -> Tensor:
        blob: Tensor = getattr(self, name)
        if is_frozen:
            blob = blob.detach()
        return blob if blob.shape == shape else blob.reshape(shape)

    @torch.inference_mode(False)
    def _set_up(self, model: Model, shapes: Mapping[str, Sequence[int]]) -> None:
        may_fill = model.phase == "TRAIN" or not model.weights.path  # A deployed net has all of its weights.
        training = set_up(model, shapes, torch_fill(model.revision) if may_fill else None)
        net = training.net
        self.layers = nn.ModuleList(_function(model, node) for node in net.nodes).train(self.training)
        names = self._register_blobs(training)

        tops = [*net.inputs, *(top for node in net.nodes for top in node.tops)]
        numbers = {top: number for number, top in enumerate(tops)}
        self._wires = self._wire(training, model.force_backward, numbers, names)
        self._outputs = [(top.name, numbers[top]) for top in net.outputs]
        self._losses = [
            (numbers[top], weight, top in training.loss_diffs) for top, weight in training.loss_weights.items()
        ]
        self._waiting = None

        if training.filled_note:
            warnings.warn(training.filled_note, stacklevel=2)
        for fault in faults(net, training.flow) if model.phase == "TRAIN" else ():
            warnings.warn(f"{model.path}: Net gives the true gradient, and Caffe may not: {fault}", stacklevel=2)

    def _wire(
        self, training: TrainingNet, force_backward: bool, numbers: Mapping[Top, int], names: Mapping[Hashable, str]
    ) -> list[_Wires]:
        """Each layer's place in the net, from the numbers of the tops and the names of the blobs."""
        net = training.net
        # The user may differentiate the outputs of a net without a loss, and with respect to its inputs too.
        flow = backward_flow(net, training.loss_diffs or net.outputs, force_backward, net.inputs)
        wires = []
        for node, spent in zip(net.nodes, net.last_uses()):
            layer = node.definition
            stops = set(stopped_bottoms(layer)) - set(flow.bottoms.get(layer, ()))
            bottoms = tuple((numbers[bottom], i in stops) for i, bottom in enumerate(node.bottoms))
            blobs = []
            for i, key in enumerate(keys_of(node)):
                learns_elsewhere = getattr(self, names[key]).requires_grad and not _gets_diff(training, node, i)
                blobs.append((names[key], layer.blob_shapes[i], learns_elsewhere))
            unneeded = tuple(numbers[top] for top in spent if top not in training.loss_weights)
            layout, is_merged = _layout(layer), _is_merged(training, node)
            wires.append(_Wires(node.name, bottoms, tuple(blobs), unneeded, layout, is_merged))
        return wires

    def _register_blobs(self, training: TrainingNet) -> dict[Hashable, str]:
        """Make the parameters and buffers, and return the name of each by the key of its blob."""
        learning = {
            key for node in training.net.nodes for i, key in enumerate(keys_of(node)) if _gets_diff(training, node, i)
        }
        names = {}
        for blob in training.blobs:
            name = blob.name.replace(".", "_")
            while hasattr(self, name):  # Two layers have one name.
                name += "_"
            names[blob.key] = name
            values = torch.tensor(blob.start, dtype=self._like.dtype, device=self._like.device)
            if not blob.has_gradient:
                self.register_buffer(name, values)
                continue
            self.register_parameter(name, nn.Parameter(values, blob.key in learning))
            self.multipliers[name] = Multipliers(blob.lr_mult, blob.decay_mult, blob.node.definition.adds_to_blob_diffs)
        return names

    def _require_shapes(self) -> None:
        if self._waiting is not None:
            advice = f"call it once, or give them, as in Net(model, shapes={{{self.inputs[0]!r}: (64, 3, 32, 32)}})"
            raise InputError(f"{self._waiting.path}: the net has no blobs until it knows its inputs' shapes; {advice}")

    def __getstate__(self) -> dict[str, Any]:
        self._require_shapes()
        return super().__getstate__()

    def _save_to_state_dict(self, *arguments: Any) -> None:
        self._require_shapes()
        super()._save_to_state_dict(*arguments)

    def _load_from_state_dict(self, *arguments: Any) -> None:
        self._require_shapes()
        super()._load_from_state_dict(*arguments)


def _is_merged(training: TrainingNet, node: Node) -> bool:
    """Whether a layer is a Scale with a factor and a bias for each channel, and alone reads the BatchNorm before it."""
    net, layer = training.net, node.definition
    if type(layer) is not Scale or len(node.bottoms) > 1 or stopped_bottoms(layer) or not net.positions[node]:
        return False
    bottom, before = node.bottoms[0], net.nodes[net.positions[node] - 1]
    is_alone = len(net.readers[bottom]) == 1 and bottom not in (*net.outputs, *training.loss_weights)
    by_channel = layer.layer.scale_param.axis == 1 and layer.blob_shapes == [bottom.shape[1:2]] * 2
    return type(before.definition) is BatchNorm and before.tops == (bottom,) and is_alone and by_channel


def _layout(layer: Definition) -> str | None:
    """A CPU convolves and pools about 1.5 times as fast with the channels last, and the next layers keep that layout.

    A fork's or a user's function may count on Caffe's layout.
    """
    if layer.fork:
        return "contiguous_format"
    convolves = layer.sums_products and len(layer.window_remainders()) == 2
    return "channels_last" if convolves else None


def _laid_out(bottom: Tensor, layout: str) -> Tensor:
    if layout == "contiguous_format":
        return bottom.contiguous()
    is_worth_it = bottom.is_cpu and bottom.dim() == 4 and not torch.compiler.is_compiling()
    return bottom.to(memory_format=torch.channels_last) if is_worth_it else bottom


def _gets_diff(training: TrainingNet, node: Node, index: int) -> bool:
    """Whether a layer gives a blob a diff. A frozen one may get one too, which then counts in clip_gradients."""
    return lr_mult(node.definition, index) != 0 or index in training.flow.blobs.get(node.definition, ())


def _function(model: Model, node: Node) -> LayerFunction:
    layer, message = node.definition, copy_layer(node.definition.layer)
    message.ClearField("blobs")
    try:
        return LayerFunction(message, layer.shapes, layer.top_count, model.revision)
    except Unsupported:
        advice = "register one with @LAYER.torch if the layer is your own, or end the net before it with outputs="
        raise InputError(f"{model.path}: {named(node)} has no Torch function; {advice}") from None
