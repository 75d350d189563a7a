from collections.abc import Iterator

from conformance.errors import Undefined
from conformance.layers.bvlc._windows import Pooler, Side
from conformance.layers.definition import Call
from conformance.schema import Message, enum_name
from conformance.schema.blobs import Shape


class Pooling(Pooler):
    """The maximum or the average of each window of each plane. MAX may give the maxima's indices as well."""

    top_range = (1, 2)

    def set_up(self) -> None:
        param = self.layer.pooling_param
        known = self.revision == "master" or not self.needs_master(self.layer)
        self.require(known, "layer.revision", "round_mode exists only in the revision master")
        self.read_engine(param)
        self.method = enum_name(param, "pool")
        self.has_mask = self.top_count == 2
        self.require(self.method == "MAX" or not self.has_mask, "mask-needs-max", "only MAX has a second top")
        self.floors = self.rounds_down(param)

        kernels, strides, pads = self._kernels(), self._pair("stride"), self._pair("pad")
        if param.global_pooling:
            self.require(strides + pads == [1, 1, 0, 0], "global-options", "global pooling takes no stride or pad")
        self.require(0 not in kernels + strides, "zero-size", "a kernel or a stride is 0")
        self.require(max(kernels) < 1 << 31, "zero-size", "the kernel overflows to a negative size")
        if max(self.plane()) + 2 * max(pads) + max(strides) >= 1 << 31:
            raise Undefined("the positions of the windows overflow Caffe's integers")
        self.windows = self.place_windows(kernels, strides, pads, self.floors)
        self.refuse_stochastic()
        self.levels = [self.windows]
        self.top_shapes = [self.shapes[0][:2] + self.windows.shape] * self.top_count

    def rounds_down(self, param: Message) -> bool:
        """Whether the number of windows is rounded down. Forks have other fields for this."""
        return enum_name(param, "round_mode") == "FLOOR"

    def _kernels(self) -> list[int]:
        param = self.layer.pooling_param
        square, height, width = map(param.HasField, ("kernel_size", "kernel_h", "kernel_w"))
        if param.global_pooling:
            self.require(not (square or height or width), "global-options", "global pooling takes no kernel")
            return list(self.plane())
        self.require(square != (height and width), "kernel-fields", "give kernel_size, or kernel_h and kernel_w")
        return [param.kernel_size] * 2 if square else [param.kernel_h, param.kernel_w]

    def _pair(self, name: str) -> list[int]:
        param, fields = self.layer.pooling_param, [f"{name}_h", f"{name}_w"]
        if not any(map(param.HasField, fields)):
            return [getattr(param, name)] * 2
        whole = all(map(param.HasField, fields)) and not param.HasField(name)
        self.require(whole, "field-pairs", f"give {name}, or both {name}_h and {name}_w")
        return [getattr(param, field) for field in fields]

    @property
    def gradient_tops(self) -> list[int]:
        return [0]

    @classmethod
    def needs_master(cls, layer: Message) -> bool:
        return bool(layer.pooling_param.HasField("round_mode"))

    def window_remainders(self) -> Shape:
        return tuple((side.size + 2 * side.pad - side.kernel) % side.stride for side in self.windows)

    def rules_in_play(self, call: Call) -> Iterator[str]:
        param, is_max = self.layer.pooling_param, self.method == "MAX"
        if not is_max:
            yield "average"
        if param.global_pooling:
            yield "global"
        else:
            yield from self._field_rules()
            for side in self.windows:
                yield from self._side_rules(side)
        if self.has_mask:
            yield "mask"
        if is_max and self.has_ties(call):
            yield "ties"
            if self.has_mask:
                yield "mask-ties"
        if self.has_extremes(call):
            yield "max-non-finite" if is_max else "average-non-finite"

    def _field_rules(self) -> Iterator[str]:
        param = self.layer.pooling_param
        if param.HasField("kernel_h") or param.HasField("kernel_w"):
            yield "lone-kernel-side" if param.HasField("kernel_size") else "per-axis"
        if param.HasField("stride_h") or param.HasField("pad_h"):
            yield "per-axis"
        if not (param.HasField("stride") or param.HasField("stride_h")):
            yield "default-stride"

    def _side_rules(self, side: Side) -> Iterator[str]:
        span = side.size + 2 * side.pad - side.kernel
        if span % side.stride:
            if self.floors:
                yield "round-mode"
            elif not side.overhang:
                yield "drop-last-window" if side.pad else "drop-on-both-axes"
            else:
                yield "ceil"
                if side.ends_empty:
                    yield "empty-window"
        if side.overhang and self.method == "AVE":
            yield "average-overhang"
        if side.pad:
            yield "max-padding" if self.method == "MAX" else "average-padding"
        if 2 * side.pad > side.kernel:
            yield "wide-pad"
        if span < 0:
            yield "large-kernel"
        if side.stride < side.kernel and side.count > 1:
            yield "overlap"
