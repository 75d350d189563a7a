"""From a prototxt of any age to the layers that Caffe runs in one state."""

from collections.abc import Sequence

from conformance.errors import Rejected
from conformance.layer_modules import squash
from conformance.layers.lookup import layer_types
from conformance.model.read.sources import SINKS, SOURCES
from conformance.model.read.written import WrittenNet
from conformance.schema import LayerParameter, Message, enum_name, is_repeated

_V1_BLOB_FIELDS = ("param", "blob_share_mode", "blobs_lr", "weight_decay")  # Lists with one entry for each blob.


def active_layers(written: WrittenNet, phase: str, stages: Sequence[str], level: int) -> list[Message]:
    """The net's layers in today's form, less those that their rules leave out. Raises `Rejected`."""
    net = written.outer
    if net.layers and written.layers:
        raise Rejected("it mixes `layer` with the old `layers`, which Caffe refuses")
    types = {squash(name): name for name in (*layer_types(), *SOURCES, *SINKS)} | {"softmaxloss": "SoftmaxWithLoss"}
    layers = [*written.layers, *(_from_v1(old, types) for old in net.layers)]
    if net.input:
        layers.insert(0, _input_layer(net))
    all_stages = {*stages, *net.state.stage}

    def applies(rule: Message) -> bool:
        return (
            (not rule.HasField("phase") or enum_name(rule, "phase") == phase)
            and (not rule.HasField("min_level") or level >= rule.min_level)
            and (not rule.HasField("max_level") or level <= rule.max_level)
            and all_stages.issuperset(rule.stage)
            and all_stages.isdisjoint(rule.not_stage)
        )

    active = []
    for layer in layers:
        if layer.include and layer.exclude:
            raise Rejected(f"layer {layer.name!r} has both include and exclude rules, which Caffe refuses")
        is_included = not layer.include or any(applies(rule) for rule in layer.include)
        is_excluded = any(applies(rule) for rule in layer.exclude)
        if is_included and not is_excluded:
            active.append(layer)
    return active


def _input_layer(net: Message) -> Message:
    """The Input layer that stands for the net's `input` fields."""
    layer, count = LayerParameter(name="input", type="Input", top=net.input), len(net.input)
    if net.input_shape:
        layer.input_param.shape.extend(net.input_shape[:count])
    else:
        for index in range(min(len(net.input_dim) // 4, count)):
            layer.input_param.shape.add(dim=net.input_dim[4 * index : 4 * index + 4])
    if (net.input_shape or net.input_dim) and len(layer.input_param.shape) < count:
        raise Rejected("each `input` needs one input_shape or four input_dim")
    return layer


def _from_v1(old: Message, types: dict[str, str]) -> Message:
    """An entry of the old `layers` in today's form. `types` holds today's type names by their `squash`."""
    if old.HasField("layer"):
        raise Rejected("it is in the oldest format, `layers { layer { } }`; run Caffe's upgrade_net_proto_text on it")
    kind = enum_name(old, "type")
    layer = LayerParameter(type=types.get(squash(kind), kind))
    for field, value in old.ListFields():
        if field.name == "type" or field.name in _V1_BLOB_FIELDS:
            continue
        if is_repeated(field) or field.message_type:
            getattr(layer, field.name).MergeFrom(value)
        else:
            setattr(layer, field.name, value)
    for place in (old.data_param, old.image_data_param, old.window_data_param):  # Where transform_param's fields were.
        for name in filter(place.HasField, ("scale", "mean_file", "crop_size", "mirror")):
            setattr(layer.transform_param, name, getattr(place, name))
    for _ in range(max(len(getattr(old, name)) for name in _V1_BLOB_FIELDS)):
        layer.param.add()
    for spec, name in zip(layer.param, old.param):
        spec.name = name
    for spec, multiplier in zip(layer.param, old.blobs_lr):
        spec.lr_mult = multiplier
    for spec, multiplier in zip(layer.param, old.weight_decay):
        spec.decay_mult = multiplier
    for spec, mode in zip(layer.param, old.blob_share_mode):
        spec.share_mode = mode
    return layer
