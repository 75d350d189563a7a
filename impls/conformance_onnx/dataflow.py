"""Which nodes of a graph feed which."""

from collections.abc import Collection, Iterable, Iterator, Sequence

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


class Ancestry:
    """Which tensors of a graph follow from which. It knows the inputs, what depends on them, and the outputs.

    Each tensor has one bit of a number, so that the ancestors of every tensor of a large graph take little memory.
    """

    def __init__(self, nodes: Sequence[onnx.NodeProto], inputs: Iterable[str], outputs: Collection[str]) -> None:
        self._bits = {name: 1 << index for index, name in enumerate(inputs)}
        self._ancestors = dict.fromkeys(self._bits, 0)
        for node in nodes:
            ancestors = 0
            for name in reads(node):
                if name in self._bits:
                    ancestors |= self._bits[name] | self._ancestors[name]
            for name in node.output:
                if name and (ancestors or name in outputs):
                    self._bits[name], self._ancestors[name] = 1 << len(self._bits), ancestors

    @property
    def names(self) -> Collection[str]:
        """The tensors that it knows, in the order in which they are made."""
        return self._bits.keys()

    def follows(self, later: str, earlier: str) -> bool:
        return bool(self._ancestors.get(later, 0) & self._bits.get(earlier, 0))
