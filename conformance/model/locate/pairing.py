"""Which of a port's outputs may stand for one of the net's."""

from collections.abc import Iterator

from conformance.model.locate.trace import Layout, Trace, View
from conformance.model.net import Net, Top, squeezed
from conformance.schema.blobs import Shape


def output_names(net: Net, top: Top, trace: Trace) -> list[str]:
    """The port's output of the same name, or else all of those that have a name of their own."""
    names = {output.name for output in net.outputs}
    return [top.name] if top.name in trace.outputs else [name for name in trace.outputs if name not in names]


def output_views(net: Net, top: Top, shape: Shape, trace: Trace, channels_last: bool) -> Iterator[View]:
    """The ways to read those outputs as a top of this shape. Their shapes may differ from it in axes of size 1."""
    layouts = {Layout(): shape}
    if trace.may_be_transposed and len(shape) == 4:
        layouts[Layout(1, transposed=True)] = (*shape[:2], shape[3], shape[2])
    if channels_last and len(shape) > 2:
        for layout, stored in list(layouts.items()):
            layouts[layout._replace(block=shape[1])] = (stored[0], *stored[2:], stored[1])
    for name in output_names(net, top, trace):
        for layout, stored in layouts.items():
            if squeezed(trace.tensors[name].shape) == squeezed(stored):
                yield View(name, layout, 0.0, True)
