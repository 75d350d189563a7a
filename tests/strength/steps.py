"""Ports written as small steps, so that a fault is one replaced step and faults combine."""

import numpy as np

from conformance.layers.tolerance import PRECISIONS
from strength import PORTS, Port

FAULTS = {}  # By layer and name: the rule that is broken and the steps that break it.


def half(x):
    return np.asarray(x).astype(np.float16).astype(np.float32)


def bfloat(x):
    return PRECISIONS["bfloat16"].round(np.array(x, np.float32))


def in_sequence(x, axis=-1):
    """The sum from left to right, which NumPy's own is not."""
    return np.cumsum(x, axis, x.dtype).take([-1], axis)


def in_blocks(size):
    """Which of n items a kernel reaches if it forgets the last partial block of a long run."""
    return lambda n: np.arange(n) < (n // size * size or n)


class Steps:
    """A port that sees its scores as one row per position. It uses the definition only to reject."""

    layer = None
    dtype = np.float32

    def __init__(self, call):
        self.call, self.shape = call, call.bottoms[0].shape

    @classmethod
    def port(cls, name, rule, steps, **options):
        changed = type(name, (cls,), steps)

        def function(call, *_):
            return changed(call).answer()

        function.__name__ = name
        return Port(cls.layer, rule, function, rejects=False, **options)

    @classmethod
    def wrong(cls, rule, name, revision="1.0", **steps):
        rule = rule if "." in rule else f"{cls.prefix}.{rule}"
        FAULTS[cls.layer, name] = rule, steps
        PORTS.append(cls.port(name, rule, steps, revision=revision))

    @classmethod
    def faithful(cls, name, revision="1.0", precision="float32", profile="strict", **steps):
        PORTS.append(cls.port(name, None, steps, revision=revision, precision=precision, profile=profile))

    def answer(self):
        try:
            _ = self.call.definition
        except Exception as rejection:
            if rejection.rule.partition(".")[2] == self.accepts:
                return self.call.bottoms[0]
            raise
        return self.compute(self.scores(self.rows(self.call.bottoms[0].astype(self.dtype))))

    accepts = None  # The rejection that the port lacks.

    def axis(self):
        return self.stated_axis()

    def rows(self, x):
        return np.moveaxis(x, self.axis(), -1).reshape(-1, self.shape[self.axis()])

    def unrows(self, rows):
        moved = np.moveaxis(self.call.bottoms[0], self.axis(), -1)
        return np.moveaxis(rows.reshape(moved.shape), -1, self.axis())

    def scores(self, x):
        return x

    def reached(self, n):
        return np.ones(n, bool)


class Labelled(Steps):
    def raw_labels(self):
        return self.call.bottoms[1].ravel()

    def whole(self, labels):
        return labels.astype(np.int64)

    def ignore_label(self):
        return self.param().ignore_label if self.param().HasField("ignore_label") else None

    def counted(self, labels):
        return labels != self.ignore_label()

    def count(self, counted):
        return counted.sum()

    def labels(self):
        labels = self.whole(self.raw_labels())
        counted = self.counted(labels)
        return labels * counted, counted


def add_layout_faults(port):
    """The faults that any layer with a class axis can have."""

    def four_axes_at_most(p, x):
        (_, _, _, _) = x.shape + (1,) * (4 - x.ndim)
        return Steps.rows(p, x)

    def flat_rows(p, x):
        return x.reshape(-1, p.shape[1]) if p.axis() == 1 else Steps.rows(p, x)

    def flat_unrows(p, rows):
        return rows.reshape(p.shape) if p.axis() == 1 else Steps.unrows(p, rows)

    def last_by_default(p):
        return -1 if p.stated_axis() == 1 else p.stated_axis()

    port.wrong("spatial", "reshapes_without_moving", rows=flat_rows, unrows=flat_unrows)
    port.wrong("spatial", "last_axis_by_default", axis=last_by_default)
    port.wrong("axis", "drops_the_axis", axis=lambda p: 1)
    port.wrong("axis", "axis_0_means_unset", axis=lambda p: p.stated_axis() or 1)
    port.wrong("negative-axis", "absolute_axis", axis=lambda p: abs(p.stated_axis()))
    port.wrong("negative-axis", "any_negative_axis_is_the_last", axis=lambda p: max(p.stated_axis(), -1))
    port.wrong("many-axes", "unpacks_four_axes", rows=four_axes_at_most)
    port.wrong("many-positions", "drops_the_last_block", reached=lambda p, n: in_blocks(1024)(n))
    port.wrong("many-positions", "grid_of_65535", reached=lambda p, n: np.arange(n) < 65535)
    port.wrong("layer.axis-range", "wraps_the_axis", accepts="axis-range")
    port.wrong("layer.blob-counts", "ignores_extra_blobs", accepts="blob-counts")


def add_label_faults(port):
    """The faults that any layer with labels can have."""

    def stored_as(dtype):
        """The port finds the ignored labels correctly, then narrows the others."""

        def labels(p):
            whole, counted = Labelled.labels(p)
            return whole.astype(dtype).astype(np.int64), counted

        return labels

    def stated(p):
        return Labelled.ignore_label(p)

    def swapped(p, x):
        return np.swapaxes(x, p.axis(), -1).reshape(-1, p.shape[p.axis()])

    def unswapped(p, rows):
        return np.swapaxes(rows.reshape(np.swapaxes(p.call.bottoms[0], p.axis(), -1).shape), p.axis(), -1)

    def broadcast_labels(p):
        positions = np.moveaxis(p.call.bottoms[0], p.axis(), 0)[0]
        return (p.call.bottoms[1] + np.zeros(positions.shape)).ravel()

    def below_ignored(p, labels):
        return labels < stated(p) if (stated(p) or 0) > 127 else labels != stated(p)

    port.wrong("spatial", "swaps_the_axis", rows=swapped, unrows=unswapped)
    port.wrong("label-shape", "broadcasts_labels", raw_labels=broadcast_labels)
    port.wrong("label-truncation", "rounds_labels", whole=lambda p, y: np.rint(y).astype(int))
    port.wrong("label-truncation", "floors_labels", whole=lambda p, y: np.floor(y).astype(int))
    port.wrong("label-truncation", "nudges_labels", whole=lambda p, y: (y + np.sign(y) * 1e-4).astype(int))
    port.wrong("label-truncation", "ignores_before_truncating", counted=lambda p, _: p.raw_labels() != stated(p))
    port.wrong("ignore-label", "drops_ignore_label", ignore_label=lambda p: None)
    port.wrong("ignore-any-value", "ignore_0_means_unset", ignore_label=lambda p: stated(p) or None)
    port.wrong("ignore-any-value", "negative_ignore_means_unset", counted=lambda p, y: (y != stated(p)) | (y < 0))
    port.wrong("ignore-any-value", "ignores_only_non_classes", counted=lambda p, y: (y >= 0) & (y < p.shape[p.axis()]))
    port.wrong("ignore-any-value", "ignores_from_255_up", counted=below_ignored)
    port.wrong("nothing-ignored", "ignores_0_when_unset", ignore_label=lambda p: p.param().ignore_label)
    port.wrong(
        "nothing-ignored", "ignores_255_when_unset", ignore_label=lambda p: 255 if stated(p) is None else stated(p)
    )
    for dtype in (np.uint8, np.float16, np.int16, np.uint16):
        port.wrong("many-classes", f"{dtype.__name__}_labels", labels=stored_as(dtype))
    for dtype in (np.uint8, np.int16, np.uint16, np.float16):
        port.wrong("many-positions", f"{dtype.__name__}_count", count=lambda p, x, t=dtype: float(x.sum().astype(t)))
    port.wrong("label-count", "cuts_the_labels", accepts="label-count")
