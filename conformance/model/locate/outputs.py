"""Finds a wrong output beside one that has the right values."""

from collections.abc import Iterator

from conformance.model.locate.alignment import Alignment
from conformance.model.net import Top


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
