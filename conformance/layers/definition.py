"""A call of a layer, its outputs, and what the harness knows about the layer apart from its arithmetic."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, ClassVar

from conformance.errors import Rejected, Undefined
from conformance.layers.fork import Fork
from conformance.layers.lookup import define
from conformance.layers.tolerance import Rounding
from conformance.schema import Message, enum_name
from conformance.schema.blobs import Array, Shape

MANY = 1 << 30  # As the upper end of a count: no limit.
MAX_AXES = 32
REVISIONS = ("1.0", "master")
PHASES = ("TEST", "TRAIN")
OUTPUTS = ("tops", "blobs", "bottom_diffs", "blob_diffs")
CHECKED = {"forward": OUTPUTS[:2], "backward": OUTPUTS[2:]}  # The outputs that each check compares.


@dataclass(frozen=True)
class Call:
    """One forward pass of one layer, and a backward pass unless `top_diffs` is None."""

    layer: Message
    bottoms: Sequence[Array]
    blobs: Sequence[Array] = ()
    top_count: int = 1
    top_diffs: Sequence[Array] | None = None
    phase: str = "TEST"
    revision: str = "1.0"
    drawn: Outputs | None = None  # For the golden alone: an answer whose random draw it takes in place of its own.

    @cached_property
    def definition(self) -> Definition:
        """The layer's resolved parameters and shapes. Raises `Rejected` or `Undefined` where Caffe does."""
        shapes = [bottom.shape for bottom in self.bottoms]
        definition = define(self.layer, shapes, self.top_count, self.phase, self.revision)
        definition.check_blob_shapes([blob.shape for blob in self.blobs])
        definition.check_values(self)
        return definition

    def adopt(self, definition: Definition) -> None:
        """Take a definition that is already set up and checked for this call, so that neither is done again."""
        vars(self)["definition"] = definition  # Where the cached property keeps it.

    def without_backward(self) -> Call:
        """The same call with no gradient wanted."""
        forward = replace(self, top_diffs=None)
        forward.adopt(self.definition)
        return forward

    def with_drawn(self, drawn: Outputs) -> Call:
        """The same call, which the golden answers with the mask or the random values behind `drawn`."""
        call = replace(self, drawn=drawn)
        call.adopt(self.definition)
        return call


@dataclass(frozen=True)
class Outputs:
    """A backend's answer. `blobs` are the weights after the forward pass, where that changes them."""

    tops: Sequence[Array]
    bottom_diffs: Sequence[Array | None] | None = None
    blob_diffs: Sequence[Array | None] | None = None
    blobs: Sequence[Array] | None = None


class Definition:
    """One layer set up for given bottom shapes. The class is named as Caffe names the layer's type.

    A subclass overrides `set_up`, and whatever else differs from a layer that maps one bottom to one
    top of the same shape. The instance holds no values and is not changed after `set_up`.
    """

    fork: ClassVar[Fork | None] = None
    based_on: ClassVar[type[Definition] | None] = None  # The layer that a fork has changed into this one.
    python_module: ClassVar[str] = ""  # For a Python layer, the module that a prototxt names.

    is_layer: ClassVar[bool] = True  # Solver and Filler are not. No net holds them, and a backend must ask for them.
    may_be_random: ClassVar[bool] = False  # `is_random` can hold.
    bottom_range: ClassVar[tuple[int, int]] = (1, 1)
    top_range: ClassVar[tuple[int, int]] = (1, 1)
    is_loss: ClassVar[bool] = False  # The first top has loss weight 1 by default.
    master_only: ClassVar[bool] = False
    differs_on_master: ClassVar[bool] = False  # A recording of 1.0 then says nothing about master.

    # What matters about the layer within a net.
    is_metric: ClassVar[bool] = False  # It scores the net against labels without being a loss.
    runs_in_place: ClassVar[bool] = False  # It reads each value before it overwrites it.
    is_fusible: ClassVar[bool] = False  # Converters fold it into the layer before it.
    saturates: ClassVar[bool] = False  # Its top can hide an error of any size in its bottom.
    sums_products: ClassVar[bool] = False  # Its own rounding dwarfs the last digits of its bottom.
    keeps_labels: ClassVar[bool] = False  # It only moves values, so its bottoms are labels if a top is.
    gives_probabilities: ClassVar[bool] = False  # An absolute error in its bottom is a relative one in its top.
    reads_only_shapes: ClassVar[bool] = False  # Its top is a constant of the net, which a port may hold in any form.
    makes_choices: ClassVar[bool] = False  # Rounding can add, drop or swap rows of its tops. See `golden_like`.

    # What matters about its backward pass within a net, where blobs share memory. model/train/flow.py reads these.
    backward_reads: tuple[str, ...] = ("bottoms",)  # Or their "signs", its "top", or the "top times diff" alone.
    backward_runs_in_place: bool = False  # It is right although its own top and diff replace those of its bottom.
    keeps_signs: bool = False  # Wherever a diff passes through it, its top has the sign of its bottom.
    only_gates: bool = False  # Wherever a diff passes through it, its top equals its bottom.
    stopped_diff: str = "zero"  # What its first bottom's diff holds without propagate_down; or "gradient", "scratch".
    shares_top_diff: bool = False  # It copies no diff from its top, but relies on memory that the two blobs share.
    replaces_bottom_diff: bool = False  # Its backward points the bottom's diff to the top's memory, and so ends that.
    always_computes_blob_diffs: bool = False  # Even under lr_mult: 0, so that they count in clip_gradients.
    adds_to_blob_diffs: bool = True  # Otherwise only the last of iter_size batches counts.

    has_backward: bool = True
    is_random: bool = False  # An answer is then held to the golden's with the same draw. See `Call.drawn`.
    label_bottoms: tuple[int, ...] = ()  # Labels, indices and flags: no gradient, and never rounded.
    ignore_label: int | None = None  # A further label that they may hold, which marks what does not count.
    constant_bottoms: tuple[int, ...] = ()  # Other bottoms that get no gradient.
    shape_bottoms: tuple[int, ...] = ()  # Those of them of which only the shape is read.
    blobs_have_gradients: bool = True
    updates_blobs: bool = False
    average_momentum: float = 0.0  # In the long run, the share of each of its `averages` that one batch replaces.
    needs_cudnn: bool = False  # Builds of Caffe without cuDNN then reject the layer.
    file_values: Sequence[Array] = ()  # What the layer reads from files that its parameters name.
    tops_alias_bottom: bool = False  # In a net, writing to a top in place changes the bottom too.
    tops_follow_values: bool = False  # The size of the tops along `rows_axis` depends on the bottoms' values.
    rows_axis: int = 0

    def __init__(self, layer: Message, shapes: Sequence[Shape], top_count: int, phase: str, revision: str):
        self.layer = layer
        self.shapes = [tuple(shape) for shape in shapes]
        self.top_count = max(top_count, 1) if self.is_loss else top_count  # Caffe adds a loss's top itself.
        self.phase = enum_name(layer, "phase") if layer.HasField("phase") else phase
        self.revision = revision
        self.top_shapes: list[Shape] = self.shapes[:1]
        self.blob_shapes: list[Shape] = []
        self.fillers: list[Message] = []  # For each blob, the FillerParameter that gives it its first values.

        self._check_counts()
        if any(0 in shape for shape in self.shapes):
            raise Unrunnable("a bottom is empty, on which Caffe aborts or crashes")
        self.set_up()
        self._check_set_up()

    def __repr__(self) -> str:
        """The shapes, and the parameters as this layer has resolved them, which is what a porter reads from it."""
        general = ("layer", "top_count", "phase", "revision", "fillers")
        own = [(name, value) for name, value in vars(self).items() if name not in general and not name.startswith("_")]
        return f"{type(self).__name__}({', '.join(f'{name}={value!r}' for name, value in own)})"

    # What a layer overrides.

    def set_up(self) -> None:
        """Resolve the parameters into attributes, and set `top_shapes` and `blob_shapes`.

        Raises `Rejected` (through `require`) or `Undefined` for whatever the shapes alone decide.
        """

    def check_values(self, call: Call) -> None:
        """Raise `Rejected` or `Undefined` for what only the values decide, such as a label out of range."""

    def top_shapes_for(self, call: Call) -> list[Shape]:
        """The shapes of the tops, for a layer where they depend on the values and that has a backward pass."""
        return self.top_shapes

    def gradient_is_defined(self, call: Call) -> bool:
        """False where Caffe's forward pass is defined on these values but its backward pass is not."""
        return True

    def is_derivative(self, call: Call) -> bool:
        """False where a rule says that Caffe's backward is not the derivative of its forward."""
        return True

    def blob_recipes(self) -> list[dict[str, Any]]:
        """How to draw each blob when none is given, in the notation of case files, without `shape`."""
        return [{"normal": {"std": math.prod(shape[1:]) ** -0.5}} for shape in self.blob_shapes]

    def rules_in_play(self, call: Call) -> Iterator[str]:
        """The rules, without the layer's prefix, that a port could break on this call.

        `forward` and `backward` are always in play and are not listed.
        """
        return iter(())

    def rounding(self, call: Call, answer: Outputs, output: str, index: int) -> Rounding:
        """How much rounding a faithful port can add to one tensor of Caffe's answer."""
        return Rounding()

    @classmethod
    def needs_master(cls, layer: Message) -> bool:
        """Whether Caffe 1.0 lacks this layer, or one of the fields that it sets."""
        return cls.master_only

    @classmethod
    def without_labels(cls, layer: Message) -> Message | None:
        """For a loss, the layer that a deployed net has in its place, if there is one."""
        return None

    @classmethod
    def may_alias_bottom(cls, layer: Message) -> bool:
        """Whether `tops_alias_bottom` can hold for a layer with one bottom, as far as is known without shapes."""
        return cls.tops_alias_bottom

    def example_bottom(self, index: int, image: Shape) -> Array | None:
        """Values for a bottom on which ordinary random ones would show nothing, or None if those will do.

        Such are regions of interest, and the scores of a detector, many of which should pass its threshold. `image` is
        the shape of the net's first input. The same arguments give the same values.
        """
        return None

    def finds_nothing(self, tops: Sequence[Array]) -> bool:
        """Whether a detector's tops hold no detection, so that they show nothing of how it decodes and selects."""
        return False

    def continues_last_call(self, bottoms: Sequence[Array]) -> bool:
        """Whether Caffe would start from a state that the layer has kept from its previous forward pass."""
        return False

    def averages(self, blobs: Sequence[Array]) -> list[Array]:
        """For a layer whose blobs are running sums, what a port may keep in their place: the averages in them."""
        return []

    @property
    def is_in_place(self) -> bool:
        """Whether its first top has the name of its first bottom. That is never so in a case."""
        return bool(self.layer.top) and self.layer.top[:1] == self.layer.bottom[:1]

    def label_limit(self) -> int:
        """Whole numbers from 0 up to this one, which is excluded, are valid in the `label_bottoms`."""
        return 2

    def clears_first_bottom(self) -> Message | None:
        """If Caffe wipes the first bottom before reading it in place, the layer that gives the same top.

        That layer is given the second bottom instead of the first.
        """
        return None

    def window_remainders(self) -> Shape:
        """For each axis that windows slide along, the cells left over after the last whole stride.

        Ports round a top's size in different ways, which shows only where one of these is not 0.
        """
        return ()

    # What layers and backends call.

    @classmethod
    def prefix(cls) -> str:
        """The name of the layer's files and folder, and the first part of its rules' ids."""
        return cls.fork.layers[cls.type_name()] if cls.fork else cls.__module__.rpartition(".")[2]

    @classmethod
    def type_name(cls) -> str:
        """What `schema.layer_type` gives for such a layer."""
        return f"{cls.python_module}.{cls.__name__}" if cls.python_module else cls.__name__

    @classmethod
    def rule_id(cls, rule: str) -> str:
        """A rule's full id. In a layer that is based on another, a short one is that layer's, as its code expects."""
        if "." in rule:
            return rule
        if cls.based_on and rule not in ("forward", "backward"):
            return cls.based_on.rule_id(rule)
        return f"{cls.prefix()}.{rule}"

    @property
    def gradient_tops(self) -> list[int]:
        """The indices of the tops whose diffs Caffe's backward reads."""
        return list(range(self.top_count))

    @property
    def gradient_bottoms(self) -> list[int]:
        """The indices of the bottoms that get a gradient."""
        without = self.label_bottoms + self.constant_bottoms
        return [i for i in range(len(self.shapes)) if self.has_backward and i not in without]

    @property
    def gradient_blobs(self) -> list[int]:
        """The indices of the blobs that get a gradient."""
        return list(range(len(self.blob_shapes))) if self.has_backward and self.blobs_have_gradients else []

    def output_indices(self, output: str) -> Sequence[int]:
        """Which tensors of one of `OUTPUTS` Caffe computes."""
        if output.endswith("diffs"):
            return self.gradient_bottoms if output == "bottom_diffs" else self.gradient_blobs
        return range(self.output_length(output))

    def output_length(self, output: str) -> int:
        """The length of one of `OUTPUTS`, with a place for each gradient that does not exist."""
        if output == "tops":
            return self.top_count
        return len(self.shapes if output == "bottom_diffs" else self.blob_shapes)

    def outputs(self, values: Sequence[Array], gradients: Sequence[Array] | None = None) -> Outputs:
        """Sort two flat lists into `Outputs`.

        `values` are the tops, then any updated blobs. `gradients` are those of `gradient_bottoms`, then
        those of `gradient_blobs`.
        """
        tops, blobs = list(values[: self.top_count]), list(values[self.top_count :]) or None
        if gradients is None:
            return Outputs(tops, blobs=blobs)
        owners = self.gradient_bottoms
        of_bottom = dict(zip(owners, gradients))
        bottom_diffs = [of_bottom.get(i) for i in range(len(self.shapes))]
        of_blob = dict(zip(self.gradient_blobs, gradients[len(owners) :]))
        blob_diffs = [of_blob.get(i) for i in range(len(self.blob_shapes))] if of_blob else []
        return Outputs(tops, bottom_diffs, blob_diffs, blobs)

    def loss_weight(self, top: int) -> float | None:
        """A top's weight in the net's loss, or None if it is not a loss."""
        weights = self.layer.loss_weight
        if self.is_loss and top == 0:
            return float(weights[0]) if weights else 1.0
        return float(weights[top]) if weights and weights[top] else None

    def require(self, holds: object, rule: str, message: str) -> None:
        """Reject the layer as Caffe does unless a condition holds."""
        if not holds:
            raise Rejected(f"{self.type_name()}: {message}", self.rule_id(rule))

    def canonical_axis(self, axis: int, shape: Shape) -> int:
        """A possibly negative axis as an index into `shape`."""
        rank = len(shape)
        self.require(-rank <= axis < rank, "layer.axis-range", f"a blob of shape {shape} has no axis {axis}")
        return axis % rank

    def legacy_shape(self, shape: Shape) -> Shape:
        """The shape as (num, channels, height, width), which Caffe refuses for more than four axes."""
        self.require(len(shape) <= 4, "layer.four-axes", f"a blob of shape {shape} has more than four axes")
        return shape + (1,) * (4 - len(shape))

    def read_engine(self, param: Message) -> None:
        """Note whether the layer asks for cuDNN. That chooses an implementation, and not the answer."""
        self.needs_cudnn = enum_name(param, "engine") == "CUDNN"

    def check_blob_shapes(self, shapes: Sequence[Shape]) -> None:
        given = [tuple(shape) for shape in shapes]
        message = f"the blobs must have the shapes {self.blob_shapes}, not {given}"
        self.require(given == self.blob_shapes, "layer.blob-shapes", message)

    def _check_counts(self) -> None:
        exists = self.revision == "master" or not self.master_only
        self.require(exists, "layer.revision", "this layer exists only in the revision master")
        self._check_count("bottoms", len(self.shapes), *self.bottom_range)
        self._check_count("tops", self.top_count, *self.top_range)
        flags = len(self.layer.propagate_down)
        self.require(flags in (0, len(self.shapes)), "layer.list-lengths", "give one propagate_down per bottom")

    def _check_count(self, what: str, count: int, low: int, high: int) -> None:
        if low == high:
            wanted = str(low)
        elif high == MANY:
            wanted = f"at least {low}"
        else:
            wanted = f"{low} to {high}"
        self.require(low <= count <= high, "layer.blob-counts", f"it takes {wanted} {what}, not {count}")

    def _check_set_up(self) -> None:
        weights = len(self.layer.loss_weight) or int(self.is_loss)
        self.require(weights in (0, self.top_count), "layer.list-lengths", "give one loss_weight per top")
        specs, blobs = len(self.layer.param), len(self.blob_shapes)
        self.require(specs <= blobs, "layer.list-lengths", f"{specs} param entries for {blobs} blobs")
        for shape in self.top_shapes + self.blob_shapes:
            fits = len(shape) <= MAX_AXES and min(shape, default=0) >= 0 and math.prod(shape) < 1 << 31
            self.require(fits, "layer.blob-size", f"a blob cannot have the shape {shape}")


Kind = type[Definition]  # A layer type as one Caffe defines it. Forks may give one name several.


class Unrunnable(Undefined):
    """There is no answer, but Caffe on the CPU may well abort, so a case may say `expect: rejected`."""


class GpuOnly(Unrunnable):
    """Caffe aborts on the CPU and answers on a GPU, so a port is held to neither."""
