"""One file per layer, each with `run(layer, *bottoms, *blobs)`, which changes none of its arguments.

It returns the tops (followed by the blobs, if the layer updates them) and a function from the top diffs
to the gradients: those of `layer.gradient_bottoms`, then those of `layer.gradient_blobs`.
"""

from collections.abc import Callable

from conformance.schema.blobs import Array

Pass = tuple[list[Array], Callable[..., list[Array]] | None]
