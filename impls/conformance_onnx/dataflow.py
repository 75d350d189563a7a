"""Which nodes of a graph feed which."""

from collections.abc import Iterator, Sequence

import onnx


def reads(node: onnx.NodeProto) -> Iterator[str]:
    """The names that a node reads, also from within its branches and loops."""
    yield from node.input
    for attribute in node.attribute:
        for body in (attribute.g, *attribute.graphs):
            yield from (name for inner in body.node for name in reads(inner))


def feeding(nodes: Sequence[onnx.NodeProto], names: Sequence[str]) -> list[onnx.NodeProto]:
    """The nodes that some tensors depend on, each after those that it reads from."""
    makers = {name: index for index, node in enumerate(nodes) for name in node.output if name}
    opened: set[int] = set()
    done: dict[int, None] = {}
    stack = sorted((makers[name] for name in names if name in makers), reverse=True)
    while stack:
        if stack[-1] in opened:
            done.setdefault(stack.pop())
        else:
            opened.add(stack[-1])
            stack += sorted({makers[name] for name in reads(nodes[stack[-1]]) if name in makers} - opened, reverse=True)
    return [nodes[index] for index in done]
