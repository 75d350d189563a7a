"""Which nodes of a graph feed which."""

from collections.abc import Iterable, Iterator, Sequence

import onnx


def reads(node: onnx.NodeProto) -> Iterator[str]:
    """The names that a node reads, also from within its branches and loops."""
    yield from node.input
    for attribute in node.attribute:
        for body in (attribute.g, *attribute.graphs):
            yield from (name for inner in body.node for name in reads(inner))


def feeding(nodes: Sequence[onnx.NodeProto], names: Sequence[str]) -> list[onnx.NodeProto]:
    """The nodes that some tensors depend on, each after those that it reads from, and otherwise in their own order."""
    makers = {name: index for index, node in enumerate(nodes) for name in node.output if name}

    def leading_to(last: Iterable[int]) -> Iterable[int]:
        opened: set[int] = set()
        done: dict[int, None] = {}
        stack = sorted(last, reverse=True)
        while stack:
            if stack[-1] in opened:
                done.setdefault(stack.pop())
            else:
                opened.add(stack[-1])
                sources = {makers[name] for name in reads(nodes[stack[-1]]) if name in makers}
                stack += sorted(sources - opened, reverse=True)
        return done

    # The second pass keeps a graph's order, so a run that stops at some node has computed all the layers before it.
    needed = leading_to(makers[name] for name in names if name in makers)
    return [nodes[index] for index in leading_to(needed)]
