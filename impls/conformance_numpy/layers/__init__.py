"""One file per layer, which opens with the layer's formulas and Caffe's quirks, and then computes them.

In the formulas, x is the bottom, y is the top, and dx and dy are their diffs. N is the size of the first axis. The diff
of a loss is its loss weight. Which parameters and shapes Caffe accepts is said by the layer's definition, which `run`
is given as `layer`.

`run(layer, *bottoms, *blobs)` returns the tops, followed by the blobs if the layer updates them, and a function
`backward`. That takes the top diffs, and returns the gradients of `layer.gradient_bottoms` and then those of
`layer.gradient_blobs`. Caffe adds a blob's gradient to the diff that the blob already has; here that diff is zero.

Neither function writes to an array that it is given or has returned, and `backward` can be called again. A result may
share memory with an argument, so the caller must not write to it either.

A layer that `makes_choices` also has `run_like(layer, theirs, slack, *bottoms, *blobs)`, which returns only the tops.
Wherever a tie, its own rounding or a relative error of `slack` in the bottoms could decide whether a row is kept or
where it stands, it decides as the tops `theirs` do. Those may have any shapes, and give it no value.

Where a layer `is_random`, two functions take the place of `run`. `draw(layer, generator, *bottoms)` returns `Outputs`
that hold a new draw. `run_drawn(layer, call, drawn)` returns what `run` would if Caffe had made the draw behind the
answer `drawn`, or the nearest that it could have made, and the tallies that show how likely that draw is.
"""

from collections.abc import Callable

from conformance.schema.blobs import Array

Pass = tuple[list[Array], Callable[..., list[Array]] | None]
