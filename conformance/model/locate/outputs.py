"""Which of a port's outputs may stand for each of the net's."""

from collections.abc import Iterator

from conformance.model.locate.alignment import Alignment
from conformance.model.locate.trace import Trace, View
from conformance.model.net import Net, Top
from conformance.schema.blobs import Shape


def output_names(net: Net, top: Top, trace: Trace) -> list[str]:
    """The port's output of the same name, or else all of those that have a name of their own."""
    names = {output.name for output in net.outputs}
    return [top.name] if top.name in trace.outputs else [name for name in trace.outputs if name not in names]


def output_views(net: Net, top: Top, trace: Trace, channels_last: bool) -> Iterator[View]:
    """The ways to read those outputs as the top. Their shapes may differ from its shape in axes of size 1."""
    layouts = {1: top.shape}
    if channels_last and len(top.shape) > 2:
        layouts[top.shape[1]] = (top.shape[0], *top.shape[2:], top.shape[1])
    for name in output_names(net, top, trace):
        actual = trace.tensors[name].shape
        for block, shape in layouts.items():
            # After a Filter only the values decide the first axis, so that is left to the comparison.
            if (len(actual), actual[1:]) == (len(shape), shape[1:]) or _squeezed(actual) == _squeezed(shape):
                yield View(name, block, 0.0, True)


def stray_outputs(alignment: Alignment) -> Iterator[tuple[Top, str]]:
    """The port's further outputs that could be meant as one of the net's, and that hold no blob of the net.

    An output that is paired by its values alone may be a spare copy, with the real one wrong beside it. Only if the
    user has cut the net short may the port go on from such an output to others of its size.
    """
    net, trace = alignment.net, alignment.trace
    last_of_name = {top.name: top for node in net.nodes for top in node.tops}
    for name in trace.outputs:
        if name in alignment.returned.values() or name in alignment.explained:
            continue
        namesake = last_of_name.get(name)
        if namesake and not net.is_cut and trace.tensors[name].size == alignment.values[namesake].size:
            yield namesake, name
        for top, paired in alignment.returned.items():
            is_lookalike = paired != top.name and trace.tensors[name].size == trace.tensors[paired].size
            if is_lookalike and not (net.is_cut and trace.follows(name, paired)):
                yield top, name


def _squeezed(shape: Shape) -> list[int]:
    return [size for size in shape if size != 1]
